// `check --prometheus` against a real Prometheus and a real VictoriaMetrics, filled with simulated hours.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { HOUR, MiB, MINUTE } from '#src/model/units.js';
import { formatTime } from '#src/text/format.js';
import { listen } from '../support/kubelet.js';
import { scratchFolder, startPrometheus } from '../support/programs.js';
import { storedSeries } from '../support/stored-series.js';
import {
  lookBack,
  named,
  prometheusData,
  seriesFile,
  seriesLines,
  startVictoriaMetrics,
} from '../support/stores.js';

t.setTimeout(400_000);

const LENGTH = 6 * HOUR;
const start = Math.floor(Date.now() / 1000 / HOUR - 10) * HOUR;
const node = (name, more) => ({ name, pods: 3, families: 3, ...more });
const sick = (name, fault) => node(name, { faults: [fault] });
const containers = [
  {
    namespace: 'kubeapps',
    workload: 'tiller-proxy',
    name: 'proxy',
    limitBytes: 128 * MiB,
    baseBytes: 45 * MiB,
    spikes: [2 * HOUR + 20],
  },
  {
    namespace: 'shop',
    workload: 'checkout',
    name: 'api',
    limitBytes: 512 * MiB,
    baseBytes: 140 * MiB,
    leak: { at: 0, bytesPerHour: 150 * MiB },
  },
];
const streams = sick('streams', { cause: 'stream-leak', at: 4 * HOUR, perHour: 1200 });

const CLUSTERS = {
  prod: {
    nodes: [
      node('healthy', {
        restarts: [3 * HOUR],
        events: [{ kind: 'lost-request', at: HOUR, until: HOUR + MINUTE }],
      }),
      node('cut-off', { events: [{ kind: 'cut-off', at: HOUR, until: 2 * HOUR }] }),
      node('down', { events: [{ kind: 'down', at: 5 * HOUR }] }),
      node('apps', { containers }),
      streams,
      sick('series', { cause: 'series-leak', at: 4 * HOUR, perHour: 1440 }),
      sick('hung', { cause: 'stats-hang', at: HOUR, until: 2 * HOUR, perHour: 240, metricsToo: true }),
    ],
    controllerManagers: [
      { name: 'control', families: 3, faults: [{ cause: 'churn-leak', at: 2 * HOUR, perHour: 60 * MiB }] },
    ],
    churn: { podsPerHour: 1000, at: 2 * HOUR },
  },
  // No `node` label, no cAdvisor and no kube-state-metrics.
  plain: { nodes: [streams] },
  // A kube-state-metrics that is cut down to kube_pod_info.
  bare: { nodes: [node('apps', { containers })] },
  // A kube-state-metrics from before it gave the time of a kill.
  old: { nodes: [node('apps', { containers })] },
  // The same containers as native sidecars.
  sidecars: { nodes: [node('apps', { containers })] },
};
const KILL_TIMES = /^\w+last_terminated_timestamp.*\n/gm;
const EDITS = {
  old: (text) => text.replace(KILL_TIMES, ''),
  bare: (text) => text.replace(/^kube_pod_container.*\n/gm, ''),
  sidecars: (text) =>
    text.replace(KILL_TIMES, '').replaceAll('kube_pod_container', 'kube_pod_init_container'),
};
const plainLabels = ({ metrics_path, instance }) =>
  metrics_path === '/metrics' && { job: 'kubelet', instance, cluster: 'plain' };

/** A process of another job, with a value for each of its series by the hours that have passed. */
function processLines(labels, series) {
  const span = { from: start, until: start + LENGTH, step: MINUTE };
  const all = [
    ['up', 1],
    ['scrape_samples_scraped', 500],
    ['process_start_time_seconds', start - 100 * HOUR],
    ...series,
  ];
  return all
    .map(([name, value, more]) =>
      seriesLines(span, name, { cluster: 'jobs', ...labels, ...more }, (time) =>
        value.call ? value((time - start) / HOUR) : value,
      ),
    )
    .join('');
}
const goroutines = (perHour) => ['go_goroutines', (hours) => 400 + perHour * hours];
const oldHeap = (perHour) => [
  ['jvm_memory_used_bytes', (hours) => (200 + perHour * hours) * MiB, { area: 'heap', id: 'G1 Old Gen' }],
  ['jvm_gc_live_data_size_bytes', (hours) => (180 + perHour * hours) * MiB],
  ['process_resident_memory_bytes', (hours) => (500 + perHour * hours) * MiB],
];

