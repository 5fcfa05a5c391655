// Loaded into a process under measurement. Answers each message with what the process did since the last.
import { constants, monitorEventLoopDelay, PerformanceObserver } from 'node:perf_hooks';

const lag = monitorEventLoopDelay({ resolution: 50 });
lag.enable();
let cpu = process.cpuUsage();
let since = performance.now();
let fullCollections = 0;
new PerformanceObserver((list) => {
  for (const { detail } of list.getEntries())
    if (detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR) fullCollections++;
}).observe({ type: 'gc' });

process.on('message', () => {
  const { user, system } = process.cpuUsage(cpu);
  const seconds = (performance.now() - since) / 1000;
  process.send({
    cores: (user + system) / 1e6 / seconds,
    peakMiB: process.resourceUsage().maxRSS / 1024,
    memory: process.memoryUsage(),
    lagMs: Math.max(0, lag.max / 1e6 - 50),
    fullCollections,
  });
  [cpu, since, fullCollections] = [process.cpuUsage(), performance.now(), 0];
  lag.reset();
});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.send({});
