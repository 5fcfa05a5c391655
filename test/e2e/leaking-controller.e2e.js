// A real controller-manager is made to leak informers, and the exporter names the functions with no human step.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from '#tap';
import { startControlPlane } from '../support/control-plane.js';
import { churnCrds, createCrds } from '../support/crd-churn.js';
import { pprofTop } from '../support/go.js';
import { freePort, ROOT, scratchFolder, startKubeleak, waitUntil } from '../support/programs.js';

// At most: the load ends as soon as there is a finding.
const LOAD_SECONDS = 240;
// The leak comes in steps, 30 seconds apart. The defaults would wait for an hour of it.
const QUICK = { warmUp: '1s', fastWindow: '45s', fastGrowth: 250, window: '2m', minGrowth: 250 };
// Each has a buffer of 16 KiB, and a finding names the heap's functions from 3 MiB. A CRD brings two.
const NEW_LISTENERS = 260;

const plane = await startControlPlane(t);
const port = await plane.startControllerManager({
  // Informers of deleted CRDs keep asking, and at the default rate would starve the new ones.
  flags: ['--controllers=resourcequota,garbagecollector', '--kube-api-qps=300', '--kube-api-burst=300'],
  // With a sample for each 512 KiB, as by default, a few MiB would be a matter of luck.
  env: { GODEBUG: 'memprofilerate=16384' },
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
const token = (await plane.kubectl(['create', 'token', 'kubeleak'])).trim();
const target = [
  ...['--controller-manager', `master=https://127.0.0.1:${port}`, '--ca-file', plane.ca.certFile],
  ...['--token-file', file('token', token)],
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

const askManager = (path) =>
  plane.kubectl(['--server', `https://127.0.0.1:${port}`, '--token', token, 'get', '--raw', path]);

async function countListeners() {
  const groups = (await askManager('/debug/pprof/goroutine?debug=1')).replace(/^.*\n/, '').split('\n\n');
  return groups.reduce(
    (sum, group) => sum + (group.includes('(*processorListener).pop') ? parseInt(group) : 0),
    0,
  );
}

t.test('the exporter names the informer functions', async (t) => {
  const enough = new AbortController();
  let exporter = serve(t);
  await waitUntil('the exporter', async () => {
    if (exporter.child.exitCode !== null) throw new Error(exporter.stderr);
    return (await get('/healthz')).ok;
  });
  const load = churnCrds(plane, LOAD_SECONDS, enough.signal);
  const hasBaseline = async () => (await (await get('/api/v1/profiles')).json()).profiles.length >= 2;
  await waitUntil('a finding and its first profiles', hasBaseline, LOAD_SECONDS + 30).finally(() =>
    enough.abort(),
  );

  // A heap profile lags by up to two collections. The exporter rests until the leak is large and those have run.
  await exporter.stop();
  const listeners = await countListeners();
  await load;
  await createCrds(plane, 'last', NEW_LISTENERS / 2);
  const hasLeaked = async () => (await sleep(1000), (await countListeners()) >= listeners + NEW_LISTENERS);
  await waitUntil('the new listeners', hasLeaked, 120);
  for (let collections = 0; collections < 2; collections++) await askManager('/debug/pprof/heap?gc=1');
  exporter = serve(t);

  const named = async () => {
    const { findings } = await (await get('/api/v1/report')).json();
    return new Set(findings[0]?.functions?.map(({ unit }) => unit)).size === 2 && findings;
  };
  const findings = await waitUntil('a finding with both kinds of function', named);
  const [{ functions, knownBug, summary }] = findings;
  t.comment(summary);
  t.strictSame(
    findings.map(({ cause }) => cause),
    ['goroutine-leak'],
  );
  t.match(functions[0], { name: /^k8s\.io\/client-go\/tools\/cache\.newProcessListener$/, unit: 'bytes' });
  t.match(functions[0].from.join(), /garbagecollector|resourcequota/);
  t.match(functions[0].file, /tools\/cache\/shared_informer\.go$/);
  t.ok(functions.some(({ name }) => name.endsWith('(*processorListener).run')));
  t.equal(knownBug.issue, 'kubernetes/kubernetes#114066');
  t.match(
    await (await get('/metrics')).text(),
    /^kubeleak_finding_function_info\{.*function="cache.newProcessListener"/m,
  );
  t.match(await (await get('/finding?cause=goroutine-leak')).text(), /Flame graph: heap gained/);

  // Both the finding and its profiles outlast the target and the exporter.
  await plane.processes.at(-1).stop('SIGKILL');
  await exporter.stop();
  serve(t);
  const [restored] = await waitUntil('the exporter to be back', named);
  t.equal(restored.functions[0].name, functions[0].name);
  const { profiles } = await (await get('/api/v1/profiles')).json();
  t.strictSame([...new Set(profiles.map(({ type }) => type))], ['heap', 'goroutine']);
  t.equal((await fetch(`http://${address}${profiles[0].path}`)).status, 401);
  // Of a finely sampled heap, the exporter keeps only the largest 500 stacks.
  for (const [kind, name, tolerance] of [
    ['heap', '.newProcessListener', 0.05],
    ['goroutine', '(*processorListener).run', 0],
  ]) {
    const saved = [];
    for (const { path } of profiles.filter(({ type }) => type === kind).slice(0, 2))
      saved.push(file(`${kind}-${saved.length}.pb.gz`, Buffer.from(await (await get(path)).arrayBuffer())));
    const cumIn = ({ functions }) => functions.find((each) => each.name.endsWith(name)).cum;
    const [theirs, ours] = [cumIn(await pprofTop(...saved)), cumIn(restored)];
    t.ok(
      Math.abs(ours - theirs) <= tolerance * theirs,
      `go tool pprof agrees on the ${kind} downloads: ${theirs} and ${ours}`,
    );
  }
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
