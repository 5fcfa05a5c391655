// Real metric stores, filled with OpenMetrics text that has no `# EOF`, and asked by `kubeleak check`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, output, runKubeleak, scratchFolder, start, waitUntil } from './programs.js';

/** A folder for `startPrometheus` to use as its `dataFolder`. */
export async function prometheusData(text) {
  const [file, folder] = [join(scratchFolder(), 'series.txt'), scratchFolder()];
  writeFileSync(file, `${text}# EOF\n`);
  await output('promtool', [
    'tsdb',
    'create-blocks-from',
    'openmetrics',
    '--max-block-duration=1500h',
    file,
    folder,
  ]);
  return folder;
}

/** A VictoriaMetrics on loopback that holds `text`: `{url}`. */
export async function startVictoriaMetrics(t, text, args = []) {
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
  const body = `${text}loaded 1\n`.replace(/^(\S.* \S+ \d{10})$/gm, '$1000');
  await fetch(`${url}/api/v1/import/prometheus`, { method: 'POST', body });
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
