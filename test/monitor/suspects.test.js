import t from '#tap';
import { ownPageOf } from '#src/model/target.js';
import { suspectsIn } from '#src/monitor/suspects.js';
import { wordFinding } from '#src/report/finding.js';
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { commandsOf, pageOf } from '../support/named-target.js';
import { GiB, HOUR, MiB, START } from '../support/story.js';

/** A container that gains 50 MiB an hour, whose process is polled from the tenth hour on. */
function leaking(container, id, samplesAt) {
  const monitor = createMonitor(defaultSettings());
  const { node, namespace, pod: name } = container;
  const pod = { namespace, name, uid: 'u', node, workload: { kind: 'StatefulSet', name: 'cart' } };
  monitor.ingest({
    kind: 'pod',
    time: START,
    type: 'ADDED',
    pod: { ...pod, containers: [{ name: container.container, limitBytes: 1.5 * GiB, kills: [] }] },
  });
  const reports = [];
  for (let time = START; time <= START + 24 * HOUR; time += 1200) {
    const hours = (time - START) / HOUR;
    const bytes = (100 + 50 * hours) * MiB;
    const containers = [
      { name: container.container, rssBytes: bytes, workingSetBytes: bytes, startTime: START - HOUR },
    ];
    const summary = { availableBytes: 50 * GiB, system: [], pods: [{ ...pod, containers }] };
    monitor.ingest({ kind: 'sample', time, node, component: 'kubelet', path: '/stats/summary', summary });
    const page = pageOf({ process_resident_memory_bytes: bytes, ...samplesAt(hours) });
    if (hours >= 10) monitor.ingest({ kind: 'sample', time, ...id, path: '/metrics', page });
    if (hours === 24) reports.push(monitor.report());
  }
  return reports[0];
}

const cart = { node: 'a', namespace: 'shop', pod: 'cart-0', container: 'api' };
const heap = (hours) => ({ go_gc_heap_live_bytes: (40 + 25 * hours) * MiB });

t.test(
  "a suspect's own page refines its finding, which keeps the container's name and deadline",
  async (t) => {
    const plain = leaking(cart, ownPageOf(cart), () => ({ 'python_info{major="3"}': 1 }));
    const refined = leaking(cart, ownPageOf(cart), heap);
    t.strictSame(
      [plain, refined].map(({ findings }) => findings.map(({ cause }) => cause)),
      [['container-leak'], ['heap-leak']],
    );
    const [[before], [after]] = [plain.findings, refined.findings];
    t.strictSame(after.subject, {
      ...cart,
      workload: 'cart',
      component: 'process',
      target: 'shop/cart-0/api',
    });
    t.strictSame([after.since, after.exhaustion], [before.since, before.exhaustion]);
    t.match(commandsOf(wordFinding(after, START)), /namespaces\/shop\/pods\/cart-0:[^]*delete pod cart-0/);
    for (const report of [plain, refined]) t.strictSame(suspectsIn(report), [{ ...cart, leaks: true }]);
    t.strictSame(
      plain.unknown.filter(({ subject }) => subject.target),
      [],
    );
  },
);

t.test('an API server and its static pod give one finding', async (t) => {
  const pod = { node: 'a', namespace: 'kube-system', pod: 'kube-apiserver-a', container: 'kube-apiserver' };
  const id = { node: 'a', component: 'apiserver', target: 'apiserver/127.0.0.1:6443' };
  t.strictSame(
    leaking(pod, id, heap).findings.map(({ cause, subject }) => [cause, subject]),
    [['heap-leak', id]],
  );
});

t.test("a small leak in the process does not take over the container's large one", async (t) => {
  const { findings, growing } = leaking(cart, ownPageOf(cart), (hours) => ({
    process_open_fds: Math.round(20 * hours),
  }));
  t.strictSame(findings.map(({ cause }) => cause).sort(), ['connection-leak', 'container-leak']);
  t.strictSame(growing, []);
});
