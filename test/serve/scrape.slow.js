import t from '#tap';
import { runInSlices } from '#src/serve/slices.js';
import { shareAnswer } from '#src/serve/shared-answer.js';
import { manualClock } from '../support/manual-clock.js';
import { fixedView, kubelet, startServer } from '../support/status-server.js';

/** A view that counts how often it is rendered. */
function fleet(nodes) {
  const view = fixedView({
    targets: Array.from({ length: nodes }, (_, index) => kubelet(`worker-${index}`)),
  });
  const counted = { ...view, renders: 0, targetIds: () => (counted.renders++, view.targetIds()) };
  return counted;
}

t.test('a small cluster is rendered afresh for each scrape', async (t) => {
  const view = fleet(100);
  const server = await startServer(t, view);
  await server.text('/metrics');
  await server.text('/metrics');
  t.equal(view.renders, 2);
});

t.test('a large one is kept for a moment, and no timer outlives the server', async (t) => {
  const view = fleet(1000);
  const server = await startServer(t, view);
  const page = await server.text('/metrics');
  t.equal(page.match(/^kubeleak_target_up/gm).length, 2000);
  t.ok((await server.text('/metrics')) === page);
  t.equal(view.renders, 1);
  server.clock.advance(3);
  await server.text('/metrics');
  t.equal(view.renders, 2);
  await server.close();
  t.equal(server.clock.pendingTimers(), 0);
});

t.test('a page of many slices names each family once, and keeps its series together', async (t) => {
  const lines = (await (await startServer(t, fleet(100))).text('/metrics')).split('\n');
  const types = lines.filter((line) => line.startsWith('# TYPE'));
  t.strictSame(types, [...new Set(types)]);
  const first = lines.indexOf('# TYPE kubeleak_target_up gauge') + 1;
  t.strictSame(
    lines.slice(first, first + 200),
    lines.filter((line) => line.startsWith('kubeleak_target_up')),
  );
});

t.test('label values stay apart and cannot act on a terminal', async (t) => {
  const names = ['a\u001b[2J', 'a\u009b', 'a\u202e', 'a,component:kubelet', 'a\n"b"'];
  const server = await startServer(t, fixedView({ targets: names.map((name) => kubelet(name)) }));
  const page = await server.text('/metrics');
  t.equal(new Set(page.match(/^kubeleak_target_up.*/gm)).size, 2 * names.length);
  t.notMatch(page, /[^\n -~]/);
});

t.test('readers that overlap share a render', async (t) => {
  let renders = 0;
  const answer = shareAnswer(manualClock(), async () => [Buffer.from(String(++renders))]);
  await Promise.all([false, true, true].map((gzip) => answer.get({ gzip })));
  t.equal(renders, 1);
});

t.test('thirty readers of a long report cost one render, and get it whole', async (t) => {
  const unknown = Array.from({ length: 10_000 }, (_, index) => ({
    cause: 'heap-leak',
    subject: { node: `worker-${index}\u009b\u202e`, component: 'kubelet' },
    reason: 'timeout',
    detail: 'No whole answer came in time.',
  }));
  const view = fixedView({ unknown });
  const report = t.capture(view, 'report', view.report);
  const server = await startServer(t, view);
  const texts = await Promise.all(Array.from({ length: 30 }, () => server.text('/api/v1/report')));
  t.equal(report().length, 1);
  t.equal(new Set(texts).size, 1);
  t.notOk(/[^ -~]/.test(texts[0]));
  t.equal(JSON.stringify(JSON.parse(texts[0]).unknown), JSON.stringify(unknown));
});

t.test('a render that fails is not kept, and its error stays in the log', async (t) => {
  const view = fleet(1);
  const server = await startServer(t, view);
  const { nodes } = view;
  view.nodes = () => {
    throw new Error('a secret');
  };
  const failed = await fetch(`${server.url}/metrics`);
  t.equal(failed.status, 500);
  t.notMatch(await failed.text(), 'secret');
  t.strictSame(server.logged, ['A request failed.']);
  view.nodes = nodes;
  t.match(await server.text('/metrics'), 'kubeleak_target_up');
});

t.test('the page is gzipped only for a client that accepts it', async (t) => {
  const server = await startServer(t, fleet(1));
  const cases = {
    gzip: 'gzip',
    'br, gzip;q=0.5': 'gzip',
    'gzip;q=0': null,
    'gzip; q=0.0': null,
    identity: null,
  };
  for (const [accepted, encoding] of Object.entries(cases)) {
    const response = await fetch(`${server.url}/metrics`, { headers: { 'accept-encoding': accepted } });
    t.equal(response.headers.get('content-encoding'), encoding, accepted);
    t.match(response.headers.get('content-type'), 'text/plain; version=0.0.4');
    t.match(await response.text(), 'kubeleak_target_up');
  }
});

t.test('long work lets the event loop run', async (t) => {
  let turned = false;
  setImmediate(() => (turned = true));
  function* work() {
    const deadline = performance.now() + 5000;
    while (!turned && performance.now() < deadline) yield;
    return turned;
  }
  t.equal(await runInSlices(work()), true);
});
