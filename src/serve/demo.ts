import { loadSettings } from '../config/load.js';
import type { Finding } from '../model/report.js';
import { createMonitor } from '../monitor/monitor.js';
import { DEMO_HISTORY, demoScenario } from '../simulate/demo-scenario.js';
import { serveSimulation } from '../simulate/http.js';
import { demoProfiles } from '../simulate/profiles.js';
import { createSimulation } from '../simulate/simulation.js';
import { formatDuration } from '../text/format.js';
import { systemClock as clock } from '../system/clock.js';
import { EXIT } from '../system/exit.js';
import { startExporter } from './exporter.js';
import type { Flags } from '../config/from-flags.js';
import { createLogger } from '../system/logger.js';
import { untilInterrupted } from '../system/signals.js';

const LIVE = { interval: 10, timeout: 5 };
/** Profiles are taken between them. */
const REPLAY_STEPS = 20;

export async function run(flags: Flags): Promise<number> {
  const stopped = untilInterrupted();
  const settings = await loadSettings(flags);
  console.error(`This cluster is simulated. Replaying its last ${formatDuration(DEMO_HISTORY)}...`);
  const simulation = createSimulation(demoScenario(clock.now()));
  const monitor = createMonitor(settings);
  for (let step = 1; step <= REPLAY_STEPS; step++) {
    const elapsed = (step * DEMO_HISTORY) / REPLAY_STEPS;
    for (const snapshot of simulation.run(elapsed)) monitor.ingest(snapshot);
    for (const profile of demoProfiles(
      monitor.wantedProfiles(),
      simulation.start,
      simulation.start + elapsed,
    ))
      monitor.ingest(profile);
  }

  const cluster = await serveSimulation(simulation, () => clock.now());
  const podWatch = setInterval(() => {
    for (const event of simulation.podEvents(clock.now() - simulation.start)) monitor.ingest(event);
  }, 1000);
  try {
    const { kubelets, controllerManagers } = cluster;
    const exporter = await startExporter(
      { ...settings, ...LIVE, kubelets, controllerManagers },
      monitor,
      createLogger('error'),
      true,
    );
    console.log(welcome(exporter.url, monitor.report().findings));
    await stopped;
    await exporter.stop();
  } finally {
    clearInterval(podWatch);
    cluster.close();
  }
  return EXIT.done;
}

function welcome(url: string, findings: Finding[]): string {
  const where = ({ node = '', namespace = '', workload }: Finding['subject']): string =>
    workload === undefined ? node : `${namespace}/${workload} on ${node}`;
  return [
    '',
    'The real exporter is now polling the simulated cluster. So far it has found:',
    ...findings.map(({ cause, subject }) => `  ${cause.padEnd(20)}${where(subject)}`),
    '',
    `Status page   ${url}/`,
    `Metrics       ${url}/metrics`,
    `JSON report   ${url}/api/v1/report`,
    '',
    'Press Ctrl-C to stop.',
  ].join('\n');
}
