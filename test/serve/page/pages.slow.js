import t from '#tap';
import { ALERTS } from '#src/alerting/alerts/catalogue.js';
import { causes } from '#src/causes/index.js';
import { HOUR, MiB } from '#src/model/units.js';
import { all, headline, listedCauses, words } from '../../support/markup.js';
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

t.setTimeout(90_000);

const listedNodes = (page) => all(page, /<th scope="row">\s*<a href="node\?name=(.*?)(?:&#38;back.*?)?"/g);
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
  t.notMatch(node, 'No leak found');
  t.match(
    words(await server.text('/node?name=worker-11')),
    /No leak found in the kubelet.*Checked and clear: stats-hang.*pods went from 12 to 3\d and it started 5 hours ago/,
  );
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

t.test(
  'a finding on a silent node says so on its closed card, with its age and its old forecast',
  async (t) => {
    const old = {
      exhaustion: NOW - 2 * HOUR,
      room: { endsAt: 'node' },
      seenAt: NOW - 3 * HOUR,
      unconfirmed: { reason: 'connection', detail: 'It is down.' },
    };
    const findings = [
      finding('heap-leak', process('a'), { exhaustion: NOW + 600 }),
      finding('heap-leak', process('b'), old),
    ];
    const page = await overview(t, { findings });
    t.equal(headline(page), 'heap-leak on a (kubelet): 10 minutes left');
    t.match(words(page), 'The most urgent of 2 findings, 1 critical, 1 not confirmed.');
    const [closed, body] = page.split('data-cause')[2].split('</summary>').map(words);
    t.match(closed, /unconfirmed.*not confirmed for 3 hours/);
    t.match(
      body,
      /Not confirmed for 3 hours\. It is down\. When it was last seen:.*runs out of memory in 1 hour/,
    );
  },
);

