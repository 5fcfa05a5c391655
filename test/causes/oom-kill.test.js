import t from '#tap';
import { wordFinding } from '#src/report/finding.js';
import { checkFiles } from '../support/check.js';
import { deadPod, journal, KERNEL, REPORTS, UID } from '../support/deaths.js';
import { app, changesOf, nodeWith } from '../support/dying-containers.js';
import { causesOf, HOUR, MiB, MINUTE, START } from '../support/story.js';

t.test('a kill that shows neither growth nor calm says so, with no limit suggested', async (t) => {
  const unseen = nodeWith(
    { ...app, spikes: [HOUR] },
    { change: (snapshot) => (snapshot.summary ? undefined : snapshot) },
  );
  const seenOnlyAtTheTop = nodeWith({ ...app, baseBytes: 500 * MiB, spikes: [20 * MINUTE] });
  for (const node of [unseen, seenOnlyAtTheTop]) {
    const findings = node.until(HOUR + 5 * MINUTE);
    t.strictSame(
      findings.map(({ cause, suggestedLimitBytes }) => [cause, suggestedLimitBytes]),
      [['oom-kill', undefined]],
    );
  }
  t.strictSame(causesOf(unseen.until(2.1 * HOUR)), ['oom-kill (ended)']);
});

t.test("a runtime's full heap is never cured by the container's limit", async (t) => {
  const calm = nodeWith({ ...app, spikes: [HOUR], heapOf: 'V8' }).until(62 * MINUTE);
  const climbed = nodeWith({
    ...app,
    leak: { at: 0, bytesPerHour: 150 * MiB },
    spikes: [HOUR],
    heapOf: 'JVM',
  }).until(62 * MINUTE);
  t.strictSame(
    [...calm, ...climbed].map((finding) => [
      finding.cause,
      changesOf(finding),
      /limit (?:was|is) not/.test(finding.summary),
    ]),
    [
      ['oom-kill', [], true],
      ['container-leak', [], true],
    ],
  );
});

t.test('no finding of a death ends while the watch of pods is down', async (t) => {
  for (const [cause, more] of [
    ['oom-spike'],
    ['oom-kill', { heapOf: 'V8' }],
    ['node-pressure', { limitBytes: undefined }],
  ]) {
    const node = nodeWith({ ...app, spikes: [20 * MINUTE], ...more });
    const watch = (time, problem) =>
      node.monitor.ingest({ kind: 'source', time: START + time, source: 'pods', problem });
    node.until(30 * MINUTE);
    watch(30 * MINUTE, { reason: 'connection', detail: 'Down.' });
    t.strictSame(causesOf(node.until(2 * HOUR)), [cause]);
    watch(2 * HOUR);
    t.strictSame(causesOf(node.until(2.1 * HOUR)), [`${cause} (ended)`]);
  }
});

const described = (finding) => ({ ...finding, ...wordFinding(finding, 0) });
const findingsIn = async (files) => (await checkFiles(files)).report.findings.map(described);

t.test('a limit that slab has filled is no spike, and gets no advice on heaps or limits', async (t) => {
  const pods = JSON.stringify(deadPod({ ended: { startedAt: '2026-03-02T06:18:00Z' } }));
  t.match(await findingsIn({ pods }), [{ cause: 'oom-spike' }]);
  const findings = await findingsIn({ pods, log: journal(REPORTS.slabFillsLimit) });
  t.strictSame(
    findings.map(({ cause, culprit }) => [cause, culprit]),
    [['oom-kill', 'kernel memory (slab)']],
  );
  t.match(findings[0].summary, /of 512 MiB, 480 MiB was kernel memory/);
  const advice = findings[0].advice.map(({ text }) => text).join('\n');
  t.match(advice, /slabtop/);
  t.notMatch(advice, /two heap profiles|double the limit/);
});

t.test("repeated aborts only suggest a full heap, until the program's log says so", async (t) => {
  const pods = JSON.stringify(
    deadPod({ ended: { reason: 'Error', exitCode: 134 }, container: { args: ['--max-old-space-size=300'] } }),
  );
  const log = 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\n';
  const culprits = async (files) =>
    (await findingsIn(files)).map(({ subject, culprit }) => [subject.pod, culprit]);
  const { name } = deadPod().metadata;
  t.strictSame(await culprits({ pods }), [[name, "perhaps the V8 heap's own limit"]]);
  t.strictSame(await culprits({ pods, log }), [[name, "the V8 heap's own limit"]]);
  t.strictSame(await culprits({ log }), [['log', "the V8 heap's own limit"]]);
});

t.test('a kill that two files tell of counts once', async (t) => {
  const log = journal(KERNEL.atLimit);
  const events = JSON.stringify({
    kind: 'Event',
    involvedObject: { kind: 'Node', name: 'worker-1' },
    reason: 'OOMKilling',
    message: KERNEL.atLimit[6],
  });
  const description = `Name:  cart-0\nNamespace:  shop\nNode:  worker-1/\nContainers:\n  api:\n    Last State:  Terminated\n      Reason:  OOMKilled\n    Limits:\n      memory:  512Mi\n`;
  for (const [files, pod] of [
    [{ events, log }, UID],
    [{ description, log }, 'cart-0'],
  ])
    t.strictSame(
      (await findingsIn(files)).map(({ subject, facts }) => [
        subject.pod,
        facts.killsInLog ?? 1,
        facts.usedBytes,
      ]),
      [[pod, 1, 300 * MiB]],
    );
  t.equal(
    (await findingsIn({ description: description.replace('512Mi', '2Gi'), log })).length,
    2,
    'but not under another limit',
  );
});