const otherJobs = [
  processLines({ job: 'apiserver', instance: '127.0.0.1:6443' }, [goroutines(3000)]),
  processLines({ job: 'coredns', instance: '127.0.0.2:9153', pod: 'coredns-a' }, [goroutines(0)]),
  processLines({ job: 'orders', instance: '127.0.0.3:8080', pod: 'orders-0' }, oldHeap(150)),
  processLines({ job: 'orders', instance: '127.0.0.4:8080', pod: 'orders-1' }, oldHeap(0)),
  seriesLines(
    { from: start, until: start + LENGTH, step: MINUTE },
    'up',
    { cluster: 'jobs', job: 'kube-etcd', instance: '127.0.0.1:2381' },
    0,
  ),
];
/** Two pods are evicted from a node: one for its disk, and later one while it is short of memory. */
function evictionLines() {
  const lines = (name, labels, from = 0, until = LENGTH, value = 1) =>
    seriesLines(
      { from: start + from, until: start + until, step: MINUTE },
      name,
      { cluster: 'evictions', ...labels },
      value,
    );
  const pressure = { node: 'tight', condition: 'MemoryPressure', status: 'true' };
  const pods = Object.entries({ disk: HOUR, memory: 3 * HOUR }).flatMap(([pod, evictedAt]) => {
    const labels = { namespace: 'shop', pod };
    const cadvisor = {
      ...labels,
      job: 'kubelet',
      metrics_path: '/metrics/cadvisor',
      node: 'tight',
      container: 'app',
      id: pod,
    };
    return [
      lines('kube_pod_info', { ...labels, node: 'tight', uid: pod }),
      lines('kube_pod_container_info', { ...labels, container: 'app', image_spec: 'shop:1' }),
      lines('kube_pod_status_reason', { ...labels, reason: 'Evicted' }, evictedAt),
      lines('container_memory_rss', cadvisor, 0, evictedAt, 300 * MiB),
    ];
  });
  return [
    ...pods,
    lines('up', { job: 'kubelet', metrics_path: '/metrics', node: 'tight' }),
    lines('kube_node_status_condition', pressure, 3 * HOUR - MINUTE, 3 * HOUR + 5 * MINUTE),
  ];
}

function* allSeries() {
  yield* otherJobs;
  yield* evictionLines();
  for (const [cluster, scenario] of Object.entries(CLUSTERS)) {
    const relabel = cluster === 'plain' ? plainLabels : (labels) => ({ ...labels, cluster });
    for (const lines of storedSeries({ ...scenario, start }, LENGTH, relabel))
      yield EDITS[cluster]?.(lines) ?? lines;
  }
}
const file = seriesFile(allSeries());
const dataFolder = await prometheusData(file);

const RANGE = ['--since', formatTime(start - HOUR), '--until', formatTime(start + LENGTH + HOUR)];
const check = (url, cluster, ...args) =>
  lookBack(url, ...RANGE, ...(cluster ? ['--selector', `cluster="${cluster}"`] : []), ...args);
function configWith(config) {
  const file = join(scratchFolder(), 'config.yaml');
  writeFileSync(file, JSON.stringify(config));
  return ['--config', file];
}
const minutesIn = (time) => (Date.parse(time) / 1000 - start) / MINUTE;
let reference;

