// A real Prometheus holds a simulated month with slow leaks. `check` looks back over it, and `serve` fills its history from it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { DAY, GiB, MiB, MINUTE } from '#src/model/units.js';
import { nodeObject, podObject, startApiServer } from '../support/api-server.js';
import { hang, listen, startKubelet } from '../support/kubelet.js';
import { freePort, scratchFolder, startKubeleak, startPrometheus, waitUntil } from '../support/programs.js';
import { lookBack, named, prometheusData, seriesFile, seriesLines } from '../support/stores.js';

t.setTimeout(400_000);

const now = Math.floor(Date.now() / 1000 / MINUTE) * MINUTE;
const born = now - 29 * DAY;
const days = (time) => (time - born) / DAY;
/** Garbage that comes and goes, and a daily cycle. */
const noise = (time) => 10 * MiB * Math.abs(Math.sin(time)) + 15 * MiB * Math.sin(2 * Math.PI * days(time));
const growing = (mebibytes, perDay) => (time) =>
  Math.round((mebibytes + perDay * days(time)) * MiB + noise(time));

const KUBELETS = { leaky: growing(120, 24), steady: growing(120, 0) };
const CONTAINERS = { cart: growing(200, 20), search: growing(500, 0) };
const vitalsOf = (node) => ({
  process_resident_memory_bytes: KUBELETS[node],
  process_start_time_seconds: () => born,
});

function* month() {
  const lines = seriesLines.bind(null, { from: born, until: now + 1, step: 4 * MINUTE });
  for (const node of Object.keys(KUBELETS)) {
    // Without a `node` label, only its start time tells which kubelet it is.
    const labels = {
      job: 'kubelet',
      metrics_path: '/metrics',
      instance: `${node}:10250`,
      ...(node === 'steady' && { node }),
    };
    for (const [name, value] of Object.entries({ up: 1, scrape_samples_scraped: 2, ...vitalsOf(node) }))
      yield lines(name, labels, value);
  }
  for (const [pod, memory] of Object.entries(CONTAINERS)) {
    const labels = { namespace: 'shop', pod, container: 'app' };
    const cadvisor = {
      ...labels,
      job: 'kubelet',
      metrics_path: '/metrics/cadvisor',
      node: 'steady',
      id: `/${pod}`,
    };
    yield lines('container_memory_rss', cadvisor, memory);
    yield lines('container_start_time_seconds', cadvisor, born);
    yield lines('kube_pod_info', { namespace: 'shop', pod, uid: `uid-${pod}`, node: 'steady' }, 1);
    yield lines('kube_pod_container_resource_limits', { ...labels, resource: 'memory' }, GiB);
  }
}

const dataFolder = await prometheusData(seriesFile(month()));
const prometheus = await startPrometheus(t, { dataFolder, args: ['--storage.tsdb.retention.time=60d'] });

/** The same cluster, live. Gives the flags that reach it. */
async function startCluster(t) {
  const api = await startApiServer(t);
  const time = () => Date.now() / 1000;
  for (const node of Object.keys(KUBELETS)) {
    const page = () =>
      Object.entries(vitalsOf(node))
        .map(([name, value]) => `${name} ${value(time())}\n`)
        .join('');
    const pods = () =>
      Object.entries(node === 'steady' ? CONTAINERS : {}).map(([name, memory]) => ({
        podRef: { namespace: 'shop', name, uid: `uid-${name}` },
        containers: [
          {
            name: 'app',
            startTime: new Date(born * 1000),
            memory: { rssBytes: memory(time()), workingSetBytes: memory(time()) },
          },
        ],
      }));
    const routes = {
      '/metrics': (_, response) => response.end(page()),
      '/stats/summary': (_, response) =>
        response.end(JSON.stringify({ node: { nodeName: node }, pods: pods() })),
    };
    api.put(nodeObject(node, await startKubelet(t, { routes, tls: api.ca.server() })));
  }
  for (const name of Object.keys(CONTAINERS)) {
    const pod = podObject(name, 'steady');
    pod.spec.containers[0].resources.limits.memory = '1Gi';
    api.put(pod);
  }
  const config = join(scratchFolder(), 'config.yaml');
  writeFileSync(
    config,
    JSON.stringify({
      interval: '1s',
      timeout: '2s',
      cluster: { kubeconfig: api.kubeconfig, access: 'direct' },
    }),
  );
  return ['--config', config];
}

async function serve(t, ...args) {
  const address = `127.0.0.1:${await freePort()}`;
  const running = startKubeleak(t, ['serve', '--listen', address, ...args]);
  const get = (path) => fetch(`http://${address}${path}`);
  return Object.assign(running, {
    logs: (text) =>
      waitUntil(`"${text}" in the log`, () => (running.stdout + running.stderr).includes(text), 120),
    findings: async () => named((await (await get('/api/v1/report')).json()).findings),
    polls: async () =>
      Number(
        /^kubeleak_request_duration_seconds_count\{.*\} (\d+)/m.exec(
          await (await get('/metrics')).text(),
        )?.[1],
      ),
  });
}

await t.test('check names the slow leaks of a month', async (t) => {
  const { findings, stderr } = await lookBack(prometheus.url, '--since', '30d');
  t.strictSame(named(findings), ['container-leak cart', 'unexplained-growth leaky:10250'], stderr);
  for (const { cause, since } of findings)
    t.ok(Date.parse(since) / 1000 < born + 14 * DAY, `${cause} dates from ${since}`);
});

await t.test(
  'a new exporter names them as soon as it has filled its history, which it does once',
  async (t) => {
    const starts = [];
    const counting = await listen(t, async (request, response) => {
      starts.push(Number(new URL(request.url, counting.url).searchParams.get('start')));
      response.end(await (await fetch(prometheus.url + request.url)).text());
    });
    const args = [...(await startCluster(t)), '--prometheus', counting.url, '--state-dir', scratchFolder()];
    const LEAKS = ['container-leak cart', 'unexplained-growth leaky'];
    const first = await serve(t, ...args);
    await first.logs('Filled the history');
    await waitUntil('two findings', async () => (await first.findings()).length >= 2, 20).catch(() => {});
    t.strictSame(await first.findings(), LEAKS);
    t.comment(`${starts.length} queries`);
    t.equal((await first.stop()).status, 0);

    starts.length = 0;
    const second = await serve(t, ...args);
    await waitUntil('polls', async () => (await second.polls()) > 0);
    t.strictSame(await second.findings(), LEAKS);
    t.strictSame(
      starts.filter((start) => start > born + DAY),
      [],
      'what the checkpoint holds is not asked for again',
    );
  },
);

await t.test('a Prometheus that hangs or is away delays no poll and no stop', async (t) => {
  const cluster = await startCluster(t);
  const hanging = await listen(t, hang);
  const exporter = await serve(t, ...cluster, '--prometheus', hanging.url);
  await waitUntil('three polls', async () => (await exporter.polls()) >= 3);
  t.equal(hanging.openConnections(), 1);
  await hanging.stop();
  await exporter.logs('It is tried again in 30');
  t.strictSame(await exporter.findings(), []);
  t.equal((await exporter.stop()).status, 0);
});
