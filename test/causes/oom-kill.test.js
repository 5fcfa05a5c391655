import t from '#tap';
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
