// Simulated leaks, with made-up profiles taken whenever the monitor wants them.
import { join } from 'node:path';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { createRedactor } from '#src/formats/recording/redact.js';
import { HEADER_LINE, recordingLine } from '#src/formats/recording/write.js';
import { KEPT } from '#src/profiles/captures.js';
import { loadCheckpoint, saveCheckpoint } from '#src/history/checkpoint/file.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { totalOf } from '#src/profiles/figures.js';
import { pack, reduce } from '#src/profiles/packed.js';
import { profileOf } from '../support/profiles.js';
import { scratchFolder } from '../support/programs.js';
import { readAny } from '../support/read-any.js';
import { causesOf, GiB, HOUR, MiB, MINUTE, nodeStory, START, story } from '../support/story.js';

const WORKER = { node: 'worker-1', component: 'kubelet' };
const LEAK = { cause: 'heap-leak', at: 0, perHour: 200 * MiB };
const growing = (name) => (seconds) => [
  profileOf('heap', [
    [20 * MiB, 'main.main'],
    [seconds * 20_000, name],
  ]),
];

/** Plays a story in steps of ten minutes. Gives the reason of each capture, and the findings at the end. */
function profile(run, hours, profilesAt) {
  const reasons = [];
  for (let seconds = 10 * MINUTE; seconds <= hours * HOUR; seconds += 10 * MINUTE) {
    run.until(seconds);
    for (const wanted of run.monitor.wantedProfiles()) {
      reasons.push(wanted.reason);
      for (const profile of profilesAt(seconds))
        run.monitor.ingest({
          kind: 'profile',
          time: START + seconds,
          ...wanted,
          profile,
          file: new Uint8Array([7]),
        });
    }
  }
  return { reasons, findings: run.until(hours * HOUR) };
}

t.test('a finding gets a baseline, then a profile once it has grown, and with it its function', async (t) => {
  const run = nodeStory({ faults: [LEAK], memoryBytes: 64 * GiB });
  const { reasons, findings } = profile(run, 6, growing('shop/cart.remember'));
  t.strictSame(reasons.slice(0, 2), ['finding', 'growth']);
  t.ok(reasons.length <= 4, 'further ones come ever more seldom');
  t.strictSame(
    findings.map(({ cause, functions }) => [cause, functions.map(({ name }) => name)]),
    [['heap-leak', ['shop/cart.remember']]],
  );

  const [path, stamp] = [join(scratchFolder(), 'checkpoint'), { identity: 'a', time: START }];
  run.monitor.ingest({ kind: 'target-gone', time: START + 6 * HOUR, ...WORKER });
  t.equal(
    run.until(6 * HOUR)[0].functions[0].name,
    'shop/cart.remember',
    'a finding that has ended keeps it',
  );
  await saveCheckpoint(path, run.monitor.state, stamp);
  const restored = createMonitor({ ...defaultSettings(), state: await loadCheckpoint(path) });
  t.equal(restored.profileFiles().length, 2);
  t.strictSame(
    restored.profileFiles(),
    run.monitor.profileFiles(),
    'the files outlast the target and a restart',
  );
});

t.test(
  'one more is taken when little time is left, and none once the node is nearly out of memory',
  async (t) => {
    const run = nodeStory({ faults: [{ ...LEAK, perHour: GiB }], memoryBytes: 8 * GiB });
    const available = [];
    const { reasons } = profile(run, 8, (seconds) => {
      available.push(run.monitor.target(WORKER).availableBytes);
      return growing('a.b')(seconds);
    });
    t.equal(reasons.filter((reason) => reason === 'last-chance').length, 1);
    t.ok(Math.min(...available) >= 256 * MiB);

    const starved = nodeStory(
      { faults: [LEAK] },
      {
        change: (each) =>
          each.summary ? { ...each, summary: { ...each.summary, availableBytes: 200 * MiB } } : each,
      },
    );
    const { reasons: none, findings } = profile(starved, 4, growing('a.b'));
    t.strictSame([none, causesOf(findings)], [[], ['heap-leak']]);
  },
);

