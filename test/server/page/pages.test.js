import t from '#tap';
import { ALERTS } from '#src/alerting/alerts/catalogue.js';
import { causes } from '#src/causes/index.js';
import { MiB } from '#src/model/units.js';
import {
  demoView,
  finding,
  fixedView,
  hostileView,
  kubelet,
  NOW,
  pathView,
  startServer,
} from '../../support/status-server.js';

const all = (page, pattern) => [...page.matchAll(pattern)].map(([, text]) => text);
const headline = (page) => /<h1>(.*?)<\/h1>/s.exec(page)[1].trim();
const listedNodes = (page) => all(page, /<th scope="row">\s*<a href="node\?name=(.*?)"/g);
const listedCauses = (page) => all(page, /data-cause="(.*?)"/g);
const words = (page) => page.replace(/<.*?>/gs, '').replace(/\s+/g, ' ');
const process = (node) => ({ node, component: 'kubelet' });
const overview = async (t, parts) => (await startServer(t, fixedView(parts))).text('/');

t.test('the simulated incidents are all shown, in the order of the report', async (t) => {
  const view = demoView();
  const server = await startServer(t, view, { simulated: true });
  const page = await server.text('/');
  t.strictSame(
    listedCauses(page),
    view.report().findings.map(({ cause }) => cause),
  );
  t.equal(new Set(listedCauses(page)).size, causes.length);
  t.match(page, 'Simulated cluster');
  for (const card of page.split('data-cause').slice(1)) t.match(card, '<figure class="chart">');

  const node = await server.text('/node?name=worker-2');
  t.strictSame(listedCauses(node), ['series-leak']);
  for (const text of ['Resident memory', 'Goroutines', 'File descriptors', 'Stats latency', 'Last polls'])
    t.match(node, text);
  t.match(words(node), /reflector_items_per_list [\d,]+ \+\d+ name \d+ values, such as/);
  t.strictSame(all(page + node, /(NaN|undefined|\[object)/g), []);
  t.equal((await fetch(`${server.url}/node?name=gone`)).status, 404);
});

t.test('the headline never calls a cluster healthy that was not seen', async (t) => {
  const refused = pathView('/metrics', {
    up: false,
    recent: [{ time: NOW, seconds: 0, failure: 'forbidden' }],
  });
  const blind = { ...process('a'), paths: [refused], vitals: {} };
  const unknown = [{ cause: 'heap-leak', subject: process('a'), reason: 'warming-up', detail: 'Wait.' }];
  const unpolled = [{ name: 'b', ready: true }];
  t.equal(headline(await overview(t, {})), 'Waiting for the first poll');
  t.equal(headline(await overview(t, { targets: [blind], unknown })), 'kubeleak cannot see its targets');
  t.equal(headline(await overview(t, { targets: [kubelet('a')], unknown })), 'No findings so far');
  t.equal(headline(await overview(t, { targets: [kubelet('a')], nodes: unpolled })), 'No findings so far');
  const healthy = await overview(t, { targets: [kubelet('a')] });
  t.equal(headline(healthy), 'No leak found');
  t.notMatch(healthy, 'Simulated');
});

t.test('the page says what it may be missing: other shards, a lost watch, a held request', async (t) => {
  const view = fixedView({ targets: [kubelet('a')], sources: [{ source: 'nodes', up: false }] });
  const server = await startServer(t, view, {
    pendingSeconds: (_target, path) => (path === '/metrics' ? 1 : 600),
  });
  Object.assign(server.settings, { shard: 1, totalShards: 3 });
  t.match(
    words(await server.text('/')),
    /Shard 1 of 3.*No findings so far.*cannot watch the cluster's nodes/,
  );
  const node = words(await server.text('/node?name=a'));
  t.strictSame(all(node, /request for (\S+ has been open for .*?)\./g), [
    '/stats/summary has been open for 10 minutes',
  ]);
});

t.test('a finding on a silent node says that it is not confirmed', async (t) => {
  const findings = ['a', 'b'].map((node) => finding('heap-leak', process(node), { exhaustion: NOW + 600 }));
  const unknown = [
    { cause: 'heap-leak', subject: process('b'), reason: 'connection', detail: 'It is down.' },
  ];
  const page = await overview(t, { findings, unknown });
  t.equal(headline(page), '2 findings, 2 critical');
  t.strictSame(
    page.split('data-cause').map((card) => card.includes('Not confirmed now')),
    [false, false, true],
  );
});

t.test('a finding has the severity of the alert that it raises', async (t) => {
  const soon = { exhaustion: NOW + 3 * 3600 };
  const findings = [
    finding('stats-hang', process('a')),
    finding('heap-leak', process('b'), soon),
    finding('container-leak', { node: 'c', container: 'app' }, soon),
    finding('stream-leak', process('d'), { until: NOW }),
  ];
  const server = await startServer(t, fixedView({ findings }));
  const severities = async () => all(await server.text('/'), /class="card finding (\w+)"/g);
  t.strictSame(await severities(), ['critical', 'critical', 'warning']);
  server.settings.alerting.alerts = {
    KubeleakMemoryRunningOut: { threshold: 2 },
    KubeleakContainerLeak: { severity: 'info' },
  };
  t.strictSame(await severities(), ['critical', 'warning', 'info']);
});

t.test('every alert has a runbook, and every finding links to one', async (t) => {
  const server = await startServer(
    t,
    fixedView({ findings: causes.map(({ id }) => finding(id, process('a'))) }),
  );
  server.settings.alerting.alerts = { KubeleakHeapLeak: { enabled: false } };
  const alerts = Object.values(ALERTS).flatMap((set) => set.map(({ name }) => name));
  t.strictSame(all(await server.text('/runbooks'), /href="(Kubeleak\w+)"/g), alerts);
  const linked = all(await server.text('/'), /href="runbooks\/(\w+)"/g);
  t.equal(new Set(linked.filter((name) => alerts.includes(name))).size, causes.length);
  for (const alert of alerts) {
    const sections = all(await server.text(`/runbooks/${alert}`), /<h2>(.*?)</g);
    t.equal(sections.join(), 'Meaning,Impact,Diagnosis,Mitigation', alert);
  }
  t.equal((await fetch(`${server.url}/runbooks/__proto__`)).status, 404);
});

t.test('5,000 nodes fit a small page', async (t) => {
  const names = Array.from({ length: 5000 }, (_, index) => `n${index}`);
  const targets = names.map((name, index) =>
    kubelet(name, { residentBytes: index === 7 ? undefined : (5000 - index) * MiB }),
  );
  const findings = [
    ...names.slice(1000).map((name) => finding('heap-leak', process(name))),
    finding('stream-leak', process('n500')),
  ];
  const unknown = names.flatMap((name) =>
    causes.map(({ id }) => ({
      cause: id,
      subject: process(name),
      reason: 'warming-up',
      detail: `Wait for ${name}.`,
    })),
  );
  const server = await startServer(t, fixedView({ targets, findings, unknown }));
  const nodes = async (query) => listedNodes(await server.text(`/?${query}`));

  const page = await server.text('/');
  t.ok(page.length < 200_000, `${page.length} characters`);
  t.equal(all(page, /(class="reason")/g).length, 1);
  t.match(words(page), /Warming up ?5,000 nodes.*For example: Wait for n0.* n0, n1, n2 and 4,997 more/);
  t.match(listedNodes(page), { length: 50, 0: 'n1000' });
  t.strictSame(listedCauses(await server.text('/?cause=stream-leak')), ['stream-leak']);
  t.equal(listedCauses(await server.text('/?findings=201')).length, 1);

  t.strictSame((await nodes('sort=name')).slice(9, 11), ['n9', 'n10']);
  t.equal((await nodes('sort=memory'))[0], 'n0');
  t.equal((await nodes('sort=memory&order=asc'))[0], 'n4999');
  for (const order of ['asc', 'desc'])
    t.equal((await nodes(`sort=memory&order=${order}&page=999`)).at(-1), 'n7');
  t.strictSame(await nodes('q=STREAM+v1.33'), ['n500']);
  t.equal((await nodes('sort=__proto__&page=x&page=-1&order=?&constructor=1')).length, 50);
  t.match(await server.text('/?q=nothing'), 'No node matches');
});

t.test('names from the cluster and the address are never markup', async (t) => {
  const server = await startServer(t, hostileView());
  const injected = encodeURIComponent('"><img src=x>');
  const nodePages = listedNodes(await server.text('/')).map((name) => `/node?name=${name}`);
  t.equal(nodePages.length, 8);
  for (const path of ['/', `/?q=${injected}&sort=${injected}`, `/node?name=${injected}`, ...nodePages]) {
    const response = await fetch(server.url + path);
    const page = await response.text();
    t.strictSame(all(page, /(<img src=x|<script>|' onmouseover|\u202e)/g), [], path);
    t.strictSame(all(page, /(?:href|src|action)="(\/.*?)"/g), [], 'and every link is relative');
    t.match(response.headers.get('content-security-policy'), "default-src 'none'");
  }
});

t.test('a timeout is not shown as the latency of an answer', async (t) => {
  const hung = pathView('/stats/summary', {
    up: false,
    recent: [{ time: NOW, seconds: 10, failure: 'timeout' }],
  });
  const targets = [{ ...process('a'), paths: [hung], vitals: {} }];
  t.match(words(await overview(t, { targets })), 'over 10 s');
});
