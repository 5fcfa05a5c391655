// `kubeleak serve` against a simulated fleet over HTTPS, with 30 days of history, the checkpoint on and a scrape
// every 30 s.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MiB } from '#src/model/units.js';
import { columns } from '#src/text/layout.js';
import { scratchFolder, waitUntil } from '../test/support/programs.js';
import { startCluster, startServe } from './fleet/processes.js';

const SCRAPE_SECONDS = 30;
const MEASURED_SECONDS = 90;
/** Just before the first checkpoint is due. */
const CHECKPOINT_SECONDS = 55;
// `heap` is the cap on V8's heap in MiB, as the chart sets it from the memory limit.
const FLEETS = {
  100: { nodes: 100, interval: 30, leaking: 0, heap: 128 },
  1000: { nodes: 1000, interval: 30, leaking: 0, heap: 256 },
  leaking: { nodes: 1000, interval: 30, leaking: 20, heap: 256 },
  5000: { nodes: 5000, interval: 60, leaking: 0, heap: 900 },
};

/** Scrapes as Prometheus does, for a time. Gives the slowest scrape and the last page. */
async function scrapeFor(url, seconds) {
  const result = { slowest: 0, page: '' };
  for (let left = seconds; left > 0; left -= SCRAPE_SECONDS) {
    const half = (Math.min(left, SCRAPE_SECONDS) / 2) * 1000;
    await sleep(half);
    const rest = sleep(half);
    const began = performance.now();
    result.page = await (await fetch(`${url}/metrics`)).text();
    result.slowest = Math.max(result.slowest, (performance.now() - began) / 1000);
    await rest;
  }
  return result;
}

/** The polls of healthy nodes that kubeleak timed at over 0.1 s. */
function slowPolls(page, leaking) {
  let slow = 0;
  const buckets = /^kubeleak_request_duration_seconds_bucket\{le="(0\.1|\+Inf)",node="(.*?)".* (\d+)$/gm;
  for (const [, bound, node, count] of page.matchAll(buckets))
    if (!leaking.includes(node)) slow += bound === '0.1' ? -Number(count) : Number(count);
  return slow;
}

async function measure({ nodes, interval, leaking, heap }) {
  const stateDir = scratchFolder();
  const checkpoint = () => statSync(join(stateDir, 'history.checkpoint'));
  const cluster = await startCluster({ nodes, leaking, interval, stateDir });
  const before = checkpoint();
  const serve = await startServe(cluster, { interval, heap, flags: ['--state-dir', stateDir] });
  try {
    await waitUntil('the server', async () => (await fetch(`${serve.url}/healthz`)).ok);
    const starting = await scrapeFor(serve.url, CHECKPOINT_SECONDS);
    await Promise.all([cluster.ask(), serve.ask()]);
    const { page: early } = await scrapeFor(serve.url, 1);
    const { slowest, page } = await scrapeFor(serve.url, MEASURED_SECONDS);
    const [{ polls, longestGap }, used] = await Promise.all([cluster.ask(), serve.ask()]);

    const up = page.match(/^kubeleak_target_up\{.* 1$/gm)?.length;
    if (up !== 2 * nodes || polls < (0.9 * 2 * nodes * MEASURED_SECONDS) / interval)
      throw new Error(`${polls} polls were made, and ${up} paths are up.`);
    const after = checkpoint();
    if (after.mtimeMs === before.mtimeMs) throw new Error('No checkpoint was written.');
    if (/^kubeleak_unknown\{cause="heap-leak".*warming-up/m.test(page))
      throw new Error('The history was lost.');
    // A large fleet is still making its connections in the time above.
    const settled = await scrapeFor(serve.url, MEASURED_SECONDS);
    const [later, usedLater] = await Promise.all([cluster.ask(), serve.ask()]);
    const late = (gap) => Math.max(0, gap - interval).toFixed(2);
    return {
      NODES: nodes,
      LEAKING: leaking,
      'EVERY s': interval,
      CORES: `${used.cores.toFixed(2)}, ${usedLater.cores.toFixed(2)}`,
      'PEAK MiB': usedLater.peakMiB.toFixed(0),
      'FULL GCs': used.fullCollections,
      'CHECKPOINT MiB': (after.size / MiB).toFixed(0),
      'SCRAPE s': `${Math.max(starting.slowest, slowest).toFixed(2)}, ${settled.slowest.toFixed(2)}`,
      'LATEST POLL s': `${late(longestGap)}, ${late(later.longestGap)}`,
      'LONGEST LAG ms': used.lagMs.toFixed(0),
      'POLLS OVER 0.1 s': slowPolls(page, cluster.leaking) - slowPolls(early, cluster.leaking),
      'SERIES A NODE': page.match(/^kubeleak_(?!unknown)\w+\{[^}]*node="node-1"/gm).length,
    };
  } finally {
    serve.stop();
    cluster.stop();
  }
}

/** `names` picks fleets: 100, 1000, leaking or 5000. */
export default async function fleet(names = []) {
  const rows = [];
  for (const name of names.length > 0 ? names : Object.keys(FLEETS)) {
    if (!FLEETS[name]) throw new Error(`Name some of: ${Object.keys(FLEETS).join(', ')}.`);
    rows.push(await measure(FLEETS[name]));
  }
  console.log(
    `\nA simulated fleet with 30 pods a node, over ${MEASURED_SECONDS} s that include the first checkpoint, and after a comma over the next ${MEASURED_SECONDS}`,
  );
  const head = Object.keys(rows[0]);
  const table = [head, ...rows.map((row) => Object.values(row).map(String))];
  console.log(columns(table, [...head.keys()]).join('\n'));
}
