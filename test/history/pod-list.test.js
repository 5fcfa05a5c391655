import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { summaryObject } from '#src/formats/recording/objects.js';
import { parseSummary } from '#src/formats/summary.js';
import { MAX_CONTAINERS_PER_NODE } from '#src/history/pod-list.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { causesOf, HOUR, MiB, MINUTE, nodeStory, START } from '../support/story.js';

const leak = { at: 0, bytesPerHour: 100 * MiB };
const containers = [
  { namespace: 'shop', workload: 'cart', name: 'api', limitBytes: 600 * MiB, baseBytes: 100 * MiB, leak },
];

/** The leaking pod's summary is edited as JSON from the fourth hour on. */
function leakSeenThrough(edit) {
  function change(snapshot, time) {
    if (!snapshot.summary || time < 4 * HOUR) return snapshot;
    const json = summaryObject(snapshot.summary);
    edit(json, json.pods[0]);
    // Twice, as through a recording.
    return { ...snapshot, summary: parseSummary(summaryObject(parseSummary(json))) };
  }
  return nodeStory(
    { containers, podsInSummary: 2 },
    { change: (each, time) => each.kind !== 'pod' && change(each, time) },
  );
}

t.test('a leak whose figures vanish from a summary stays, as unknown', async (t) => {
  const edits = {
    'no pods': (json) => (json.pods = null),
    'no memory': (_, pod) => delete pod.containers[0].memory,
    'no containers': (_, pod) => delete pod.containers,
  };
  for (const [name, edit] of Object.entries(edits)) {
    const findings = leakSeenThrough(edit).until(7 * HOUR);
    t.strictSame(
      [causesOf(findings), findings[0].unconfirmed?.reason],
      [['container-leak'], 'no-signal'],
      name,
    );
  }
  t.strictSame(
    causesOf(leakSeenThrough((json) => json.pods.shift()).until(7 * HOUR)),
    ['container-leak (ended)'],
    'gone',
  );
});

t.test('numbers written as strings are read', async (t) => {
  const { system } = parseSummary({ node: { systemContainers: [{ memory: { rssBytes: '4096' } }] } });
  t.equal(system[0].rssBytes, 4096);
});

t.test('a node that keeps naming new pods is refused, and let in again when it stops', async (t) => {
  const monitor = createMonitor(defaultSettings());
  const podsNamed = (prefix, length) =>
    Array.from({ length }, (_, index) => ({
      namespace: 'a',
      name: `${prefix}-${index}`,
      uid: '',
      containers: [{ name: 'c', rssBytes: MiB }],
    }));
  function poll(minute, pods) {
    const id = { node: 'a', component: 'kubelet' };
    const [time, summary] = [START + minute * MINUTE, { system: [], pods }];
    monitor.ingest({ kind: 'poll', ...id, path: '/stats/summary', time, seconds: 0.1, summary });
    return monitor.target(id).paths[0].recent.at(-1).failure ?? 'ok';
  }
  const outcomes = [0, 1, 2, 3].map((minute) => poll(minute, podsNamed(minute, 2000)));
  t.strictSame(outcomes, ['ok', 'ok', 'ok', 'too-large']);
  t.equal(monitor.state.cluster.pods.size, MAX_CONTAINERS_PER_NODE);
  const later = Array.from({ length: 12 }, (_, index) => poll(4 + index, podsNamed('calm', 30)));
  t.strictSame([later[0], later.at(-1), monitor.state.cluster.pods.size], ['too-large', 'ok', 30]);

  const isUp = () => monitor.target({ node: 'a', component: 'kubelet' }).paths[0].up;
  t.equal(isUp(), true);
  monitor.advance(START + HOUR);
  t.equal(isUp(), false, 'a target that is no longer polled is not up');
});