async function holdsOn(t, url) {
  await t.test('each fault is named once, with its time and evidence, and nothing else is', async (t) => {
    const { status, stderr, findings, unknown } = (reference = await check(url, 'prod'));
    t.equal(status, 1, stderr);
    t.match(stderr, /Looking back: \d+%/);
    t.strictSame(named(findings), [
      'churn-leak control',
      'container-leak checkout',
      'oom-spike tiller-proxy',
      'series-leak series',
      'stats-hang hung',
      'stream-leak streams',
    ]);
    const of = Object.fromEntries(findings.map((finding) => [finding.cause, finding]));
    const within = (time, from, to) =>
      t.ok(
        minutesIn(time) >= from && minutesIn(time) <= to,
        `minute ${minutesIn(time)} is in ${from} to ${to}`,
      );
    within(of['stats-hang'].since, 60, 66);
    within(of['stats-hang'].until, 120, 135);
    within(of['oom-spike'].since, 120, 122);
    within(of['stream-leak'].since, 240, 255);
    t.match(of['oom-spike'].evidence, { limitBytes: 128 * MiB, killedAt: formatTime(start + 2 * HOUR + 20) });
    t.match(of['series-leak'].evidence, { label: 'name', families: { length: 8 }, examples: { length: 3 } });
    t.match(of['churn-leak'].evidence.owners[0], { owner: 'CronJob batch/report', ownTolerations: true });
    t.ok(Math.abs(of['churn-leak'].evidence.deletedPodsPerHour - 1000) < 100);
    const reasons = unknown.map(({ cause, subject, reason }) => `${cause} ${subject.node} ${reason}`);
    for (const gap of [
      'heap-leak down connection',
      'runtime-leak healthy no-signal',
      'stats-hang undefined no-signal',
    ]) {
      t.ok(reasons.includes(gap), gap);
    }
    t.notMatch(reasons.join(), /oom-spike/, 'the hour after the data ends is no gap');
  });

  await t.test('with only instance labels, it judges what it can and names the rest', async (t) => {
    const { findings, unknown } = await check(url, 'plain');
    t.strictSame(named(findings), ['stream-leak streams:10250']);
    const causes = unknown.filter(({ reason }) => reason === 'no-signal').map(({ cause }) => cause);
    for (const cause of ['oom-spike', 'container-leak', 'churn-leak']) t.ok(causes.includes(cause), cause);
  });

  await t.test('without limits and statuses, containers are unknown and not clear', async (t) => {
    const { status, unknown } = await check(url, 'bare');
    t.equal(status, 0);
    const detailOf = (cause) => unknown.find((entry) => entry.cause === cause)?.detail;
    t.match(detailOf('container-leak'), /kube_pod_container_resource_limits/);
    t.match(detailOf('oom-spike'), /kube_pod_container_status_restarts_total/);
    t.match(detailOf('runtime-leak'), /container_memory_rss/);
  });

  await t.test('the control plane is read unasked, and any other job by its name', async (t) => {
    const jobs = { orders: 'job="orders"', typo: 'job="odrers"' };
    const { findings, unknown, unread } = await check(url, 'jobs', ...configWith({ alerting: { jobs } }));
    t.strictSame(named(findings), ['goroutine-leak apiserver/127.0.0.1:6443', 'heap-leak orders/orders-0']);
    t.strictSame(findings.map(({ subject }) => subject.component).sort(), ['apiserver', 'process']);
    t.ok(unknown.some(({ subject }) => subject.target === 'coredns/coredns-a'));
    t.strictSame(
      unread.map(({ name }) => name),
      ['the job typo'],
      'an etcd that was never reachable is no fault',
    );
  });

  await t.test('an eviction counts only if the node was short of memory', async (t) => {
    const { findings } = await check(url, 'evictions');
    t.strictSame(named(findings), ['node-pressure tight']);
    t.equal(minutesIn(findings[0].since), 180);
  });

  await t.test('several clusters give one report, and none is an error', async (t) => {
    const { findings, unknown } = await lookBack(url, ...RANGE, '--selector', 'cluster!~"prod|evictions"');
    t.strictSame(named(findings), [
      'old container-leak checkout',
      'old oom-spike tiller-proxy',
      'plain stream-leak streams:10250',
      'sidecars container-leak checkout',
      'sidecars oom-spike tiller-proxy',
    ]);
    t.strictSame(
      [...new Set(unknown.map(({ subject }) => subject.cluster))],
      ['bare', 'old', 'plain', 'sidecars'],
    );
    t.match(await check(url, 'absent'), { status: 2, stderr: /no series that match/ });
  });

  await t.test("a bad query gets the server's reason, and is not taken for a heavy one", async (t) => {
    const { status, stderr } = await check(url, undefined, '--selector', 'job=~"("');
    t.equal(status, 2);
    t.match(stderr, /It said: .*missing closing \).* Check --selector/);
  });
}

