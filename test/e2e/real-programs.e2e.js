// A few of the zoo's programs live, and a real API server and etcd. All run at once, since each takes minutes.
import t from '#tap';
import { startControlPlane } from '../support/control-plane.js';
import { runKubeleak } from '../support/programs.js';
import { lookCloser } from '../support/suspect-pod.js';
import { CASES } from '../zoo/cases.js';
import { buildCases, startCase } from '../zoo/start.js';

const SECONDS = 135;
// One of each runtime and client, among those that need no luck with their collector in so short a run.
const LEAKS = [
  'go-map',
  'go-goroutines',
  'node-buffers',
  'node-otel-series',
  'python-descriptors',
  'jvm-collected-thread-local',
  'jvm-serial-malloc',
  'dotnet-malloc',
];
const TWINS = ['go-cache', 'python-sawtooth', 'jvm-collected-cache', 'dotnet-steady'];
t.setTimeout(600_000);

const [leaks, twins] = [LEAKS, TWINS].map((names) => CASES.filter(({ name }) => names.includes(name)));
const startAll = (cases) =>
  Promise.all(
    cases.map(async (each) => [
      each.name,
      await startCase(t, each, { seconds: SECONDS, orderBytes: 12_288 }),
    ]),
  );

/** Runs `check --soak` on `[name, url]` pairs. Gives its JSON, with `status` and `stderr`. */
async function soak(targets, seconds, flags = []) {
  const named = targets.flatMap(([name, url]) => ['--target', `${name}=${url}`]);
  const args = ['check', '--soak', '--duration', `${seconds}s`, '--output', 'json', ...named, ...flags];
  const { status, stdout, stderr } = await runKubeleak(args, { timeout: 1000 * (1.5 * seconds + 60) });
  if (stdout === '') throw new Error(stderr);
  return { ...JSON.parse(stdout), status, stderr };
}

const [plane] = await Promise.all([startControlPlane(t), buildCases([...leaks, ...twins])]);
const credentials = [
  '--ca-file',
  plane.ca.certFile,
  '--cert-file',
  plane.admin.certFile,
  '--key-file',
  plane.admin.keyFile,
];
const [leaking, healthy] = await Promise.all([startAll(leaks), startAll(twins)]);
const [ofLeaking, ofHealthy, atRest, tooShort, closer] = await Promise.all([
  soak(leaking, SECONDS),
  soak(healthy, SECONDS),
  soak(
    [
      ['api', plane.url],
      ['store', plane.etcdUrl],
    ],
    SECONDS,
    credentials,
  ),
  soak(healthy, 3),
  lookCloser(t),
]);

t.test('each leak is named, once', async (t) => {
  t.strictSame(
    ofLeaking.findings.map(({ subject, cause }) => `${subject.target} ${cause}`).sort(),
    leaks.map(({ name, cause }) => `${name} ${cause}`).sort(),
    'the causes',
    { notJudged: ofLeaking.unknown.filter(({ reason }) => reason !== 'no-signal') },
  );
  t.equal(ofLeaking.status, 1);
  t.match(ofLeaking.stderr, /Soak test of 8 processes: .* left/);
  t.ok(ofLeaking.stderr.trim().split('\n').length <= 4, 'a log gets a few lines of progress');
  const families = ofLeaking.findings.flatMap(({ evidence }) => evidence.families ?? []);
  t.ok(families.length > 0 && families.every((family) => family.startsWith('shop_orders')), families.join());
});

t.test('their healthy twins pass', async (t) => {
  const doubts = ofHealthy.unknown.filter(({ reason }) => reason !== 'no-signal');
  t.strictSame([ofHealthy.status, ofHealthy.findings, doubts], [0, [], []]);
});

t.test('the API server and etcd at rest pass', async (t) => {
  t.strictSame([atRest.status, atRest.findings, atRest.unknown], [0, [], []]);
  t.match(atRest.stderr, /1 API server and 1 etcd server/);
});

t.test('a run that is too short does not pass', async (t) => {
  t.strictSame([tooShort.status, tooShort.findings], [3, []]);
});

t.test("a closer look at a leaking container names its program's leak", async (t) => {
  const { findings, get } = closer;
  t.strictSame(
    findings.map(({ cause, subject }) => [cause, subject.pod, subject.container]),
    [['connection-leak', 'cart-0', 'app']],
  );
  t.match(findings[0].commands.join('\n'), /kubectl -n shop exec cart-0 -c app/);
  const metrics = await (await get('/metrics')).text();
  t.match(metrics, /^kubeleak_finding\{cause="connection-leak".*pod="cart-0"/m);
  t.notMatch(metrics, /^kubeleak_target_up\{.*target=/m);
});
