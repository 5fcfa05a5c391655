// One exporter against a simulated fleet over HTTPS, with two days of history held and a scrape every 30 s.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from '#src/trend/statistics.js';
import { columns } from '#src/text/layout.js';

const SCRAPE_SECONDS = 30;
const MEASURED_SECONDS = 60;
// `heap` is the cap on V8's heap in MiB, as the chart sets it from the memory limit.
const FLEETS = [
  { nodes: 100, interval: 30, leaking: 0, heap: 128 },
  { nodes: 1000, interval: 30, leaking: 0, heap: 256 },
  { nodes: 1000, interval: 30, leaking: 20, heap: 256 },
  { nodes: 5000, interval: 60, leaking: 0, heap: 900 },
];

async function start(script, args, execArgv = []) {
  const child = fork(new URL(script, import.meta.url), args, { execArgv });
  const died = once(child, 'exit').then(([status]) =>
    Promise.reject(new Error(`${script} ended with ${status}.`)),
  );
  const answer = async () => (await Promise.race([once(child, 'message'), died]))[0];
  return {
    ...(await answer()),
    ask: () => child.send('report') && answer(),
    stop: () => child.connected && child.disconnect(),
  };
}

/** Scrapes as Prometheus does, for a time. Gives the slowest scrape and the last page's series. */
async function scrapeFor(url, seconds) {
  const result = { slowest: 0, series: 0 };
  for (let left = seconds; left > 0; left -= SCRAPE_SECONDS) {
    await sleep((SCRAPE_SECONDS / 2) * 1000);
    const rest = sleep((SCRAPE_SECONDS / 2) * 1000);
    const began = performance.now();
    const page = await (await fetch(`${url}/metrics`)).text();
    result.slowest = Math.max(result.slowest, (performance.now() - began) / 1000);
    result.series = page.match(/^kubeleak_(?!unknown)\w+\{[^}]*node="node-1"/gm)?.length ?? 0;
    await rest;
  }
  return result;
}

async function measure({ nodes, interval, leaking, heap }) {
  const cluster = await start('./fleet/cluster.js', [nodes, leaking]);
  const flags = { kubeconfig: cluster.kubeconfig, caFile: cluster.caFile, interval: `${interval}s` };
  const exporter = await start(
    './fleet/exporter.js',
    [JSON.stringify({ nodes, flags })],
    [...process.execArgv, `--max-old-space-size=${heap}`],
  );
  try {
    // The first round lists the pods and shakes hands with every kubelet.
    await scrapeFor(exporter.url, interval + SCRAPE_SECONDS);
    await Promise.all([cluster.ask(), exporter.ask()]);
    const began = performance.now();
    const { slowest, series } = await scrapeFor(exporter.url, MEASURED_SECONDS);
    const [longestGap, { cpuSeconds, peakMiB, lagMs, latencies }] = await Promise.all([
      cluster.ask(),
      exporter.ask(),
    ]);
    const seconds = (performance.now() - began) / 1000;
    const failed = latencies.filter(([, , failure]) => failure).length;
    if (failed > 0 || latencies.length < (0.95 * 2 * nodes * seconds) / interval)
      throw new Error(`${latencies.length} polls ended, and ${failed} failed.`);
    const healthy = latencies
      .filter(([node]) => !cluster.leaking.includes(node))
      .map(([, latency]) => latency);
    const figures = [
      (cpuSeconds / seconds).toFixed(2),
      peakMiB.toFixed(0),
      slowest.toFixed(2),
      Math.max(0, longestGap - interval).toFixed(2),
      (1000 * quantile(healthy, 0.99)).toFixed(0),
      lagMs.toFixed(0),
    ];
    return [nodes, leaking, interval, ...figures, series].map(String);
  } finally {
    exporter.stop();
    cluster.stop();
  }
}

/** `sizes` picks fleets by their number of nodes. */
export default async function fleet(sizes = []) {
  const rows = [];
  for (const each of FLEETS)
    if (sizes.length === 0 || sizes.includes(String(each.nodes))) rows.push(await measure(each));
  console.log(`\nA simulated fleet with 30 pods a node, over ${MEASURED_SECONDS} s once it has settled`);
  const head = [
    'NODES',
    'LEAKING',
    'EVERY s',
    'CORES',
    'PEAK MiB',
    'SCRAPE s',
    'LATEST POLL s',
    'HEALTHY p99 ms',
    'LONGEST LAG ms',
    'SERIES A NODE',
  ];
  console.log(
    columns(
      [head, ...rows],
      head.map((_, index) => index),
    ).join('\n'),
  );
}
