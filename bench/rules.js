// What the shipped rules and dashboards cost a real Prometheus. Rules do not run over backfilled data, so each
// is asked as a query, as Prometheus would ask it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { DAY, HOUR } from '#src/model/units.js';
import { columns } from '#src/text/layout.js';
import { ROOT, startPrometheus } from '../test/support/programs.js';
import { prometheusData, seriesFile } from '../test/support/stores.js';
import { clusterSeries } from './rules/series.js';

/** Fixed, so that all the data falls in one block. */
export const END = 20_000 * DAY;

const CHOSEN = { cluster: '', node: 'worker-0', namespace: 'team-0', workload: 'app-0', __interval: '1m' };

/** The wall time, Prometheus's CPU time and the samples read, each a mean over the runs. */
async function measure({ url }, requests, runs) {
  const cpu = async () =>
    Number(/^process_cpu_seconds_total (.*)/m.exec(await (await fetch(`${url}/metrics`)).text())[1]);
  const [before, start] = [await cpu(), performance.now()];
  let samples = 0;
  for (let run = 0; run < runs; run++) {
    for (const { query, range } of requests) {
      const when = range ? { start: END - HOUR, end: END, step: 60 } : { time: END };
      const body = new URLSearchParams({ query, stats: 'all', ...when });
      const { data, error } = await (
        await fetch(`${url}/api/v1/query${range ? '_range' : ''}`, { method: 'POST', body })
      ).json();
      if (error) throw new Error(`${error} in ${query}`);
      samples += data.stats.samples.totalQueryableSamples;
    }
  }
  const seconds = [(performance.now() - start) / 1000, (await cpu()) - before];
  return [...seconds.map((total) => (total / runs).toFixed(2)), (samples / runs / 1e6).toFixed(2)];
}

/** `[name, requests]` for each set of rules and each dashboard under `root`. */
export function workloads(root) {
  const read = (folder, ending) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith(ending))
      .map((name) => [name.replace(ending, ''), readFileSync(join(root, folder, name), 'utf8')]);
  const chosen = (query) =>
    query
      .replace(/=~"\$\w+"/g, '=~".*"')
      .replace(/\$(cluster|node|namespace|workload|__interval)\b/g, (_, name) => CHOSEN[name]);
  const rulesOf = (text) => parse(text).groups.flatMap(({ rules }) => rules);
  const queriesOf = ({ panels, annotations }) => [
    ...panels.flatMap(({ targets }) => targets),
    ...(annotations.list ?? []),
  ];
  return [
    ...read('rules', '.rules.yaml').map(([name, text]) => [
      `rules ${name}`,
      rulesOf(text).map(({ expr }) => ({ query: expr })),
    ]),
    ...read('dashboards', '.json').map(([name, text]) => [
      `dashboard ${name}, 1h`,
      queriesOf(JSON.parse(text)).map(({ expr, instant }) => ({ query: chosen(expr), range: !instant })),
    ]),
  ];
}

export async function compare(dataFolder, list, runs = 3) {
  const stops = [];
  try {
    const args = ['--storage.tsdb.retention.time=100y'];
    const prometheus = await startPrometheus({ teardown: (stop) => stops.push(stop) }, { dataFolder, args });
    const rows = [];
    for (const [name, requests] of list)
      rows.push([name, String(requests.length), ...(await measure(prometheus, requests, runs))]);
    return rows;
  } finally {
    await Promise.all(stops.map((stop) => stop()));
  }
}

/** `other` is another checkout, whose rules are measured beside these. */
export default async function rules([nodes = '1000', other]) {
  console.log(`\nRules and dashboards on Prometheus, with ${nodes} nodes and 30 pods on each`);
  const dataFolder = await prometheusData(seriesFile(clusterSeries(Number(nodes), END)));
  const theirs = other ? workloads(other).filter(([name]) => name.startsWith('rules')) : [];
  const rows = await compare(dataFolder, [
    ...theirs.map(([name, requests]) => [`other ${name}`, requests]),
    ...workloads(ROOT),
  ]);
  console.log(
    columns([['', 'QUERIES', 'WALL s', 'CPU s', 'MILLION SAMPLES'], ...rows], [1, 2, 3, 4]).join('\n'),
  );
}