t.test('on Prometheus', async (t) => {
  const { url } = await startPrometheus(t, { dataFolder });
  await holdsOn(t, url);

  await t.test('without the time of a kill, a longer step still takes no leak for a spike', async (t) => {
    const { findings } = await check(url, 'old', '--step', '2m');
    t.strictSame(named(findings), ['container-leak checkout', 'oom-spike tiller-proxy']);
  });

  await t.test('--node narrows it, and tolerations that were not stored are left out', async (t) => {
    const forgetful = await listen(t, async (request, response) => {
      response.end(
        await (await fetch(url + request.url.replaceAll('kube_pod_tolerations', 'absent'))).text(),
      );
    });
    const { findings } = await check(forgetful.url, 'prod', '--node', 'hung', '--node', 'a".*');
    t.strictSame(named(findings), ['churn-leak control', 'stats-hang hung']);
    const { summary, evidence } = findings.find(({ cause }) => cause === 'churn-leak');
    t.match(summary, /CronJob batch\/report/);
    t.notMatch(JSON.stringify([summary, evidence]), /toleration/i);
  });

  await t.test(
    "where a metric must be named, as on Google's and Azure's, all but the family is found",
    async (t) => {
      const managed = await listen(t, async (request, response) => {
        if (request.url.length > 8000) return response.writeHead(414).end();
        if (!decodeURIComponent(request.url).includes('__name__=~'))
          return response.end(await (await fetch(url + request.url)).text());
        response
          .writeHead(400)
          .end(JSON.stringify({ error: '=~ is an unsupported matchtype for the __name__ label' }));
      });
      const { findings, stderr } = await check(managed.url, 'prod', '--node', 'series');
      t.strictSame(named(findings), ['churn-leak control', 'series-leak series']);
      t.match(stderr, /without its family/);
    },
  );
});

t.test('behind a gateway, with few samples allowed, it splits its queries and finds the same', async (t) => {
  const prometheus = await startPrometheus(t, { dataFolder, args: ['--query.max-samples=9000'] });
  const statuses = new Set();
  const gateway = await listen(t, async (request, response) => {
    const { authorization, 'x-scope-orgid': tenant } = request.headers;
    if (authorization !== 'Bearer sesame' || tenant !== 'team-a') return response.writeHead(401).end();
    const answer = await fetch(prometheus.url + request.url.replace('/prefix', ''));
    statuses.add(answer.status);
    response.writeHead(answer.status).end(await answer.text());
  });
  const token = join(scratchFolder(), 'token');
  writeFileSync(token, 'sesame\n');
  const credentials = ['--token-file', token, '--allow-token-over-http', '--header', 'X-Scope-OrgID: team-a'];
  const { findings, stderr } = await check(`${gateway.url}/prefix/`, 'prod', ...credentials);
  t.strictSame([...statuses].sort(), [200, 422], stderr);
  t.strictSame(findings, reference.findings);
});

t.test('on VictoriaMetrics', async (t) => {
  await holdsOn(t, (await startVictoriaMetrics(t, file)).url);

  await t.test('its limit on samples is taken for one', async (t) => {
    const { url } = await startVictoriaMetrics(t, seriesFile(otherJobs), ['-search.maxSamplesPerQuery=100']);
    // It counts whole blocks, so no query is small enough.
    t.match((await check(url)).stderr, /maxSamplesPerQuery=100 .* Even a query for one instant fails/);
  });
});
