// `check --prometheus` against a real Prometheus that promtool has filled with simulated hours.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { HOUR, MiB, MINUTE } from '#src/model/units.js';
import { formatTime } from '#src/text/format.js';
import { listen } from '../support/kubelet.js';
import { output, runKubeleak, scratchFolder, startPrometheus } from '../support/programs.js';
import { storedSeries } from '../support/stored-series.js';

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
};
const DROPPED = { old: /^\w+last_terminated_timestamp.*\n/gm, bare: /^kube_pod_container.*\n/gm };
const plainLabels = ({ metrics_path, instance }) =>
  metrics_path === '/metrics' && { job: 'kubelet', instance, cluster: 'plain' };

const file = join(scratchFolder(), 'series.txt');
for (const [cluster, scenario] of Object.entries(CLUSTERS)) {
  const relabel = cluster === 'plain' ? plainLabels : (labels) => ({ ...labels, cluster });
  for (const text of storedSeries({ ...scenario, start }, LENGTH, relabel)) {
    appendFileSync(file, DROPPED[cluster] ? text.replace(DROPPED[cluster], '') : text);
  }
}
appendFileSync(file, '# EOF\n');
const dataFolder = scratchFolder();
await output('promtool', [
  'tsdb',
  'create-blocks-from',
  'openmetrics',
  '--max-block-duration=18h',
  file,
  dataFolder,
]);

const RANGE = ['--since', formatTime(start - HOUR), '--until', formatTime(start + LENGTH + HOUR)];
async function check(url, cluster, ...args) {
  const selector = cluster ? ['--selector', `cluster="${cluster}"`] : [];
  const result = await runKubeleak([
    'check',
    '--prometheus',
    url,
    ...RANGE,
    ...selector,
    '--output=json',
    ...args,
  ]);
  return { ...result, ...(result.stdout && JSON.parse(result.stdout)) };
}
const named = (findings) =>
  findings.map(({ cause, subject }) => `${cause} ${subject.workload ?? subject.node}`).sort();
const minutesIn = (time) => (Date.parse(time) / 1000 - start) / MINUTE;
let reference;

t.test('with its usual limits', async (t) => {
  const { url } = await startPrometheus(t, { dataFolder });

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

  await t.test('without the time of a kill, a leak is still not taken for a spike', async (t) => {
    for (const step of ['1m', '2m']) {
      const { findings } = await check(url, 'old', '--step', step);
      t.strictSame(named(findings), ['container-leak checkout', 'oom-spike tiller-proxy'], step);
    }
  });

  await t.test('without limits and statuses, containers are unknown and not clear', async (t) => {
    const { status, unknown } = await check(url, 'bare');
    t.equal(status, 0);
    const detailOf = (cause) => unknown.find((entry) => entry.cause === cause)?.detail;
    t.match(detailOf('container-leak'), /kube_pod_container_resource_limits/);
    t.match(detailOf('oom-spike'), /kube_pod_container_status_restarts_total/);
    t.match(detailOf('runtime-leak'), /container_memory_rss/);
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

  await t.test('several clusters, or none, are an error with the fix', async (t) => {
    t.match(await check(url), {
      status: 2,
      stderr: /several clusters \("bare", "old", "plain", "prod"\).*--selector 'cluster="bare"'/,
    });
    t.match(await check(url, 'absent'), { status: 2, stderr: /no series that match/ });
  });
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
