// Owner labels and `ignore`, in both sets of rules.
import t from '#tap';
import { MiB } from '#src/model/units.js';
import { generated, tell } from '../support/promtool.js';
import { addContainer, during, JOBS, Scrapes } from '../support/scrapes.js';

const ownerLabels = ['team', 'example.com/costCentre'];
const SPIKE = 'was OOM-killed in 1 pod(s) within the hour, and no long growth came before.';

/** A workload that is OOM-killed at minute 65, with the labels that kube-state-metrics shows of its pod. */
function addKilled(scrapes, namespace, workload, labels) {
  const pod = `${workload}-7d9f8b6c5d-x2x9z`;
  addContainer(scrapes, pod, () => 60, [65], { namespace });
  if (labels)
    scrapes.add(
      'kube_pod_labels',
      { ...JOBS.state, namespace, pod, ...labels },
      (minute) => minute !== 75 && 1,
    );
}

t.test("the exporter's alert takes the finding's owner, and keeps it through a cold start", async (t) => {
  const subject = { namespace: 'shop', workload: 'cart', container: 'app' };
  const finding = { cause: 'container-leak', node: 'a', pod: 'cart-0', ...subject };
  const owner = { team: 'payments', example_com_cost_centre: '42' };
  const scrapes = new Scrapes(30)
    .add('kubeleak_target_up', { node: 'a', component: 'kubelet', path: '/metrics' }, 1)
    .add('kubeleak_finding', { ...finding, ...owner }, during(0, 10))
    .add('kubeleak_unknown', { cause: 'container-leak', node: 'a', reason: 'warming-up' }, during(10, 20))
    .add('kubeleak_finding', finding, during(20))
    .add('kubeleak_finding', { ...finding, cause: 'oom-spike', workload: 'nobodys' }, 1);
  const { exporter } = await generated({ ownerLabels });
  const description = 'Container app of shop/cart leaks memory, so a higher limit only delays its OOM kill.';
  for (const backwards of [false, true]) {
    await tell(t, scrapes, {
      files: [exporter],
      backwards,
      notified: ['ContainerLeak cart', 'OomSpike nobodys'],
      says: [9, 15, 30].map((minute) => [minute, 'ContainerLeak', { ...subject, ...owner }, description]),
    });
  }
});

t.test("with no exporter, each label is the pod's or else the namespace's", async (t) => {
  const { rulesOnly } = await generated({ ownerLabels });
  for (const [podLabels, namespaceLabels, owner] of [
    [
      { label_team: 'payments' },
      { label_team: 'shop', label_example_com_cost_centre: '42' },
      { team: 'payments', example_com_cost_centre: '42' },
    ],
    [undefined, { label_team: 'shop' }, { team: 'shop' }],
    [undefined, undefined, {}],
  ]) {
    const scrapes = new Scrapes(90, 5);
    addKilled(scrapes, 'shop', 'cart', podLabels);
    // Two replicas of kube-state-metrics.
    for (const instance of namespaceLabels ? ['a', 'b'] : [])
      scrapes.add(
        'kube_namespace_labels',
        { ...JOBS.state, instance, namespace: 'shop', ...namespaceLabels },
        1,
      );
    await tell(t, scrapes, {
      files: [rulesOnly],
      notified: ['OomSpikeSuspected cart'],
      says: [
        [
          80,
          'OomSpikeSuspected',
          { namespace: 'shop', workload: 'cart', container: 'app', ...owner },
          `Container app of shop/cart ${SPIKE}`,
        ],
      ],
    });
  }
});

t.test('the rules-only set follows ignore until it expires, and generate says where it cannot', async (t) => {
  const { rulesOnly, stderr } = await generated({
    ownerLabels,
    causes: {
      'oom-spike': {
        ignore: [
          { namespace: 'ci-*', reason: 'Builds are killed on purpose.' },
          { labels: { team: 'data.*' } },
          { workload: 'expires', until: '1970-01-01T01:20:00Z' },
          { node: '*' },
        ],
      },
      'stream-leak': { ignore: [{ node: 'build-*' }] },
    },
  });
  t.match(
    stderr,
    /^causes.oom-spike.ignore\[3\] names a node, so it does nothing to KubeleakOomSpikeSuspected[^\n]*\n$/,
  );
  const scrapes = new Scrapes(100, 5);
  addKilled(scrapes, 'ci-1', 'build');
  addKilled(scrapes, 'shop', 'etl', { label_team: 'data.lake' });
  addKilled(scrapes, 'shop', 'dogs', { label_team: 'datadog' });
  addKilled(scrapes, 'shop', 'expires');
  for (const node of ['build-1', 'build-2', 'worker-1']) {
    scrapes.add(
      'kubelet_http_inflight_requests',
      { ...JOBS.kubelet, node, path: 'exec' },
      (minute) => 20 * minute,
    );
    scrapes.add('process_resident_memory_bytes', { ...JOBS.kubelet, node }, 100 * MiB);
  }
  const always = ['OomSpikeSuspected dogs', 'StreamLeakSuspected worker-1'];
  await tell(t, scrapes, {
    files: [rulesOnly],
    notified: [...always, 'OomSpikeSuspected expires'],
    firing: { 80: always },
  });
});