t.test("a dead node's last readings show their age, and it gets no clean bill", async (t) => {
  const dead = pathView('/metrics', {
    up: false,
    lastSuccess: NOW - 3 * HOUR,
    recent: [{ time: NOW, seconds: 0, failure: 'connection' }],
  });
  const unknown = causes.map(({ id }) => ({
    cause: id,
    subject: process('a'),
    reason: 'connection',
    detail: 'Down.',
  }));
  const server = await startServer(
    t,
    fixedView({ targets: [{ ...process('a'), paths: [dead], vitals: {} }], unknown }),
  );
  t.match(words(await server.text('/')), 'last read 3 hours ago');
  t.match(words(await server.text('/node?name=a')), /Last read 3 hours ago.*No verdict on the kubelet/);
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
  const linked = all(await server.text('/'), /href="runbooks\/(\w+)/g);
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
    causes.slice(0, 2).map(({ id }) => ({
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
  t.match(
    words(page),
    /Warming up ?5,000 targets.*: Wait for n0.* n0 \(kubelet\), n1 \(kubelet\), n2 \(kubelet\) and 4,997 more/,
  );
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
  t.match(await server.text('/?q=unheard-of'), 'No node matches');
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

const replica = (pod, more) =>
  finding(
    'container-leak',
    { node: `node-of-${pod}`, namespace: 'shop', workload: 'cart', pod, container: 'api' },
    more,
  );

t.test(
  "an alert's labels lead to its finding, open or ended, and to a runbook filled in for it",
  async (t) => {
    const findings = [
      finding('stats-hang', process('worker-3')),
      replica('cart-0', { workloadKind: 'StatefulSet' }),
      replica('cart-1', { workloadKind: 'StatefulSet' }),
    ];
    const ended = [finding('heap-leak', process('worker-4'), { until: NOW - HOUR })];
    const server = await startServer(t, fixedView({ findings, ended }));
    for (const [query, expected] of [
      ['cause=stats-hang&node=worker-3&component=kubelet&target=', ['stats-hang']],
      ['cause=container-leak&namespace=shop&workload=cart&container=api', ['container-leak']],
      ['cause=heap-leak&node=worker-4', ['heap-leak']],
      ['cause=series-leak&node=worker-3', ['stats-hang']],
      ['cause=series-leak', []],
    ])
      t.strictSame(listedCauses(await server.text(`/finding?${query}`)), expected, query);
    t.equal((await fetch(`${server.url}/finding?node=worker-9`)).status, 404);
    t.match(
      words(await server.text('/')),
      /shop\/cart \(container api in 2 pods\).*Ended in the last day.*ended 1 hour ago/,
    );

    const runbook = async (path) => words(await server.text(`/runbooks/${path}`));
    t.match(await runbook('KubeleakStatsHang?node=worker-3'), 'kubectl debug node/worker-3 ');
    t.match(
      await runbook('KubeleakContainerLeak?namespace=shop&workload=cart'),
      '-n shop rollout restart statefulset/cart',
    );
    for (const query of ['', '?node=a%3Breboot', '?node=--all', '?node=10.0.0.1:10250&component=__proto__'])
      t.match(await runbook(`KubeleakStatsHang${query}`), 'kubectl debug &#34;node/${NODE:?}&#34; ', query);
  },
);

t.test('search finds namespaces, workloads and states, and says that it filters', async (t) => {
  const findings = [finding('stats-hang', process('a')), replica('cart-0')];
  const targets = [
    kubelet('a'),
    kubelet('node-of-cart-0'),
    kubelet('c'),
    { ...kubelet('d'), node: '', component: 'process', target: 'argo' },
  ];
  const server = await startServer(t, fixedView({ findings, targets }));
  for (const [q, found, nodes] of [
    ['shop', ['container-leak'], ['node-of-cart-0']],
    ['shop/cart', ['container-leak'], ['node-of-cart-0']],
    ['Critical', ['stats-hang'], ['a']],
    ['clear kubelet', [], ['c']],
  ]) {
    const page = await server.text(`/?${new URLSearchParams({ q })}`);
    t.strictSame([listedCauses(page), listedNodes(page)], [found, nodes], q);
    t.match(words(page), `Showing only what matches “${q}”. Clear`);
  }
  t.match(await server.text('/'), 'href="node?target=argo"');
  t.match(words(await server.text('/node?target=argo')), /argo.*Resident memory/);
});

t.test("a near miss gets the page's own 404, with working links", async (t) => {
  const { url } = await startServer(t, fixedView());
  for (const [path, nearest] of [
    ['/node/?name=a', '/?q=a#nodes'],
    ['/nodes', '/#nodes'],
    ['/workloads?namespace=shop&name=cart', '/?q=shop+cart#workloads'],
    ['/findings?cause=heap-leak', '/#findings'],
    ['/Runbooks/KubeleakBlind', '/runbooks/'],
    ['/runbooks/kubeleakblind', '/runbooks/KubeleakBlind'],
    ['/runbooks/KubeleakBlind/', '/runbooks/'],
    ['/runbooks/100%', '/runbooks/'],
    [`/runbooks/${'x'.repeat(500)}`, '/runbooks/'],
    ['/metrics/', '/metrics'],
  ]) {
    const response = await fetch(url + path);
    const page = await response.text();
    const resolve = (pattern) => new URL(pattern.exec(page)[1], url + path).href;
    t.strictSame(
      [response.status, resolve(/nearest is <a href="(.*?)"/)],
      [404, url + nearest],
      path.slice(0, 40),
    );
    t.equal((await fetch(url + nearest)).status, 200);
    t.equal((await fetch(resolve(/stylesheet" href="(.*?)"/))).status, 200);
    t.match(response.headers.get('content-security-policy'), "default-src 'none'");
  }
});

t.test(
  'nodes and workloads show their growth and sort by it, and a finding gives its own rate',
  async (t) => {
    const hourly = (mib) => (mib * MiB) / HOUR;
    const targets = Object.entries({ steady: 0, slow: hourly(0.5), new: undefined, leaky: 0 }).map(
      ([node, bytesPerSecond]) => ({ ...kubelet(node), bytesPerSecond }),
    );
    const workloads = [1, 9].map((mib) => ({
      replicas: [
        {
          subject: { namespace: 'shop', workload: `w${mib}`, container: 'api' },
          memoryBytes: MiB,
          coverage() {},
        },
      ],
      bytesPerSecond: hourly(mib),
    }));
    const findings = [finding('heap-leak', process('leaky'), { bytesPerSecond: hourly(30) })];
    const growing = [
      { subject: process('slow'), bytesPerSecond: hourly(0.5), seconds: 6 * HOUR, memoryBytes: 100 * MiB },
    ];
    const server = await startServer(t, fixedView({ targets, workloads, findings, growing }));
    const page = await server.text('/?sort=growth&wsort=growth');
    t.strictSame(listedNodes(page), ['leaky', 'slow', 'steady', 'new']);
    t.strictSame(
      all(page, /data-title="Growth">(.*?)<\/td/gs).map((cell) => words(cell).trim()),
      ['+30 MiB an hour', '+12 MiB a day', 'no trend', '–', '+9 MiB an hour', '+1 MiB an hour'],
    );
    t.match(
      words(page),
      /Growing, with no verdict.*slow \(kubelet\).*\+12 MiB a day over the last 6 hours, now at 100 MiB/,
    );
  },
);

t.test('a finding shows its owner, and a page that is quiet because of the config says so', async (t) => {
  const owned = await startServer(
    t,
    fixedView({ findings: [replica('cart-0', { labels: { team: 'payments' } })] }),
  );
  t.match(words(await owned.text('/?q=payments')), 'team: payments');
  const view = fixedView({ targets: [kubelet('a')] });
  const ignored = [{ cause: 'heap-leak', match: { node: 'a' }, reason: 'Known.', findings: 1 }];
  const page = await (
    await startServer(t, { ...view, report: () => ({ ...view.report(), ignored }) })
  ).text('/');
  t.equal(headline(page), 'No findings to show');
  t.match(words(page), 'heap-leak where node=a: 1 finding hidden. Reason: Known.');
});
