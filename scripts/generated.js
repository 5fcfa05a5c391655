// Every generated file in the repository. A test fails when one is stale; `npm run regenerate` rewrites them.
import { alertsPage, chartData, defaultOutput } from './generated-alerting.js';
import { causesPage } from './generated-causes.js';
import { commandsPage, configSchemas, configurationPage } from './generated-config.js';
import { detectionPicture } from './generated-detection.js';
import { metricsPage } from './generated-metrics.js';

// Each gives, or resolves to, a list of [path from the repository's root, contents].
const GENERATORS = [
  defaultOutput,
  chartData,
  alertsPage,
  causesPage,
  configSchemas,
  configurationPage,
  commandsPage,
  detectionPicture,
  metricsPage,
];

export async function generatedFiles() {
  return new Map((await Promise.all(GENERATORS.map((generate) => generate()))).flat());
}
