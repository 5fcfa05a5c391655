// Real programs with their real Prometheus clients, and a real API server and etcd. All run at once, since each takes minutes.
import t from '#tap';
import { startControlPlane } from '../support/control-plane.js';
import { LEAKS, soak, startShop } from '../support/shops.js';
import { lookCloser } from '../support/suspect-pod.js';

const SECONDS = 135;
t.setTimeout(600_000);

const shops = (list) =>
  Promise.all(
    list.map(async ([runtime, leak]) => [
      `${runtime}-${leak}`,
      await startShop(t, runtime, leak, SECONDS + 60),
    ]),
  );
const leaks = Object.entries(LEAKS).flatMap(([runtime, causes]) =>
  Object.entries(causes).map(([leak, cause]) => [runtime, leak, cause]),
);

// The first build of the Go program is slow, and the others should not warm up meanwhile.
const [plane] = await Promise.all([startControlPlane(t), startShop(t, 'go', 'none', 5)]);
const credentials = [
  '--ca-file',
  plane.ca.certFile,
  '--cert-file',
  plane.admin.certFile,
  '--key-file',
  plane.admin.keyFile,
];
const [leaking, [node, ...healthy]] = await Promise.all([
  shops(leaks),
  shops(Object.keys(LEAKS).map((runtime) => [runtime, 'none'])),
]);
const [ofLeaking, ofHealthy, ofNode, atRest, tooShort, closer] = await Promise.all([
  soak(leaking, SECONDS),
  soak(healthy, SECONDS),
  soak([node], SECONDS),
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
    leaks.map(([runtime, leak, cause]) => `${runtime}-${leak} ${cause}`).sort(),
  );
  t.equal(ofLeaking.status, 1);
  t.match(ofLeaking.stderr, /Soak test of 10 processes: .* left/);
  const families = ofLeaking.findings.flatMap(({ evidence }) => evidence.families ?? []);
  t.ok(families.length >= 3 && families.every((family) => family.startsWith('shop_orders')), families.join());
});

t.test('their healthy twins pass', async (t) => {
  t.strictSame([ofHealthy.status, ofHealthy.findings], [0, []]);
  t.strictSame(ofNode.findings, []);
  // V8 chooses when to collect, and a run with too few collections is rightly left unjudged.
  const uncollected = ofNode.unknown.some(({ detail }) => detail.includes('full collections'));
  t.equal(ofNode.status, uncollected ? 3 : 0);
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
