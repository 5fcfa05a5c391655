// The parts of memory in a look back, from made-up series in a real Prometheus.
import t from '#tap';
import { startPrometheus } from '../support/programs.js';
import { lookBack, named, prometheusData, seriesFile, seriesLines } from '../support/stores.js';
import { HOUR, MiB, MINUTE } from '../support/story.js';

t.setTimeout(200_000);

const HOURS = 30;
const start = Math.floor(Date.now() / 1000 / HOUR - HOURS - 2) * HOUR;
const span = { from: start, until: start + HOURS * HOUR, step: 4 * MINUTE };
const mebibytes = (name, labels, mibAt) =>
  seriesLines(span, name, labels, (time) => MiB * mibAt((time - start) / HOUR));

const kubelet = { job: 'kubelet', node: 'a', instance: 'a:10250' };
function container(pod, { rss, workingSet = rss, swap }) {
  const labels = {
    ...kubelet,
    metrics_path: '/metrics/cadvisor',
    namespace: 'shop',
    pod,
    container: 'app',
    id: `/${pod}`,
  };
  return [
    mebibytes('container_memory_rss', labels, rss),
    mebibytes('container_memory_working_set_bytes', labels, workingSet),
    mebibytes('container_memory_swap', labels, swap ?? (() => 0)),
  ];
}

t.test('swap, a working set over a flat RSS, and the workers of one target', async (t) => {
  const shop = { job: 'shop', instance: 'shop:8080' };
  const file = seriesFile([
    seriesLines(span, 'up', { ...kubelet, metrics_path: '/metrics' }, 1),
    ...container('swaps-0', { rss: () => 400, swap: (hours) => 1 + 40 * hours }),
    ...container('caches-0', { rss: () => 400, workingSet: (hours) => 600 + 40 * hours }),
    seriesLines(span, 'up', shop, 1),
    // The worker that leaks is never the largest.
    mebibytes('process_resident_memory_bytes', { ...shop, worker: '1' }, () => 2000),
    mebibytes('process_resident_memory_bytes', { ...shop, worker: '2' }, (hours) => 100 + 50 * hours),
  ]);
  const { url } = await startPrometheus(t, { dataFolder: await prometheusData(file) });
  const { findings, unknown } = await lookBack(url, '--since=2d', '--job=shop');
  t.strictSame(named(findings), ['container-leak swaps', 'unexplained-growth shop/shop:8080']);
  t.match(findings.find(({ cause }) => cause === 'container-leak').summary, /more in swap/);
  t.strictSame(
    unknown.filter(({ reason }) => reason === 'ambiguous').map(({ subject }) => subject.pod),
    ['caches-0'],
  );
});
