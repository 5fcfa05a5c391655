// Lists the names that scripts rely on. Run in a release's checkout, it prints that release's fixture.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { parse } from 'yaml';
import { METRICS, SELF_METRICS } from '#src/model/metrics.js';
import { ROOT, runKubeleak } from '../support/programs.js';
import { demoView, startServer } from '../support/status-server.js';
import { HOUR, MiB, MINUTE, story } from '../support/story.js';

const read = (path) => parse(readFileSync(join(ROOT, path), 'utf8'));
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
const filesIn = (folder) => readdirSync(join(ROOT, folder));
const withParts = (name, parts) => [name, ...parts.map((part) => `${name} ${part}`)];

async function flags() {
  const commands = filesIn('src/cli/commands').map(async (file) => {
    const name = file.replace('.ts', '');
    const { declaration } = await import(`#src/cli/commands/${name}.js`);
    const spellings = declaration
      .declare(new Command(name))
      .options.flatMap(({ short, long, argChoices = [] }) => [short, ...withParts(long, argChoices)]);
    return withParts(name, spellings.filter(Boolean));
  });
  return (await Promise.all(commands)).flat();
}

/** The path of every key that a JSON schema describes, and of each of its choices. */
function keysOf(file) {
  const root = readJson(file);
  const walk = ({ $ref, allOf = [], anyOf = [], properties = {}, items, enum: choices = [] }, path) => [
    ...[...allOf, ...anyOf].flatMap((part) => walk(part, path)),
    ...($ref ? walk(root.definitions[$ref.split('/').at(-1)], path) : []),
    ...Object.entries(properties).flatMap(([key, child]) => [
      `${path}.${key}`,
      ...walk(child, `${path}.${key}`),
    ]),
    ...(items ? walk(items, `${path}[]`) : []),
    ...choices.map((choice) => `${path}=${choice}`),
  ];
  return walk(root, '').map((path) => path.slice(1));
}

/** The path of every key in a JSON value. */
function pathsIn(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    `${path}.${key}`,
    ...pathsIn(child, `${path}.${key}`),
  ]);
}

/** Faults whose evidence differs from that of the demo's. */
function variantsView() {
  const node = (name, version, fault) => ({
    name,
    version,
    podsInSummary: 1,
    faults: [{ at: 30 * MINUTE, ...fault }],
  });
  const variants = story({
    nodes: [
      node('no-gauge', 'v1.10.4', { cause: 'stream-leak', perHour: 1200 }),
      node('no-page', 'v1.25.3', { cause: 'stats-hang', perHour: 240, metricsToo: true }),
      // Too briefly for a finding, so both are listed as growing.
      {
        ...node('growing', 'v1.33.1', { cause: 'unexplained-growth', at: 0, perHour: 15 * MiB }),
        containers: [
          {
            namespace: 'a',
            workload: 'b',
            name: 'c',
            limitBytes: 512 * MiB,
            baseBytes: 50 * MiB,
            leak: { at: 0, bytesPerHour: 15 * MiB },
          },
        ],
      },
    ],
  });
  variants.until(2 * HOUR);
  return variants.monitor;
}

async function dumpReport() {
  const stack = (id) =>
    `goroutine ${id} [select, 90 minutes]:\ngithub.com/moby/spdystream.(*Connection).Serve()\n\t/connection.go:1 +0x1\n`;
  const input = Array.from({ length: 5000 }, (_, id) => stack(id + 1)).join('\n');
  return JSON.parse((await runKubeleak(['check', '-', '--output', 'json'], { input })).stdout);
}

async function served(t) {
  const [demo, variants] = await Promise.all(
    [demoView(), variantsView()].map((view) => startServer(t, view)),
  );
  const reportOf = async (server) => JSON.parse(await server.text('/api/v1/report'));
  const reports = await Promise.all([reportOf(demo), reportOf(variants), dumpReport()]);
  const findings = reports.flatMap((report) => report.findings);
  const routes = ['/', '/metrics', '/api/v1/report', '/healthz', '/readyz', '/runbooks/'];
  routes.push(...filesIn('docs/runbooks').map((file) => `/runbooks/${file.replace('.md', '')}`));
  const answers = await Promise.all(routes.map((route) => fetch(demo.url + route)));
  const samples = (await demo.text('/metrics')).matchAll(/^(kubeleak_\w+)(\{.*\})? /gm);
  return {
    routes: routes.filter((_, index) => answers[index].ok),
    reportedFields: reports
      .flatMap((report) => pathsIn(report, ''))
      .filter((path) => !path.includes('.evidence.')),
    evidence: findings.flatMap(({ cause, evidence }) => pathsIn(evidence, cause)),
    scrapedMetrics: [...samples].flatMap(([, name, labels = '']) =>
      withParts(
        name,
        [...labels.matchAll(/[{,](\w+)="/g)].map(([, label]) => label),
      ),
    ),
  };
}

function rules(file) {
  const { groups, spec } = read(`rules/${file}`);
  return (groups ?? spec.groups)
    .flatMap((group) => group.rules)
    .flatMap(({ record, alert, labels = {}, annotations = {} }) =>
      withParts(record ?? alert, [
        ...Object.entries(labels).map((pair) => pair.join('=')),
        ...Object.keys(annotations),
      ]),
    );
}

/** Lists of names, by what they name. The servers that it asks end with test `t`. */
export async function offeredNames(t) {
  const names = {
    flags: await flags(),
    configKeys: keysOf('schemas/config.schema.json'),
    chartValues: keysOf('deploy/kubeleak/values.schema.json').filter(
      (key) => !/^config\.(causes|alerting)\.\w.*\./.test(key),
    ),
    reportSchema: keysOf('schemas/report.schema.json'),
    censusSchema: keysOf('schemas/census.schema.json'),
    declaredMetrics: Object.values({ ...METRICS, ...SELF_METRICS }).flatMap(({ name, type, labels }) =>
      withParts(name, [`(${type})`, ...labels]),
    ),
    ...(await served(t)),
    ...Object.fromEntries(filesIn('rules').map((file) => [file, rules(file)])),
    dashboards: filesIn('dashboards').flatMap((file) => {
      const { uid, templating } = readJson(`dashboards/${file}`);
      return withParts(
        `${file} ${uid}`,
        templating.list.map(({ name }) => `var-${name}`),
      );
    }),
  };
  return Object.fromEntries(Object.entries(names).map(([kind, list]) => [kind, [...new Set(list)].sort()]));
}

if (process.argv[1] === import.meta.filename) {
  const closers = [];
  console.log(JSON.stringify(await offeredNames({ teardown: (close) => closers.push(close) }), null, 2));
  await Promise.all(closers.map((close) => close()));
}
