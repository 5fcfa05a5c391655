import t from '#tap';
import { wordFinding } from '#src/report/finding.js';
import { checkFiles } from '../support/check.js';
import { causesOf, DAY, GiB, HOUR, MiB, MINUTE, near, nodeStory, START } from '../support/story.js';

const leak = (perHour, more) => ({ faults: [{ cause: 'node-leak', at: 0, perHour, ...more }] });
const node = (more, options) =>
  nodeStory({ memoryBytes: 16 * GiB, families: 1, ...more }, { interval: 10 * MINUTE, ...options });
const inSummary = (change) => ({
  change: (snapshot, time) =>
    snapshot.summary
      ? { ...snapshot, summary: { ...snapshot.summary, ...change(snapshot.summary, time) } }
      : snapshot,
});
const commandsOf = ({ advice }) =>
  advice.flatMap(({ commands }) => commands.map(({ run }) => run)).join('\n');

t.test('a node that drains outside its pods is named days ahead, with where the memory goes', async (t) => {
  const cases = [
    [leak(100 * MiB), 'kernel memory or tmpfs', /slabtop/, /ps -eo/],
    [leak(100 * MiB, { name: 'process' }), "the host's processes", /ps -eo/, /slabtop|drain/],
  ];
  for (const [fault, culprit, advised, notAdvised] of cases) {
    const findings = node(fault).until(30 * HOUR);
    t.strictSame(
      findings.map((finding) => [finding.cause, finding.culprit]),
      [['node-leak', culprit]],
    );
    near(t, findings[0].bytesPerSecond * HOUR, 100 * MiB, 0.15, 'the rate');
    near(t, findings[0].exhaustion - START, 138 * HOUR, 0.15, 'the time at which 13.5 GiB are gone');
    t.match(commandsOf(findings[0]), advised);
    t.notMatch(commandsOf(findings[0]), notAdvised);
  }
});

t.test('a node that is nearly full does not wait for a tenth of its memory to go', async (t) => {
  const pod = { namespace: 'data', workload: 'store', name: 'db', baseBytes: 60.5 * GiB, fillsNode: true };
  const findings = node({ ...leak(50 * MiB), memoryBytes: 64 * GiB, containers: [pod] }).until(18 * HOUR);
  t.strictSame(causesOf(findings), ['node-leak']);
  t.ok(findings[0].exhaustion - findings[0].since > 6 * HOUR, 'hours ahead');
});

t.test('what a summary leaves out is worked round, or makes the verdict unknown', async (t) => {
  const withOut =
    (name) =>
    ({ system }) => ({ system: system.filter((each) => each.name !== name) });
  const [onlyAvailable] = node(
    leak(200 * MiB),
    inSummary(({ system }) => ({
      node: undefined,
      system: system.map((each) => ({ ...each, workingSetBytes: each.rssBytes })),
    })),
  ).until(DAY);
  t.strictSame([onlyAvailable.cause, onlyAvailable.culprit], ['node-leak', 'memory outside the pods']);
  const inRuntime = { faults: [{ cause: 'runtime-leak', at: 0, perHour: 100 * MiB }] };
  t.match(node(inRuntime, inSummary(withOut('runtime'))).until(DAY), [
    { cause: 'node-leak', summary: /container runtime among them/ },
  ]);
  const blind = node(
    leak(200 * MiB),
    inSummary((summary) => ({ ...withOut('pods')(summary), pods: [], podsUnknown: true })),
  );
  t.strictSame([blind.until(DAY), blind.doubt('node-leak')], [[], 'no-signal']);
});

t.test('more pods, page cache, and leaks in what is watched are not it', async (t) => {
  const pod = { namespace: 'data', workload: 'import', name: 'load', baseBytes: 50 * MiB, fillsNode: true };
  const twins = {
    'more pods': [{ events: [{ kind: 'pods', at: 0, size: 90, seconds: 2 * DAY }] }, []],
    'page cache': [{ events: [{ kind: 'cache', at: 0, size: 12 * GiB, seconds: 2 * DAY }] }, []],
    'a pod': [{ containers: [{ ...pod, leak: { at: 0, bytesPerHour: 100 * MiB } }] }, ['container-leak']],
    'the kubelet': [{ faults: [{ cause: 'heap-leak', at: 0, perHour: 200 * MiB }] }, ['heap-leak']],
    'the runtime': [{ faults: [{ cause: 'runtime-leak', at: 0, perHour: 200 * MiB }] }, ['runtime-leak']],
  };
  for (const [name, [scenario, causes]] of Object.entries(twins)) {
    const story = node(scenario);
    t.strictSame([causesOf(story.until(2 * DAY)), story.doubt('node-leak')], [causes, undefined], name);
  }
});

t.test('the deaths on a node that has drained point outside its pods', async (t) => {
  const victim = {
    namespace: 'shop',
    workload: 'api',
    name: 'app',
    baseBytes: 100 * MiB,
    spikes: [13 * HOUR],
  };
  const findings = node({ ...leak(GiB), containers: [victim] }).until(13.2 * HOUR);
  t.strictSame(causesOf(findings).sort(), ['node-leak', 'node-pressure']);
  t.equal(findings.find(({ cause }) => cause === 'node-pressure').culprit, 'memory outside the pods');
});

t.test('free memory that falls in a table is a leak, and says what it cannot rule out', async (t) => {
  const table = (perHour) =>
    `Time,node_memory_MemAvailable_bytes\n${Array.from({ length: 288 }, (_, row) => `${START + 600 * row},${12 * GiB + (perHour * row) / 6 + (row % 5) * MiB}\n`).join('')}`;
  const { findings, time } = (await checkFiles({ 'free.csv': table(-120 * MiB) })).report;
  t.strictSame(causesOf(findings), ['node-leak']);
  near(
    t,
    findings[0].exhaustion - START,
    (12 * GiB * HOUR) / (120 * MiB),
    0.05,
    'the time at which none is left',
  );
  t.match(
    wordFinding(findings[0], time).summary,
    /free memory falls by 120 MiB an hour.*more pods.*node runs out/,
  );
  for (const perHour of [0, 120 * MiB]) t.equal((await checkFiles({ 'free.csv': table(perHour) })).status, 0);
});
