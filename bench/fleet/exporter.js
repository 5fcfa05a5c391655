// The real exporter in a process of its own, which reports on itself when asked.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { startExporter } from '#src/cli/exporter.js';
import { createLogger } from '#src/cli/logger.js';
import { loadSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { fleetNode } from './node.js';

const { nodes, flags } = JSON.parse(process.argv[2]);
const settings = await loadSettings({ ...flags, access: 'direct', listen: '127.0.0.1:0' });
const monitor = createMonitor(settings);

/** Gives every node two days of history, copied from one that was simulated. */
function fillHistory() {
  const seconds = 48 * 3600;
  const model = createMonitor(settings);
  const scenario = { start: Date.now() / 1000 - seconds, interval: 60, nodes: [fleetNode('model')] };
  for (const snapshot of createSimulation(scenario).run(seconds)) model.ingest(snapshot);
  const { targets, pods } = model.state.cluster;
  for (let index = 0; index < nodes; index++) {
    const node = `node-${index}`;
    monitor.state.cluster.targets.set(`kubelet/${node}`, {
      ...structuredClone(targets.get('kubelet/model')),
      node,
      starts: { times: [] },
      runtimeStarts: { times: [] },
    });
    [...pods.values()].forEach(({ containers: [{ life }] }, number) => {
      const name = `service-${number}-${node}`;
      const memory = { ...life.memory, floors: life.memory.floors.slice() };
      const containers = [
        { name: 'app', limitBytes: undefined, life: { ...life, startTime: undefined, memory } },
      ];
      monitor.state.cluster.pods.set(`shop/${name}`, {
        namespace: 'shop',
        name,
        node,
        uid: undefined,
        deleted: false,
        workload: undefined,
        containers,
        seenAt: Date.now() / 1000,
      });
    });
  }
}

fillHistory();
const latencies = [];
const watched = {
  ...monitor,
  ingest(snapshot) {
    if (snapshot.kind === 'poll') latencies.push([snapshot.node, snapshot.seconds, snapshot.failure]);
    monitor.ingest(snapshot);
  },
};
const { url } = await startExporter(settings, watched, createLogger('error'));
const lag = monitorEventLoopDelay();
lag.enable();
let cpu = process.cpuUsage();
process.send({ url });
process.on('message', () => {
  const { user, system } = process.cpuUsage(cpu);
  process.send({
    cpuSeconds: (user + system) / 1e6,
    peakMiB: process.resourceUsage().maxRSS / 1024,
    lagMs: lag.max / 1e6,
    latencies: latencies.splice(0),
  });
  cpu = process.cpuUsage();
  lag.reset();
});
process.on('disconnect', () => process.exit());