t.test('neither a healthy kubelet nor one that hangs is profiled', async (t) => {
  t.strictSame(profile(nodeStory({}), 2, growing('a.b')).reasons, []);
  const hung = profile(
    nodeStory({ faults: [{ cause: 'stats-hang', at: HOUR, perHour: 240 }] }),
    2,
    growing('a.b'),
  );
  t.strictSame([hung.reasons, causesOf(hung.findings)], [[], ['stats-hang']]);
});

t.test('a signature overrules a guess, and other profiles leave it standing', async (t) => {
  const churning = () =>
    story({
      controllerManagers: [{ name: 'master', faults: [{ cause: 'churn-leak', at: 0, perHour: 200 * MiB }] }],
      churn: { podsPerHour: 300 },
    });
  const informers = (seconds) => [
    ...growing('k8s.io/client-go/tools/cache.newProcessListener')(seconds),
    profileOf('goroutine', [[seconds, 'k8s.io/client-go/tools/cache.(*processorListener).run']]),
  ];
  const { findings } = profile(churning(), 6, informers);
  t.strictSame(
    findings.map(({ cause, overruled }) => [cause, overruled]),
    [['goroutine-leak', 'churn-leak']],
  );
  t.match(findings[0].summary, /cache\.newProcessListener.*Its memory is/);
  t.strictSame(causesOf(profile(churning(), 6, growing('a.b')).findings), ['churn-leak']);
});

t.test('a refusal is told, and changes no verdict', async (t) => {
  const run = nodeStory({ faults: [LEAK] });
  const [before] = nodeStory({ faults: [LEAK] }).until(4.1 * HOUR);
  run.until(4 * HOUR);
  run.monitor.ingest({
    kind: 'profile',
    time: START + 4 * HOUR,
    ...WORKER,
    reason: 'finding',
    refusal: 'No.',
  });
  const [{ profileRefusal, summary, ...after }] = run.until(4.1 * HOUR);
  t.strictSame({ ...after, summary: before.summary }, before);
  t.equal(profileRefusal, 'No.');
  t.match(summary, 'could not be taken. No.');
});

t.test('what is kept is bounded, whatever targets send', async (t) => {
  const huge = profileOf(
    'heap',
    Array.from({ length: 600 }, (_, at) => [
      at + 1,
      ...Array.from({ length: 80 }, (_, depth) => `${at}.${depth}`.padEnd(400, 'x')),
    ]),
  );
  const reduced = reduce(huge);
  t.equal(totalOf(reduced.stacks), totalOf(huge.stacks));
  t.ok(JSON.stringify(pack(reduced)).length < 300_000);

  const monitor = createMonitor(defaultSettings());
  const sent = {
    kind: 'profile',
    component: 'kubelet',
    reason: 'finding',
    profile: profileOf('heap', []),
    file: new Uint8Array(8 * MiB),
  };
  for (let at = 0; at < 50; at++) monitor.ingest({ ...sent, time: START + at, node: `worker-${at}` });
  t.equal(monitor.state.cluster.profiles.size, KEPT.targets);
  t.strictSame(
    monitor.profileFiles().map(({ node }) => node),
    ['worker-47', 'worker-48', 'worker-49'],
  );
});

t.test('a recording carries the reduced form, and hides private names when asked', async (t) => {
  const stacks = [[9, 'bytes.Clone', 'corp/secret.Plan', 'k8s.io/client-go/tools/cache.New[corp/secret.T]']];
  const taken = {
    kind: 'profile',
    time: START,
    ...WORKER,
    reason: 'growth',
    profile: profileOf('heap', stacks),
  };
  const refused = { kind: 'profile', time: START, ...WORKER, reason: 'finding', refusal: 'No.' };
  const lines = [{ ...taken, file: new Uint8Array(9) }, refused].map((each) => recordingLine(each));
  t.strictSame(await readAny(HEADER_LINE + lines.join('')), { result: [taken, refused], warnings: [] });
  const redacted = recordingLine(createRedactor()(taken));
  t.notMatch(redacted, /secret|worker/);
  t.match(redacted, /bytes\.Clone.*tools\/cache\.New/);
});
