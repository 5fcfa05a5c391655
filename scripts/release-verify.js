// Requires that a running exporter reads its kubelets, and that a Grafana takes every dashboard.
// scripts/release-trial.sh runs it against the real ones, and its test against stand-ins.
//
//   node scripts/release-verify.js EXPORTER_URL GRAFANA_URL DASHBOARDS_FOLDER [SECONDS_TO_WAIT]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// The login of a new Grafana.
const GRAFANA_HEADERS = { authorization: `Basic ${btoa('admin:admin')}`, 'content-type': 'application/json' };

const [exporter, grafana, folder, seconds = 180] = process.argv.slice(2);

async function request(url, options) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(30_000) }).catch((error) => {
    throw new Error(`${url} did not answer: ${(error.cause ?? error).message}`);
  });
  const body = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body}`);
  return body;
}

/** Tries until the time is up, since servers take a while to start and the exporter to poll. */
async function eventually(attempt) {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(performance.now() < deadline)) throw error;
      await sleep(500);
    }
  }
}

async function requireKubeletsRead() {
  const lines = (await request(`${exporter}/metrics`)).split('\n');
  // An answer is not enough: a figure from each page shows that it was understood.
  for (const [metric, ...labels] of [
    ['kubeleak_target_up', 'component="kubelet"', 'path="/metrics"'],
    ['kubeleak_target_up', 'component="kubelet"', 'path="/stats/summary"'],
    ['kubeleak_target_resident_memory_bytes', 'component="kubelet"'],
    ['kubeleak_node_available_memory_bytes'],
  ]) {
    const samples = lines.filter(
      (line) => line.startsWith(`${metric}{`) && labels.every((label) => line.includes(label)),
    );
    if (samples.length === 0) throw new Error(`No kubelet was read: no ${metric}{${labels}}`);
    const zero = samples.find((line) => !(Number(line.split(' ').at(-1)) > 0));
    if (zero) throw new Error(`A kubelet was not read: ${zero}`);
  }
}

async function requireDashboardTaken(file) {
  const dashboard = JSON.parse(readFileSync(join(folder, file), 'utf8'));
  await request(`${grafana}/api/dashboards/db`, {
    method: 'POST',
    headers: GRAFANA_HEADERS,
    body: JSON.stringify({ dashboard, overwrite: true }),
  }).catch((error) => {
    throw new Error(`Grafana refused ${file}. ${error.message}`);
  });
  const stored = await request(`${grafana}/api/dashboards/uid/${dashboard.uid}`, {
    headers: GRAFANA_HEADERS,
  });
  const [sent, kept] = [dashboard, JSON.parse(stored).dashboard].map(({ panels = [] }) => panels.length);
  if (kept !== sent) throw new Error(`Grafana kept ${kept} of the ${sent} panels of ${file}.`);
}

try {
  await eventually(requireKubeletsRead);
  console.log('The exporter reads its kubelets.');
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  if (files.length === 0) throw new Error(`${folder} holds no dashboard.`);
  await eventually(() => request(`${grafana}/api/health`));
  for (const file of files) await requireDashboardTaken(file);
  console.log(`Grafana took ${files.length} dashboards.`);
} catch (error) {
  console.error(`release-verify: ${error.message}`);
  process.exitCode = 1;
}
