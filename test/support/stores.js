// Real metric stores, filled from a file of OpenMetrics text, and asked by `kubeleak check`.
import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { freePort, output, runKubeleak, scratchFolder, start, waitUntil } from './programs.js';

/** Writes pieces of text to a file, as they may be too long for one string. */
export function seriesFile(pieces) {
  const file = join(scratchFolder(), 'series.txt');
  for (const piece of pieces) appendFileSync(file, piece);
  appendFileSync(file, '# EOF\n');
  return file;
}

/** A folder for `startPrometheus` to use as its `dataFolder`. */
export async function prometheusData(file) {
  const folder = scratchFolder();
  await output(
    'promtool',
    ['tsdb', 'create-blocks-from', 'openmetrics', '--max-block-duration=1500h', file, folder],
    { timeout: 600_000 },
  );
  return folder;
}

/** A VictoriaMetrics on loopback that holds the series in `file`: `{url}`. */
export async function startVictoriaMetrics(t, file, args = []) {
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  start(t, 'victoria-metrics', [
    `-httpListenAddr=${address}`,
    `-storageDataPath=${scratchFolder()}`,
    '-retentionPeriod=60d',
    '-memory.allowedBytes=256MB',
    '-search.disableCache',
    ...args,
  ]);
  await waitUntil('VictoriaMetrics to be ready', async () => (await fetch(`${url}/health`)).ok);
  for (const body of [createReadStream(file), 'loaded 1\n'])
    await fetch(`${url}/api/v1/import/prometheus`, { method: 'POST', body, duplex: 'half' });
  await waitUntil('VictoriaMetrics to index it all', async () => {
    await fetch(`${url}/internal/force_flush`);
    return (await (await fetch(`${url}/api/v1/export?match[]=loaded`)).text()) !== '';
  });
  return { url };
}

/** The exit status and output of `check --prometheus`, with the fields of its report. */
export async function lookBack(url, ...args) {
  const result = await runKubeleak(['check', '--prometheus', url, '--output=json', ...args], {
    timeout: 200_000,
  });
  return { ...result, ...(result.stdout && JSON.parse(result.stdout)) };
}

/** Such as `prod series-leak worker-1`, sorted. */
export function named(findings) {
  return findings
    .map(({ cause, subject: { cluster, workload, target, node } }) =>
      [cluster, cause, workload ?? target ?? node].filter(Boolean).join(' '),
    )
    .sort();
}

/** Lines of a series, every `step` seconds from `from` up to `until`. `value` is a number, or a function of the time. */
export function seriesLines({ from, until, step }, name, labels, value) {
  const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
  let lines = '';
  for (let time = from; time < until; time += step)
    lines += `${name}{${pairs}} ${typeof value === 'function' ? Math.round(value(time)) : value} ${time}\n`;
  return lines;
}
