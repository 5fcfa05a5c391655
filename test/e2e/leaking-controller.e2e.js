// A real controller-manager is made to leak informers, and the exporter names the functions with no human step.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { startControlPlane } from '../support/control-plane.js';
import { churnCrds } from '../support/crd-churn.js';
import { pprofTop } from '../support/go.js';
import { freePort, ROOT, scratchFolder, startKubeleak, waitUntil } from '../support/programs.js';

// At most: the load ends as soon as the functions are named.
const LOAD_SECONDS = 240;
// The leak comes in steps, 30 seconds apart. The defaults would wait for an hour of it.
const QUICK = { warmUp: '1s', fastWindow: '45s', fastGrowth: 250, window: '2m', minGrowth: 250 };

const plane = await startControlPlane(t);
const port = await plane.startControllerManager({
  // Informers of deleted CRDs keep asking, and at the default rate would starve the new ones.
  flags: ['--controllers=resourcequota', '--kube-api-qps=300', '--kube-api-burst=300'],
});
const folder = scratchFolder();
const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));

// It has the rights that the chart gives, and no more.
const templates = ['rbac', 'serviceaccount'].flatMap((name) => ['--show-only', `templates/${name}.yaml`]);
const chart = [
  'template',
  'kubeleak',
  join(ROOT, 'deploy/kubeleak'),
  '--set',
  'profiles.enabled=true,image.repository=kubeleak',
];
await plane.kubectl(['apply', '-f', '-'], await plane.helm([...chart, ...templates]));
const target = [
  ...['--controller-manager', `master=https://127.0.0.1:${port}`, '--ca-file', plane.ca.certFile],
  ...['--token-file', file('token', await plane.kubectl(['create', 'token', 'kubeleak']))],
];

const address = `127.0.0.1:${await freePort()}`;
const headers = { authorization: 'Bearer open-sesame' };
const get = (path) => fetch(`http://${address}${path}`, { headers });
const serve = (t) =>
  startKubeleak(t, [
    ...['serve', ...target, '--profiles', '--interval', '1s', '--listen', address],
    ...[
      '--config',
      file('config.yaml', JSON.stringify({ causes: { 'goroutine-leak': { thresholds: QUICK } } })),
    ],
    ...['--state-dir', join(folder, 'state'), '--server-token-file', file('server-token', 'open-sesame')],
  ]);

t.test('the exporter names the informer functions', async (t) => {
  const enough = new AbortController();
  const exporter = serve(t);
  await waitUntil('the exporter', async () => {
    if (exporter.child.exitCode !== null) throw new Error(exporter.stderr);
    return (await get('/healthz')).ok;
  });
  const load = churnCrds(plane, LOAD_SECONDS, enough.signal);
  const named = async () => {
    const { findings } = await (await get('/api/v1/report')).json();
    return findings[0]?.functions && findings;
  };
  const findings = await waitUntil('a finding with functions', named, LOAD_SECONDS + 30).finally(() =>
    enough.abort(),
  );
  await load;

  const [{ functions, knownBug, summary }] = findings;
  t.comment(summary);
  t.strictSame(
    findings.map(({ cause }) => cause),
    ['goroutine-leak'],
  );
  // A heap profile lags by up to two collections, so the goroutines may be all that shows yet.
  t.match(functions[0].name, /tools\/cache\.(?:newProcessListener|\(\*processorListener\))/);
  t.ok(functions.some(({ name }) => name.endsWith('(*processorListener).run')));
  t.equal(knownBug.issue, 'kubernetes/kubernetes#114066');
  t.match(
    await (await get('/metrics')).text(),
    /^kubeleak_finding_function_info\{.*function="cache\..*Listener/m,
  );
  t.match(await (await get('/finding?cause=goroutine-leak')).text(), /Flame graph\. Goroutines gained/);

  // Both the finding and its profiles outlast the target and the exporter.
  await plane.processes.at(-1).stop('SIGKILL');
  await exporter.stop();
  serve(t);
  const [restored] = await waitUntil('the exporter to be back', named);
  const { profiles } = await (await get('/api/v1/profiles')).json();
  t.strictSame([...new Set(profiles.map(({ type }) => type))], ['heap', 'goroutine']);
  t.equal((await fetch(`http://${address}${profiles[0].path}`)).status, 401);
  const saved = [];
  for (const { path } of profiles.filter(({ type }) => type === 'goroutine').slice(0, 2))
    saved.push(file(`goroutine-${saved.length}.pb.gz`, Buffer.from(await (await get(path)).arrayBuffer())));
  const grown = (await pprofTop(...saved)).functions.find(({ name }) =>
    name.endsWith('(*processorListener).run'),
  );
  t.equal(
    grown.cum,
    restored.functions.find(({ name }) => name === grown.name).cum,
    'go tool pprof agrees on the downloads',
  );
});

t.test('the chart grants the two profiles and no other', async (t) => {
  const may = (...what) =>
    plane.kubectl(['auth', 'can-i', 'get', ...what, '--as', 'system:serviceaccount:default:kubeleak']).then(
      () => true,
      () => false,
    );
  const asked = [
    ['/debug/pprof/heap'],
    ['/debug/pprof/profile'],
    ['/debug/pprof/cmdline'],
    ['nodes', '--subresource=proxy'],
  ];
  t.strictSame(await Promise.all(asked.map((what) => may(...what))), [true, false, false, false]);
});
