import { loadSettings } from '../config/load.js';
import { watchConfig } from '../config/watch.js';
import { tuneCollector } from '../system/speed-ups/collector.js';
import type { Finding } from '../model/report.js';
import type { Logger } from '../model/runtime.js';
import { createMonitor } from '../monitor/monitor.js';
import { wordFinding } from '../report/finding.js';
import { systemClock as clock } from '../system/clock.js';
import { EXIT } from '../system/exit.js';
import { startExporter } from './exporter.js';
import type { Flags } from '../config/from-flags.js';
import { createLogger } from '../system/logger.js';
import { untilInterrupted } from '../system/signals.js';
import { runInSlices } from './slices.js';
import { openState } from './state.js';

export async function run(flags: Flags): Promise<number> {
  tuneCollector();
  const stopped = untilInterrupted();
  // By default it ends a process, and it may come before the config is watched.
  process.on('SIGHUP', () => undefined);
  const settings = await loadSettings(flags);
  const log = createLogger(settings.logLevel);
  const stateDir = await openState(settings, log);
  await stateDir?.lock();
  const { url } = settings.prometheus;
  const fill =
    url === undefined ? undefined : await (await import('./fill.js')).prepareFill(url, settings, clock, log);
  const monitor = createMonitor({
    causes: settings.causes,
    metrics: settings.metrics,
    ownerLabels: settings.ownerLabels,
    alerting: settings.alerting,
    killsSince: Math.floor(clock.now()),
    clusterWide: settings.shard === 0,
    state: await stateDir?.restore(),
    onChange: (finding) => logFinding(log, finding),
  });
  monitor.restartInput();
  const exporter = await startExporter(settings, monitor, log);
  const stopKeeping = stateDir?.keep(monitor.state, async (other) => {
    const { targets, pods } = await runInSlices(monitor.adopt(other));
    return targets + pods > 0;
  });
  const stopWatching = watchConfig(flags, {
    clock,
    log,
    onChange(next) {
      log.level = next.logLevel;
      exporter.reload(next);
    },
  });
  log.info({ url: exporter.url }, 'Serving /metrics, /api/v1/report and the status page.');
  void fill?.run(monitor);

  await stopped;
  fill?.stop();
  stopWatching();
  await exporter.stop();
  await stopKeeping?.();
  log.info({}, 'Stopped.');
  return EXIT.done;
}

function logFinding(log: Logger, finding: Finding): void {
  const { cause, subject, since, until } = finding;
  if (until === undefined) log.warn({ cause, ...subject }, wordFinding(finding, since).summary);
  else log.info({ cause, ...subject }, 'The finding has cleared.');
}
