import { setTimeout as sleep } from 'node:timers/promises';
import t from '#tap';
import { HEADER_LINE, recordingLine } from '#src/formats/recording/write.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { METRICS_PAGE, startKubelet, status, SUMMARY } from '../support/kubelet.js';
import { fileWith, fullDump, KILLED_POD, pageWith } from '../support/pages.js';
import { freePort, runKubeleak, startKubeleak, waitUntil } from '../support/programs.js';

t.jobs = 3;
const LEAKY = pageWith(4000);

async function check(args, input) {
  const { status, stdout, stderr } = await runKubeleak(['check', ...args, '--output', 'json'], { input });
  return { status, stderr, ...JSON.parse(stdout) };
}

const failedPoll = (index) =>
  `{"time":"2026-01-05T09:00:00Z","component":"kubelet","node":"worker-${index}","path":"/metrics","status":403}\n`;

t.test('a healthy page gives no finding, and says what one moment cannot show', async (t) => {
  t.match(await runKubeleak(['check', '-'], { input: METRICS_PAGE }), {
    status: 0,
    stdout: /^No finding in stdin[^]*Not judged[^]*One moment cannot show\s+growth/,
  });
});

t.test('dumps of one node are judged together, under the name in its summary', async (t) => {
  const { status, findings } = await check([
    fileWith(LEAKY),
    fileWith(SUMMARY),
    fileWith(JSON.stringify(KILLED_POD)),
  ]);
  t.equal(status, 1);
  t.strictSame(findings.map(({ cause, subject }) => `${cause} ${subject.node}`).sort(), [
    'oom-spike worker-1',
    'series-leak worker-1',
  ]);
});

t.test("a controller-manager's page is known by its families", async (t) => {
  const page = `${LEAKY.replaceAll('kubelet_', 'other_')}workqueue_depth{name="deployment"} 0\n`;
  t.match((await check(['-'], page)).findings, [{ subject: { component: 'controller-manager' } }]);
});

t.test('the terminal gets the evidence, remedy, command, relabel rule and known bug', async (t) => {
  const page = fileWith(`${LEAKY}kubernetes_build_info{gitVersion="v1.12.5"} 1\n`, 'metrics.txt');
  const { stdout } = await runKubeleak(['check', page]);
  t.match(
    stdout,
    /== series-leak: metrics.txt \(kubelet\)[^]*label values +4,000[^]*Known bug[^]*What to do[^]*nodes\/\$\{NODE:\?\}\/proxy[^]*action: drop/,
  );
  t.strictSame(
    stdout.split('\n').filter((line) => line.length > 100 && !line.includes('regex:')),
    [],
  );
});

t.test('text from a cluster stays text', async (t) => {
  const pod = structuredClone(KILLED_POD);
  pod.metadata.name = 'a\x1b[2J\n# [x](y) <img> | ``` $(id)';
  const input = JSON.stringify(pod);
  const terminal = (await runKubeleak(['check', '-'], { input })).stdout;
  t.notMatch(terminal, /[^\n -~]/);
  t.match(terminal, 'logs "${POD:?}" -c basket', 'and what cannot be the name of a pod is in no command');
  const markdown = (await runKubeleak(['check', '-', '-o', 'markdown'], { input })).stdout;
  t.match(
    markdown,
    '### oom-spike: shop/a\\\\u001b\\[2J\\\\n# \\[x\\](y) \\<img\\> \\| &#96;&#96;&#96; \\$(id)',
  );
});

t.test('a recording lists a finding that later cleared', async (t) => {
  const faults = [{ cause: 'stream-leak', at: 600, until: 3600, perHour: 1200 }];
  const simulation = createSimulation({
    interval: 45,
    nodes: [{ name: 'worker-1', pods: 2, families: 5, faults, restarts: [3600] }],
  });
  const lines = [...simulation.run(5 * 3600)].map((snapshot) => recordingLine(snapshot));
  const { status, findings } = await check(['-'], HEADER_LINE + lines.join(''));
  t.equal(status, 1);
  t.match(findings, [{ cause: 'stream-leak', since: /^2026-01-05T09:[12]/, until: /^2026-01-05T1/ }]);
});

t.test('a thousand unread nodes exit with 3, and take a few lines', async (t) => {
  const input = HEADER_LINE + Array.from({ length: 1000 }, (_, index) => failedPoll(index)).join('');
  const { status, stdout } = await runKubeleak(['check', '-'], { input });
  t.equal(status, 3);
  t.match(stdout, /1,000\s+sources\s+could[^]*997\s+more\s+\[forbidden\]/);
  t.ok(stdout.split('\n').length < 40);
  t.match((await check(['-', '--node', 'worker-7'], input)).unread, { length: 1 });
});

