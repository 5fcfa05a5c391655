// The CPU of `kubeleak serve` beside that of a bare poller, each polling the same stand-ins at the same time.
import { setTimeout as sleep } from 'node:timers/promises';
import { columns } from '#src/text/layout.js';
import { startBarePoller, startCluster, startServe } from './fleet/processes.js';

const NODES = 500;
const INTERVAL = 15;

/** `page` is a file with a real kubelet's page, served unzipped. By default a simulated one is served gzipped. */
export default async function polling([page] = []) {
  const cluster = await startCluster({ nodes: NODES, interval: INTERVAL, page });
  const pollers = {
    'bare poller, on node:https': await startBarePoller(cluster, INTERVAL),
    'the same, eight at a time as kubeleak': await startBarePoller(cluster, INTERVAL, { together: 8 }),
    'bare poller, on node-fetch as kubeleak': await startBarePoller(cluster, INTERVAL, { library: true }),
    'kubeleak serve': await startServe(cluster, { interval: INTERVAL, heap: 256 }),
  };
  const ask = () => Promise.all(Object.values(pollers).map((poller) => poller.ask()));
  try {
    await sleep(3 * INTERVAL * 1000);
    await Promise.all([ask(), cluster.ask()]);
    await sleep(3 * INTERVAL * 1000);
    const [used, { polls }] = await Promise.all([ask(), cluster.ask()]);
    // Two paths and three rounds.
    if (polls < 0.95 * 6 * used.length * NODES) throw new Error(`Only ${polls} polls were made.`);
    const rows = Object.keys(pollers).map((name, index) => {
      const { cores, fullCollections, peakMiB } = used[index];
      return [
        name,
        cores.toFixed(3),
        (cores / used[0].cores).toFixed(1),
        String(fullCollections),
        peakMiB.toFixed(0),
      ];
    });
    console.log(
      `\nPolling ${NODES} stand-ins every ${INTERVAL} s for ${page ?? 'a simulated page'} and a summary`,
    );
    console.log(
      columns([['', 'CORES', 'TIMES BARE', 'FULL GCs', 'PEAK MiB'], ...rows], [1, 2, 3, 4]).join('\n'),
    );
  } finally {
    for (const each of [...Object.values(pollers), cluster]) each.stop();
  }
}
