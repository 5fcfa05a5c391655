import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { reportToJson } from '#src/report/json.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { openStateDir } from '#src/history/checkpoint/state-dir.js';
import { manualClock } from '../../support/manual-clock.js';
import { scratchFolder } from '../../support/programs.js';
import { causesOf, HOUR, MiB, nodeStory, START, story } from '../../support/story.js';

function stateDir(dir, { identity = 'a', time = 13 * HOUR } = {}) {
  const warnings = [];
  const clock = manualClock(START + time);
  const log = { info() {}, warn: ({ problem }) => warnings.push(problem) };
  return { ...openStateDir(dir, identity, clock, log), warnings, clock };
}

const node = nodeStory({ faults: [{ cause: 'heap-leak', at: 0, perHour: 10 * MiB }] });
node.until(13 * HOUR);
const [before] = node.monitor.report().findings;
const dir = scratchFolder();
const path = join(dir, 'history.checkpoint');
await stateDir(dir).keep(node.monitor.state)();
const saved = readFileSync(path);

t.test(
  '13 hours into a simulated heap leak, a restart keeps the finding and goes on judging it',
  async (t) => {
    const monitor = createMonitor({
      ...defaultSettings(),
      keepEnded: true,
      state: await stateDir(dir).restore(),
    });
    monitor.restartInput();
    t.same(monitor.report().findings, [before]);
    for (const snapshot of node.simulation.run(15 * HOUR)) monitor.ingest(snapshot);
    const { findings, unknown } = monitor.report();
    t.same(causesOf(findings), ['heap-leak']);
    t.equal(findings[0].since, before.since);
    t.ok(findings[0].seenAt > before.seenAt);
    t.notOk(unknown.some(({ reason }) => reason === 'warming-up'));
  },
);

t.test("0.1's checkpoint opens whole: its history, its findings and when they began", async (t) => {
  // Written by commit cbe4002, 13 hours into this scenario.
  const app = { namespace: 'shop', name: 'app', limitBytes: 512 * MiB, baseBytes: 150 * MiB };
  const containers = [
    { ...app, workload: 'api', leak: { at: 0, bytesPerHour: 70 * MiB } },
    { ...app, workload: 'import', spikes: [12.7 * HOUR] },
  ];
  const { simulation } = story({
    nodes: [
      { name: 'worker-1', pods: 3, faults: [{ cause: 'heap-leak', at: 0, perHour: 10 * MiB }], containers },
      { name: 'worker-2', pods: 1, faults: [{ cause: 'series-leak', at: 9 * HOUR, perHour: 100 }] },
    ],
    controllerManagers: [{ name: 'cp-1' }],
    churn: { podsPerHour: 20 },
  });
  Array.from(simulation.run(13 * HOUR));
  const old = scratchFolder();
  const fixture = readFileSync(new URL('fixtures/version-1.checkpoint.gz', import.meta.url));
  writeFileSync(join(old, 'history.checkpoint'), gunzipSync(fixture));
  const opened = stateDir(old, { identity: '[0,1,null,null,null]' });
  const monitor = createMonitor({ ...defaultSettings(), state: await opened.restore() });
  monitor.restartInput();
  const began = () =>
    Object.fromEntries(
      monitor.report().findings.map(({ cause, since }) => [cause, Math.round(since - START)]),
    );
  const stored = { 'container-leak': 13669, 'oom-spike': 45720, 'heap-leak': 25789 };
  t.same([opened.warnings, began()], [[], stored]);
  t.ok(reportToJson(monitor.report()).findings.every(({ summary }) => summary.length > 0));
  const { points } = monitor.chart({ node: 'worker-1', component: 'kubelet' }, 'residentBytes');
  t.ok(points[0][0] - START < 120 && points.at(-1)[1] - points[0][1] > 100 * MiB, 'all 13 hours are there');

  for (const snapshot of simulation.run(17 * HOUR)) monitor.ingest(snapshot);
  const { 'series-leak': series, ...kept } = began();
  t.same(kept, { 'container-leak': 13669, 'heap-leak': 25789 });
  t.ok(series > 13 * HOUR, 'a leak is found in history that is mostly from 0.1');
});

t.test('a damaged or foreign checkpoint costs one warning and a cold start', async (t) => {
  const flipped = Buffer.from(saved);
  flipped[saved.length >> 1] ^= 1;
  const cases = [
    [flipped, {}, /damaged/],
    [saved.subarray(0, -40), {}, /cut short/],
    [Buffer.alloc(0), {}, /cut short/],
    [Buffer.from('{"kubeleak": "recording", "version": 1}\n'), {}, /not a checkpoint/],
    [saved, { identity: 'b' }, /another cluster/],
    [saved, { time: 0 }, /future/],
  ];
  for (const [bytes, options, problem] of cases) {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'history.checkpoint'), bytes);
    const state = stateDir(folder, options);
    t.equal(await state.restore(), undefined);
    t.match(state.warnings, { length: 1, 0: problem });
  }
  const fresh = stateDir(scratchFolder());
  t.same([await fresh.restore(), fresh.warnings], [undefined, []], 'the first start is quiet');
});

t.test('a write that fails warns once, and leaves the old checkpoint whole', async (t) => {
  writeFileSync(path, saved);
  const state = stateDir(dir);
  const file = await open(path);
  t.capture(Object.getPrototypeOf(file), 'sync', () => Promise.reject(new Error('ENOSPC')));
  await file.close();
  for (let attempt = 0; attempt < 3; attempt++) await state.keep(node.monitor.state)();
  t.strictSame(readdirSync(dir), ['history.checkpoint']);
  t.equal(state.warnings.length, 1);
  t.ok(readFileSync(path).equals(saved));
});
