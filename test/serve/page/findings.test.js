// How a finding is found, and what leads to and from it.
import t from '#tap';
import { HOUR, MiB } from '#src/model/units.js';
import { shardOf } from '#src/sources/kubernetes/shard.js';
import { all, linksIn, listedCauses, words } from '../../support/markup.js';
import { finding, fixedView, kubelet, NOW, startServer } from '../../support/status-server.js';

const onNode = (node) => ({ node, component: 'kubelet' });
const inPod = (namespace, workload, node, pod = `${workload}-7c9d5b6f84-mnq24`) => ({
  node,
  namespace,
  workload,
  pod,
  container: 'app',
});
const worded = (cause, subject, facts, more) =>
  finding(cause, subject, { facts, storedWords: undefined, ...more });
const hang = (node, more) =>
  worded(
    'stats-hang',
    onNode(node),
    { hangingSince: NOW - HOUR, hangingSeconds: 600, paths: ['/stats/summary'] },
    more,
  );

const findings = [
  hang('worker-10', { exhaustion: NOW + 15 * HOUR }),
  worded('stream-leak', onNode('worker-1'), { kind: 'portForward', streams: 2000, streamsPerHour: 1200 }),
  worded('node-pressure', onNode('worker-2'), {
    victimCount: 1,
    victims: [{ name: 'a', how: 'evicted', subject: inPod('shop', 'search', 'worker-2') }],
    growers: [
      { name: 'b', kind: 'container', grewBytes: MiB, subject: inPod('data', 'importer', 'worker-2') },
    ],
  }),
  finding('container-leak', inPod('shop', 'cart', 'worker-3', 'cart-0'), { exhaustion: NOW + 49 * 60 }),
  finding('container-leak', inPod('shop', 'cart', 'worker-4', 'cart-1')),
];
const targets = ['worker-10', 'worker-1', 'worker-2', 'worker-3', 'worker-4'].map((node) => kubelet(node));
const server = await startServer(
  t,
  fixedView({ findings, targets, ended: [hang('worker-4', { until: NOW - 60 })] }),
);

t.test('a search finds it by all that it concerns, an exact name first', async (t) => {
  for (const [q, expected] of [
    ['shop/search', ['node-pressure']],
    ['importer', ['node-pressure']],
    ['importer-5d8f7c6b49-zzzzz', ['node-pressure']],
    ['cart-1', ['container-leak']],
    ['worker-4', ['container-leak', 'stats-hang']],
    ['port-forward', ['stream-leak']],
    ['worker-1', ['stream-leak', 'stats-hang']],
  ])
    t.strictSame(listedCauses(await server.text(`/?${new URLSearchParams({ q })}`)), expected, q);
  t.strictSame(all(await server.text('/?q=worker-1'), /scope="row">\s*<a[^>]*>(worker.*?)</g), [
    'worker-1',
    'worker-10',
  ]);
});

t.test("an address finds it by a victim's labels, or by those of a pod that is gone", async (t) => {
  t.strictSame(listedCauses(await server.text('/finding?namespace=shop&workload=search')), ['node-pressure']);
  t.strictSame(
    listedCauses(await server.text('/finding?namespace=shop&workload=cart&pod=cart-7&node=gone')),
    ['container-leak'],
  );
});

t.test("a dashboard's row leads to its target, though Grafana leaves the name unescaped", async (t) => {
  const findings = ['R', 'R&D + 100% of =it'].map((target) =>
    finding('heap-leak', { component: 'process', target }),
  );
  const { text } = await startServer(t, fixedView({ findings }));
  const page = await text('/finding?cause=heap-leak&component=process&node=&rawTarget=R&D + 100% of =it');
  t.match(page, '<h1>heap-leak on R&#38;D + 100% of =it (process)</h1>');
});

t.test('its card leads to each workload and node that it concerns', async (t) => {
  const places = async (cause) =>
    linksIn(await server.text(`/finding?cause=${cause}`)).filter((link) => /^(node|workload)/.test(link));
  t.strictSame(await places('container-leak'), [
    'workload?namespace=shop&name=cart',
    'node?name=worker-3',
    'node?name=worker-4',
  ]);
  t.strictSame(await places('node-pressure'), [
    'workload?namespace=data&name=importer',
    'workload?namespace=shop&name=search',
    'node?name=worker-2',
  ]);
});

