import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { wordFinding } from '#src/report/finding.js';
import { checkFiles } from '../support/check.js';
import { journal, KERNEL, REPORTS } from '../support/deaths.js';
import { app, inKills, neighbour, nodeWith } from '../support/dying-containers.js';
import { causesOf, GiB, HOUR, MiB, MINUTE, near } from '../support/story.js';

t.test('the victims of a full node are one finding, which names what grew and no limit', async (t) => {
  const hog = { ...neighbour, fills: [{ at: HOUR, bytes: 3 * GiB, seconds: 5 * MINUTE }] };
  const node = nodeWith([
    { ...app, spikes: [70 * MINUTE] },
    { ...app, workload: 'cart', spikes: [72 * MINUTE] },
    hog,
  ]);
  const findings = node.until(80 * MINUTE);
  t.strictSame(
    findings.map(({ cause, subject }) => [cause, subject.node]),
    [['node-pressure', 'worker-1']],
  );
  const [{ evidence, culprit, suggestedLimitBytes }] = findings;
  t.strictSame([evidence.victimCount, evidence.growers.length, suggestedLimitBytes], [2, 1, undefined]);
  t.match(culprit, /^data\/import-/);
  near(t, evidence.growers[0].grewBytes, 3 * GiB, 0.15, 'most of what it gained');
  t.strictSame(causesOf(node.until(135 * MINUTE)), ['node-pressure (ended)']);
  t.equal(node.monitor.state.shortages.size, 0);
});

t.test('a monitor that carries on from a checkpoint counts no death and no life twice', async (t) => {
  const node = nodeWith({ ...app, limitBytes: undefined, spikes: [2 * HOUR] });
  node.until(2 * HOUR + 2 * MINUTE);
  const monitor = createMonitor({ ...defaultSettings(), state: structuredClone(node.monitor.state) });
  for (const snapshot of node.simulation.run(2 * HOUR + 10 * MINUTE)) monitor.ingest(snapshot);
  t.equal(monitor.report().findings[0].facts.victimCount, 1);
  t.equal(monitor.state.cluster.workloads.get('shop/api/app').runs.length, 1);
});

t.test('a leaking kubelet or runtime is named as what filled the node', async (t) => {
  for (const [cause, culprit] of [
    ['heap-leak', 'the kubelet'],
    ['runtime-leak', 'the container runtime'],
  ]) {
    const faults = [{ cause, at: 0, perHour: GiB }];
    const findings = nodeWith({ ...app, spikes: [3 * HOUR] }, {}, { faults }).until(3 * HOUR + 2 * MINUTE);
    t.strictSame(causesOf(findings).sort(), [cause, 'node-pressure'].sort());
    t.equal(findings.find((finding) => finding.cause === 'node-pressure').culprit, culprit);
  }
});

t.test(
  'a full node does not take the blame for a container that had the room to reach its limit',
  async (t) => {
    const hog = { ...neighbour, baseBytes: 2400 * MiB };
    t.strictSame(causesOf(nodeWith([{ ...app, spikes: [HOUR] }, hog]).until(HOUR + 2 * MINUTE)), [
      'oom-spike',
    ]);
  },
);

t.test(
  'an eviction, or a kill with no limit, is the node running out, unless its own leak did that',
  async (t) => {
    const evicted = { change: inKills(() => ({ evicted: true })) };
    const leaky = { ...neighbour, leak: { at: 0, bytesPerHour: GiB }, spikes: [2.7 * HOUR] };
    const cases = [
      [nodeWith({ ...app, spikes: [2.7 * HOUR] }, evicted), 'node-pressure'],
      [nodeWith({ ...app, limitBytes: undefined, spikes: [2.7 * HOUR] }), 'node-pressure'],
      [nodeWith(leaky, evicted), 'container-leak'],
      [nodeWith(leaky), 'container-leak'],
    ];
    for (const [node, cause] of cases) t.strictSame(causesOf(node.until(2.8 * HOUR)), [cause]);
  },
);

t.test("a kernel's report names what filled the node, and the advice follows it", async (t) => {
  const cases = [
    [REPORTS.kubeletFillsNode, 'kubelet', /of 16 GiB, `kubelet` held 12 GiB\./, /restart of that process/],
    [
      REPORTS.slabFillsNode,
      'kernel memory (slab)',
      /12 GiB was kernel memory.*`kmalloc-64` held 11 GiB/,
      /reboot/,
    ],
    [KERNEL.nodeWide, undefined, /was not seen/, /give it a memory limit/],
  ];
  for (const [lines, culprit, says, advises] of cases) {
    const [finding] = (await checkFiles({ log: journal(lines) })).report.findings;
    const { summary, advice } = wordFinding(finding, 0);
    t.strictSame([finding.cause, finding.culprit], ['node-pressure', culprit]);
    t.match(summary, says);
    t.match(advice.find(({ stage }) => stage === 'mitigation').text, advises);
  }
});
