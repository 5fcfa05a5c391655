import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { openStateDir } from '#src/history/checkpoint/state-dir.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { runInSlices } from '#src/serve/slices.js';
import { manualClock } from '../../support/manual-clock.js';
import { scratchFolder } from '../../support/programs.js';
import { DAY, HOUR, MiB, MINUTE, nodeStory, START } from '../../support/story.js';

const STOPPED = START + 13 * HOUR;
const KUBELET = { node: 'worker-1', component: 'kubelet' };
const story = nodeStory({ faults: [{ cause: 'heap-leak', at: 0, perHour: 30 * MiB }] });
story.until(13 * HOUR);
const [{ since }] = story.monitor.report().findings;
const later = [...story.simulation.run(17 * HOUR)];

/** Starts an exporter some seconds after the first one stopped, with its clock off by `wrongBy`. */
async function start(dir, after, wrongBy = 0) {
  const warnings = [];
  const clock = manualClock(STOPPED + after + wrongBy);
  const log = { info() {}, warn: ({ problem }) => warnings.push(problem) };
  const stateDir = openStateDir(dir, 'a', clock, log);
  const state = await stateDir.restore();
  const monitor = createMonitor({ ...defaultSettings(), killsSince: clock.now(), state });
  monitor.restartInput();
  monitor.advance(clock.now());
  const merge = async (other) => (await runInSlices(monitor.adopt(other))).targets > 0;
  const stop = stateDir.keep(monitor.state, merge);
  return {
    warnings,
    findings: () => monitor.report().findings.map((finding) => [finding.cause, finding.since]),
    hours: () => Math.round((clock.now() - monitor.chart(KUBELET, 'residentBytes').points[0][0]) / HOUR),
    /** Polls for a time, is saved once on the way, and stops. */
    async runFor(seconds) {
      for (const poll of later)
        if (poll.time > STOPPED + after && poll.time <= STOPPED + after + seconds)
          monitor.ingest({ ...poll, time: poll.time + wrongBy });
      clock.pause(seconds);
      clock.advance(0);
      await stop();
    },
  };
}

const first = scratchFolder();
await openStateDir(first, 'a', manualClock(STOPPED), console).keep(story.monitor.state)();
const saved = readFileSync(join(first, 'history.checkpoint'));

function folderWith(bytes) {
  const dir = scratchFolder();
  writeFileSync(join(dir, 'history.checkpoint'), bytes);
  return dir;
}
const setAside = (dir) =>
  readdirSync(dir).flatMap((name) => (name.endsWith('.set-aside') ? join(dir, name) : []));

t.test('a clock that is a little behind loses nothing', async (t) => {
  for (const wrongBy of [-90, -9 * MINUTE]) {
    const exporter = await start(folderWith(saved), 0, wrongBy);
    for (const seconds of [MINUTE, 4 * MINUTE, HOUR]) {
      await exporter.runFor(seconds);
      t.strictSame([exporter.warnings, exporter.findings()], [[], [['heap-leak', since]]]);
    }
  }
});

t.test('after one start with a wrong clock, the next has the history and its findings again', async (t) => {
  for (const wrongBy of [-30 * MINUTE, -DAY, -50 * 365 * DAY, 400 * DAY]) {
    const dir = folderWith(saved);
    const wrong = await start(dir, 0, wrongBy);
    await wrong.runFor(5 * MINUTE);
    if (wrongBy < 0) t.match(wrong.warnings, { length: 1, 0: /in the future/ });
    const right = await start(dir, 6 * MINUTE);
    t.strictSame([right.findings(), right.hours()], [[['heap-leak', since]], 13], `off by ${wrongBy} s`);
  }
});

t.test('an exporter whose clock stays behind merges the history once its clock has got there', async (t) => {
  const dir = folderWith(saved);
  const exporter = await start(dir, 0, -HOUR);
  await exporter.runFor(HOUR);
  t.match([exporter.findings(), exporter.hours()], [[['heap-leak']], 13]);
  t.strictSame(setAside(dir), []);
  t.equal((await start(dir, HOUR)).hours(), 14, 'and has saved it');
});

t.test(
  'a checkpoint of a newer release is kept as it is, and merged by a release that reads it',
  async (t) => {
    const newer = Buffer.from(saved);
    newer.write('9', 'kubeleak checkpoint '.length);
    const dir = folderWith(newer);
    const older = await start(dir, 0);
    await older.runFor(2 * HOUR);
    t.match(older.warnings, { length: 1, 0: /newer release/ });
    const [kept] = setAside(dir);
    t.ok(readFileSync(kept).equals(newer));

    writeFileSync(kept, saved);
    const upgraded = await start(dir, 2 * HOUR);
    t.equal(upgraded.hours(), 2, 'it starts from what the older release saw');
    await upgraded.runFor(4 * MINUTE);
    t.match([upgraded.findings(), upgraded.hours()], [[['heap-leak']], 15]);
  },
);

t.test('a damaged checkpoint is kept, and does not displace a later one', async (t) => {
  const cut = saved.subarray(0, -40);
  const dir = folderWith(cut);
  await (await start(dir, 0)).runFor(10 * MINUTE);
  const next = await start(dir, 10 * MINUTE);
  t.strictSame([next.warnings, next.hours()], [[], 0]);
  t.ok(readFileSync(setAside(dir)[0]).equals(cut));
});
