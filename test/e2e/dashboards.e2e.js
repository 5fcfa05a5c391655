// Grafana is not run. Its queries are, on a real Prometheus that holds the simulated incidents.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { HOUR, MINUTE } from '#src/model/units.js';
import { DEMO_HISTORY, demoScenario } from '#src/simulate/demo-scenario.js';
import { output, ROOT, scratchFolder, startPrometheus } from '../support/programs.js';
import { addComponents, addContainer, addExporter, JOBS, Scrapes } from '../support/scrapes.js';

const end = Math.floor(Date.now() / 1000 / HOUR) * HOUR - 4 * HOUR;
const start = end - DEMO_HISTORY;
const labels = { cluster: 'demo' };

const scenario = demoScenario(end);
// The demo's controller-managers are too old to name their leader.
for (const replica of scenario.controllerManagers) replica.version = 'v1.14.0';
const scrapes = await addExporter(new Scrapes(DEMO_HISTORY / MINUTE, 4), scenario, { labels });
addComponents(scrapes, scenario, labels);
addContainer(scrapes, 'checkout-0', (minute) => 112 + (minute % 240) * 1.6, [240, 480], labels);
// Two named targets, which have no node.
for (const [component, target] of [
  ['etcd', 'db'],
  ['process', 'cart'],
]) {
  const subject = { ...labels, component, target };
  const finding = { ...subject, cause: 'heap-leak' };
  for (const name of ['resident_memory_bytes', 'heap_bytes', 'goroutines', 'threads', 'open_fds'])
    scrapes.add(`kubeleak_target_${name}`, subject, (minute) => 1e12 + minute);
  for (const name of ['target_up', 'series'])
    scrapes.add(`kubeleak_${name}`, { ...subject, path: '/metrics' }, 1e6);
  for (const [name, value] of Object.entries({
    info: 1,
    since_timestamp_seconds: start,
    exhaustion_timestamp_seconds: end + HOUR,
  }))
    scrapes.add(`kubeleak_finding_${name}`, finding, value);
}
scrapes.add(
  'kube_node_status_condition',
  { ...labels, ...JOBS.state, node: 'worker-12', condition: 'MemoryPressure', status: 'true' },
  1,
);
// Rules do not run over backfilled data.
for (const name of ['oom_kills:present1h', 'limit_share:rise20m', 'limit_share:high'])
  scrapes.add(
    `container:kubeleak_${name}`,
    { ...labels, namespace: 'shop', pod: 'checkout-0', container: 'app' },
    1,
  );
scrapes.add(
  'ALERTS',
  { ...labels, alertname: 'KubeleakHeapLeakSuspected', alertstate: 'firing', node: 'worker-7' },
  1,
);

const lines = scrapes.times.flatMap((minute, index) =>
  [...scrapes.series].flatMap(([series, values]) =>
    index in values ? [`${series} ${values[index]} ${start + minute * MINUTE}\n`] : [],
  ),
);
const [input, dataFolder] = [join(scratchFolder(), 'samples.txt'), scratchFolder()];
writeFileSync(input, `${lines.join('')}# EOF\n`);
await output('promtool', [
  'tsdb',
  'create-blocks-from',
  'openmetrics',
  '--max-block-duration=54h',
  input,
  dataFolder,
]);
const prometheus = await startPrometheus(t, { dataFolder });

async function ask(path, parameters) {
  const response = await fetch(
    `${prometheus.url}/api/v1/${path}?${new URLSearchParams({ start, end, ...parameters })}`,
  );
  const { data, error } = await response.json();
  if (error) throw new Error(`${error} in ${JSON.stringify(parameters)}`);
  return data;
}

const fillIn = (text, chosen) =>
  text.replace(/\$(cluster|component|target|node)\b/g, (_, name) => chosen[name]);

async function choices({ query }, chosen) {
  const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(query);
  return ask(`label/${label}/values`, { 'match[]': fillIn(series, chosen) });
}

for (const file of readdirSync(join(ROOT, 'dashboards'))) {
  t.test(file, async (t) => {
    const { templating, panels } = JSON.parse(readFileSync(join(ROOT, 'dashboards', file), 'utf8'));
    const [cluster, node] = [templating.list[1], templating.list.at(-1)];
    t.same(await choices(cluster, {}), ['demo'], 'the cluster variable');
    const nodes = await choices(node, labels);
    t.ok(nodes.length >= 2, 'the node variable');
    const named = templating.list.find(({ name }) => name === 'target');
    if (named) t.same(await choices(named, labels), ['cart', 'db'], 'the target variable');
    // worker-4 leaks streams, worker-3's stats hang, and worker-12 ran out of memory.
    const shownBy = { 'What cannot be judged': 'worker-3', 'Deaths because the node ran out': 'worker-12' };
    const chosen = (title) => ({
      ...labels,
      component: '.*',
      target: '.*',
      node: node.allValue ?? shownBy[title] ?? 'worker-4',
    });

    for (const { title, type, targets, transformations } of panels) {
      const [{ expr, instant, legendFormat = '' }] = targets;
      const query = fillIn(expr, chosen(title));
      const { result } = await (instant
        ? ask('query', { query, time: end })
        : ask('query_range', { query, step: 240 }));
      const numbers = result.flatMap(({ value, values = [value] }) =>
        values.map(([, number]) => Number(number)),
      );
      t.ok(numbers.some(Number.isFinite), `${title} has data`, { query });

      const returned = new Set(result.flatMap(({ metric }) => Object.keys(metric)));
      const shown =
        type === 'table'
          ? Object.keys(transformations[0].options.indexByName)
          : (legendFormat.match(/(?<=\{\{)\w+/g) ?? []);
      t.same(
        [...returned].filter((label) => !shown.includes(label)),
        [],
        `${title} names every label that it returns`,
      );
      if (type === 'timeseries')
        t.same(
          // A process is known by its node or by its name.
          shown.filter((label) => !returned.has(label) && !(label === 'target' && !named)),
          [],
          `${title} fills its legend`,
        );
    }
  });
}