t.test('the lead names the soonest deadline too', async (t) => {
  t.match(
    words(await server.text('/')),
    /worker-10 \(kubelet\): 15 hours left.*first to run out is shop\/cart .*49 minutes left\./,
  );
});

t.test('evidence reads as words, and a hang that has ended advises no restart', async (t) => {
  t.match(words(await server.text('/finding?cause=stream-leak')), /Evidence kind port-forward/);
  t.match(words(await server.text('/finding?node=worker-10')), /What to do.*SIGTERM/);
  const ended = words(await server.text('/finding?cause=stats-hang&node=worker-4'));
  t.match(ended, 'If it comes back');
  t.notMatch(ended, 'SIGTERM');
});

t.test('where no profile can be downloaded, the step that takes them stays', async (t) => {
  const functions = [{ name: 'main.grow', flat: MiB, cum: MiB, unit: 'bytes', from: [] }];
  const view = fixedView({ findings: [finding('heap-leak', onNode('a'), { functions })] });
  const { text } = await startServer(t, view);
  t.match(await text('/'), '/debug/pprof/heap');
  view.profileFiles = () => [{ ...onNode('a'), name: 'heap-1.pb.gz', kind: 'heap', time: NOW, bytes: [] }];
  t.notMatch(await text('/'), '/debug/pprof/heap');
  t.match(words(await text('/')), 'go tool pprof -http=localhost: heap-1.pb.gz');
});

t.test('a runbook leads back to its finding, and has only the steps that fit', async (t) => {
  const forDaemons = /If the kubelet or the container runtime took the memory/;
  t.match(await server.text('/runbooks/KubeleakNodePressure'), forDaemons);
  const page = await server.text('/runbooks/KubeleakNodePressure?node=worker-2');
  t.notMatch(page, forDaemons);
  t.ok(linksIn(page).includes('../finding?cause=node-pressure&node=worker-2&component=kubelet'));

  const forKubelets = /systemctl restart kubelet/;
  t.match(words(await server.text('/runbooks/KubeleakHeapLeak')), forKubelets);
  const ofContainer = await server.text('/runbooks/KubeleakHeapLeak?namespace=shop&workload=web');
  t.notMatch(words(ofContainer), forKubelets);
  t.ok(linksIn(ofContainer).includes('../?q=shop+web'), 'with no finding, it leads to a search');
});

t.test('a shard says which shard has what it lacks', async (t) => {
  const { text, settings } = await startServer(t, fixedView());
  t.notMatch(await text('/finding?node=a'), 'shard');
  Object.assign(settings, { shard: 1, totalShards: 3 });
  const [first, own, other] = [0, 1, 2].map((shard) =>
    Array.from({ length: 30 }, (_, at) => `worker-${at}`).find((node) => shardOf(node, 3) === shard),
  );
  for (const [path, expected] of [
    [
      `/finding?cause=heap-leak&node=${other}`,
      /It belongs to shard 2, .* ends in -2, or to shard 0 if that is a control-plane node\./,
    ],
    [`/node?name=${first}`, /It belongs to shard 0, [^,]*\./],
    [`/node?name=${own}`, /cluster\. If that is a control-plane node, it belongs to shard 0/],
    [`/finding?node=${other}&component=controller-manager`, /It belongs to shard 0/],
    [`/finding?namespace=a&workload=b&node=${other}`, /It belongs to shard 2/],
    ['/finding?namespace=a&workload=b', /judged by the shard of its node/],
  ])
    t.match(words(await text(path)), expected, path);
});

t.test('what is growing leads to a page that says so', async (t) => {
  const growing = [onNode('a'), inPod('shop', 'web', 'a')].map((subject) => ({
    subject,
    bytesPerSecond: 500,
    seconds: HOUR,
    memoryBytes: MiB,
  }));
  const { text } = await startServer(t, fixedView({ targets: [kubelet('a')], growing }));
  const [section] = all(await text('/'), /id="growing">(.*?)<\/section>/gs);
  t.strictSame(linksIn(section), ['node?name=a', 'workload?namespace=shop&name=web']);
  const page = await text('/node?name=a');
  t.match(words(page), /so far, though it is growing.*Growing, with no verdict.*shop\/web/);
  t.notMatch(page, 'notice good');
});
