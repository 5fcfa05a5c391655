import t from '#tap';
import { causesOf, HOUR, KiB, MiB, MINUTE, near, nodeStory, withVitals } from '../support/story.js';
import { commandsOf, watchProcess } from '../support/named-target.js';
import { only } from '../support/only.js';

const helm = { cause: 'stream-leak', at: 0, perHour: 20 * 60 };

t.test('port-forwards that are never closed are named in 15 minutes, and clear once they are', async (t) => {
  const node = nodeStory({ faults: [{ ...helm, until: 3 * HOUR }] }, { interval: 45 });
  t.same(causesOf(node.until(15 * MINUTE)), ['stream-leak']);
  const [{ evidence, exhaustion, culprit }] = node.until(2.9 * HOUR);
  t.equal(culprit, 'portForward');
  near(t, evidence.streams, 3480, 0.01, 'streams');
  near(t, evidence.streamsPerHour, 1200, 0.1, 'rate');
  near(t, evidence.bytesPerStream, 190 * KiB, 0.3, 'memory per stream');
  t.ok(exhaustion > node.monitor.report().time);
  t.same(causesOf(node.until(3.25 * HOUR)), ['stream-leak (ended)']);
  t.same(causesOf(node.until(8 * HOUR)), ['stream-leak (ended)'], 'nothing else is blamed for it afterwards');
});

t.test('a kubelet without the gauge is judged by descriptors and goroutines, with a caveat', async (t) => {
  const findings = nodeStory({ version: 'v1.8.4', faults: [helm] }, { interval: 45 }).until(15 * MINUTE);
  t.equal(only(t, findings, 'stream-leak').facts.estimated, true);
});

t.test('a client that pauses makes one finding, and an old kubelet says how many it holds', async (t) => {
  const faults = Array.from({ length: 6 }, (_, hour) => ({
    cause: 'connection-leak',
    at: hour * HOUR,
    until: hour * HOUR + 20 * MINUTE,
    perHour: 2400,
  }));
  const findings = nodeStory({ version: 'v1.8.4', faults }, { interval: 45 }).until(5.9 * HOUR);
  t.same(causesOf(findings), ['stream-leak']);
  near(t, findings[0].evidence.streams, 2400, 0.05, 'streams');
});

t.test('what an old kubelet opens as it starts is no leak', async (t) => {
  const faults = [{ cause: 'connection-leak', at: 0, until: 30 * MINUTE, perHour: 400 }];
  t.same(nodeStory({ version: 'v1.8.4', age: 0, faults }, { interval: 45 }).until(3 * HOUR), []);
});

t.test('a burst that stops rising is no leak, drained or not', async (t) => {
  const events = [{ kind: 'burst', at: 40 * MINUTE, size: 2000, seconds: 5 * MINUTE }];
  for (const version of ['v1.8.4', 'v1.33.0'])
    t.same(nodeStory({ version, events }, { interval: 30 }).until(4 * HOUR), []);
});

t.test('each kind of stream that leaks is told with its own count and rate', async (t) => {
  const change = withVitals(({ inflight }, time) => ({
    inflight: [...inflight.filter(([kind]) => kind !== 'exec'), ['exec', Math.floor((400 * time) / HOUR)]],
  }));
  const { facts, signal } = only(
    t,
    nodeStory({ faults: [helm] }, { interval: 45, change }).until(HOUR),
    'stream-leak',
  );
  t.strictSame(
    [signal, facts.kind, facts.otherKinds.map(({ kind }) => kind)],
    ['portForward', 'portForward', ['exec']],
  );
  for (const [{ streams, streamsPerHour }, expected] of [
    [facts, 1200],
    [facts.otherKinds[0], 400],
  ]) {
    near(t, streams, expected, 0.05, 'streams');
    near(t, streamsPerHour, expected, 0.1, 'rate');
  }
});

const apiServer = (objects, watches) => (hours) => ({
  'apiserver_storage_objects{resource="pods"}': Math.round(objects(hours)),
  'apiserver_longrunning_requests{resource="nodes",verb="WATCH"}': 3000,
  'apiserver_longrunning_requests{resource="secrets",verb="WATCH"}': Math.round(watches(hours)),
  go_goroutines: Math.round(9000 + 3 * watches(hours)),
  go_gc_heap_live_bytes: 200 * MiB + 40_000 * (objects(hours) + watches(hours)),
  process_resident_memory_bytes: 500 * MiB + 80_000 * (objects(hours) + watches(hours)),
});

t.test('an API server grows with its objects, and watches that pile up are named', async (t) => {
  const rising = (hours) => 100 + 400 * hours;
  t.strictSame(watchProcess(apiServer(rising, rising)).findings, []);
  const { findings } = watchProcess(apiServer(() => 100, rising));
  t.strictSame(
    findings.map(({ cause, culprit, subject }) => [cause, culprit, subject.component]),
    [['stream-leak', 'watches on secrets', 'apiserver']],
  );
  t.match(commandsOf(findings[0]), /audit\.log[^]*kube-apiserver/);
});