t.test('a cluster whose nodes were never listed is not healthy', async (t) => {
  const line = {
    time: '2026-01-05T09:00:00Z',
    component: 'apiserver',
    path: '/api/v1/nodes',
    working: false,
    error: 'forbidden',
  };
  t.match(await check(['-'], HEADER_LINE + JSON.stringify(line)), {
    status: 3,
    unread: [{ name: 'the list of nodes' }],
  });
});

t.test('goroutine dumps', async (t) => {
  const streams = [600, 'select', 'k8s.io/kubernetes/vendor/github.com/moby/spdystream.(*Connection).Serve'];
  const stats = (count, state) => [
    count,
    state,
    'k8s.io/cri-client/pkg.(*remoteRuntimeService).ListContainerStats',
  ];
  const sick = await runKubeleak(['check', '-'], {
    input: fullDump([streams, stats(2, 'select, 120 minutes')]),
  });
  t.equal(sick.status, 1);
  t.match(
    sick.stdout,
    /stats-hang, stream-leak[^]*waited 2\s+hours[^]*Commonest stacks[^]*600 goroutines\n +github.com\/moby/,
  );
  const healthy = await check(['-'], fullDump([[90, ...streams.slice(1)], stats(2, 'select')]));
  t.match(healthy, { status: 0, findings: { length: 0 }, goroutineDumps: [{ goroutines: 92 }] });
});

t.test("a kubelet's address is watched, with several polls however short the time", async (t) => {
  const kubelet = await startKubelet(t, { routes: { '/metrics': LEAKY } });
  const result = await check([kubelet.url, '--duration', '4s']);
  t.match(result, { status: 1, stderr: /^Watching 1 kubelet/, findings: [{ cause: 'series-leak' }] });
  t.ok(kubelet.count('/stats/summary') >= 2);
});

t.test("a page's address is read once", async (t) => {
  const kubelet = await startKubelet(t);
  t.match(await check([`${kubelet.url}/metrics`]), { status: 0 });
  t.equal(kubelet.requests.length, 1);
});

t.test('a target that is never read exits with 3', async (t) => {
  const good = await startKubelet(t);
  const bad = await startKubelet(t, { routes: { '/metrics': status(403), '/stats/summary': status(403) } });
  const result = await check([
    '--kubelet',
    `good=${good.url}`,
    '--kubelet',
    `bad=${bad.url}`,
    '--duration',
    '3s',
  ]);
  t.match(result, { status: 3, unread: { length: 1, 0: { name: 'bad (kubelet)', detail: /403/ } } });
  t.match(await check([`http://127.0.0.1:${await freePort()}/metrics`]), {
    status: 3,
    unread: [{ detail: /refused/ }],
  });
});

t.test('--node narrows a recording or a pod list, and a name that neither has is no all-clear', async (t) => {
  const listed =
    '{"time":"2026-01-05T09:00:00Z","component":"apiserver","path":"/api/v1/nodes","working":true}\n';
  const elsewhere = structuredClone(KILLED_POD);
  elsewhere.metadata = { namespace: 'shop', name: 'other', uid: 'uid-2' };
  elsewhere.spec.nodeName = 'worker-2';
  const pods = JSON.stringify({ kind: 'List', items: [KILLED_POD, elsewhere] });
  t.match((await check(['-', '--node', 'worker-2'], pods)).findings, {
    length: 1,
    0: { subject: { pod: 'other' } },
  });
  for (const input of [HEADER_LINE + listed + failedPoll(1), pods]) {
    t.match(await check(['-', '--node', 'wroker-1'], input), {
      status: 3,
      unread: [{ name: 'stdin', detail: /No node matches --node. It has worker-1/ }],
    });
  }
});

t.test('Ctrl-C gives the report, even when a wrapper such as npx repeats it', async (t) => {
  const kubelet = await startKubelet(t);
  const watcher = startKubeleak(t, ['check', kubelet.url, '--interval', '1s']);
  await waitUntil('a second poll', () => kubelet.count('/stats/summary') >= 2);
  watcher.child.kill('SIGINT');
  await sleep(10);
  t.match(await watcher.stop('SIGINT'), { stdout: /^No finding in 1 kubelet/ });
});
