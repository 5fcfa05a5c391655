// The dashboards, opened with Grafana's front-end packages, on real Prometheus servers that hold simulated clusters.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { HOUR, MINUTE } from '#src/model/units.js';
import { readQuery } from '#src/serve/page/links.js';
import { connect, open } from '../grafana/grafana.js';
import { END, KILLED_AT, ROLLED_OUT_AT, START, startSources } from '../support/dashboard-data.js';
import { ROOT } from '../support/programs.js';

connect(await startSources(t));

const UIDS = readdirSync(join(ROOT, 'dashboards')).map((file) => file.replace('.json', ''));

function openBoard(name, variables = {}) {
  const chosen = Object.entries(variables).map(([variable, value]) => [`var-${variable}`, value]);
  return open(
    `/d/kubeleak-${name}?${new URLSearchParams([['from', START * 1000], ['to', END * 1000], ...chosen])}`,
  );
}

/** The choices with which, between them, every panel of a board has something to show. */
const VIEWS = {
  // worker-4 leaks streams, worker-3's stats hang, and worker-10 has findings in containers.
  node: ['worker-4', 'worker-3', 'worker-10'].map((node) => ({ node })),
  workloads: ['checkout', 'cart'].map((workload) => ({ namespace: 'shop', workload })),
};

for (const uid of UIDS) {
  const name = uid.replace('kubeleak-', '');
  t.test(`${name}: every variable, query, unit and link`, async (t) => {
    const filled = new Set();
    const links = new Set();
    let board;
    for (const view of VIEWS[name] ?? [{}]) {
      board = await openBoard(name, view);
      t.equal(board.value('datasource'), 'default', 'it opens on the default data source');
      for (const { name: variable } of board.model.templating.list)
        t.ok(board.options(variable).length > 0, `${variable} has choices`);
      for (const [title, panel] of Object.entries(await board.panels())) {
        if (!panel.isEmpty) filled.add(title.replace(/ of (api|app)$/, ' of $container'));
        checkPanel(t, title, panel);
        for (const url of panel.links?.flat() ?? []) links.add(url);
      }
      for (const { url } of board.links) links.add(url);
    }
    t.strictSame(
      board.model.panels.map(({ title }) => title).filter((title) => !filled.has(title)),
      [],
      'every panel has data',
    );
    const placed = [...board.model.links, ...board.model.annotations.list].filter(
      ({ placement }) => placement,
    );
    t.strictSame(placed, [], 'no link or mark is hidden in a menu');
    for (const url of links) await checkLink(t, url);
  });
}

function checkPanel(t, title, { lines = [], rows = [] }) {
  const names = lines.map(({ name }) => name.trim());
  t.ok(
    names.every((name) => name !== '' && !name.includes('{')),
    `${title} fills its legend`,
    { names },
  );
  t.equal(new Set(names).size, names.length, `${title} tells its lines apart`, { names });
  t.notMatch(
    JSON.stringify(rows),
    /"(Time|Value[^"]*)":|NaN|null|undefined/,
    `${title} names and fills its columns`,
  );
}

/** A dashboard must offer each value that a link gives it, and show the same time. */
async function checkLink(t, url) {
  const { pathname, searchParams } = new URL(url, 'http://grafana');
  if (!url.startsWith('/d/'))
    return t.match(url, /^http:\/\/localhost:9847\/(finding\?cause=\w|workload\?)[^$ ]+$/);
  const board = await open(url);
  const unknown = [...searchParams].filter(
    ([key, value]) => key.startsWith('var-') && !board.options(key.slice(4)).includes(value),
  );
  t.strictSame(unknown, [], `${pathname} knows what ${url} names`);
  t.equal(Date.parse(searchParams.get('to')), END * 1000);
}

t.test('a cluster stays chosen on every board, though it has no controller-manager', async (t) => {
  const { links } = await openBoard('fleet', { cluster: 'managed' });
  t.equal(links.length, UIDS.length - 2);
  for (const { title, url } of links) {
    const board = await open(url);
    await board.moveTo((START + HOUR) * 1000, END * 1000);
    t.equal(board.value('cluster'), 'managed', title);
    t.notMatch(JSON.stringify(await board.panels()), /worker-|control-plane|shop/, 'and shows no other');
  }
});

t.test('a node that has gone stays chosen', async (t) => {
  const board = await openBoard('node', { node: 'removed' });
  await board.moveTo((START + HOUR) * 1000, END * 1000);
  t.equal(board.value('node'), 'removed');
});

t.test('another data source, with no cluster label, is kept by links', async (t) => {
  const board = await openBoard('fleet');
  t.strictSame(board.options('cluster'), ['demo', 'managed']);
  await board.choose('datasource', 'billing');
  t.strictSame(board.options('node'), ['ledger-1']);
  const { rows, links } = (await board.panels())['Findings in containers'];
  t.match(rows, { length: 1, 0: { namespace: 'billing', node: 'ledger-1' } });
  const workload = await open(links[0][0]);
  t.equal(workload.value('datasource'), 'billing');
  t.notOk((await workload.panels())['Memory of api'].isEmpty);
});

t.test('a namespace that looks like a number is text, in its cell and in its links', async (t) => {
  const { rows, links } = (await (await openBoard('fleet', { cluster: 'managed' })).panels())[
    'Findings in containers'
  ];
  t.match(rows, { length: 1, 0: { namespace: '20240', 'detected for': /^[\d.]+ mins$/ } });
  t.match(links[0], [
    /^\/d\/kubeleak-workloads\?.*&var-namespace=20240&var-workload=api$/,
    'http://localhost:9847/finding?cause=oom-spike&namespace=20240&workload=api&container=api',
  ]);
});

t.test("the fleet's findings show time left, lead to their subjects, and narrow by namespace", async (t) => {
  const board = await openBoard('fleet');
  const panels = await board.panels();
  const find = (title, column, value) => {
    const { rows, links } = panels[title];
    const at = rows.findIndex((row) => row[column] === value);
    return { ...rows[at], links: links[at] };
  };
  t.match(find('Findings in containers', 'workload', 'checkout'), { 'time left': /^[\d.]+ (hour|min)/ });
  t.equal(find('Findings in containers', 'workload', 'tiller-proxy')['time left'], '');
  t.match(find('Findings on nodes', 'node', 'worker-7'), {
    'time left': /^[\d.]+ (hour|day|week)/,
    links: [
      /^\/d\/kubeleak-node\?.*&var-node=worker-7$/,
      /finding\?cause=heap-leak&node=worker-7&component=kubelet$/,
    ],
  });
  t.match(find('Findings in other processes', 'component', 'etcd'), {
    'time left': '1 hour',
    links: [/^\/d\/kubeleak-processes\?.*&var-component=etcd$/, /finding\?/],
  });
  const { links } = find('Findings in other processes', 'component', 'etcd');
  t.strictSame(readQuery(links[1]), { cause: 'heap-leak', component: 'etcd', target: 'R&D+db' });
  t.match(panels['Top growers'].rows[0], { 'growth in an hour': /^[\d.]+ MiB$/ });

  await board.choose('namespace', ['kubeapps']);
  const { rows } = (await board.panels())['Findings in containers'];
  t.strictSame(
    rows.map(({ workload }) => workload),
    ['tiller-proxy'],
  );
});

const LIMIT = { name: 'limit', last: '512 MiB', custom: { lineStyle: { fill: 'dash' } } };

t.test('a leaking workload, from the exporter alone', async (t) => {
  const board = await openBoard('workloads', { namespace: 'shop', workload: 'checkout' });
  const panels = await board.panels();
  t.match(panels['Memory of api'].lines, { length: 2, 0: { name: /^checkout-/, last: /MiB$/ }, 1: LIMIT });
  t.match(panels['Growth in an hour'].text, /^1[01]\d MiB$/, 'it leaks 110 MiB an hour');
  t.match(panels['Time left'].text, /^[\d.]+ (hour|min)/);

  const marks = await board.marks();
  const sinceLeak = (title) =>
    marks.filter((mark) => mark.title === title).map(({ time }) => (time / 1000 - (END - 9 * HOUR)) / HOUR);
  const [found] = sinceLeak('Finding');
  t.ok(found > 0 && found < 3.5, `it was found after ${found} hours`);
  // 372 MiB at that rate, less the top of its saw.
  t.strictSame(
    sinceLeak('OOM kill').map((hours) => Math.round(hours / 3.3)),
    [1, 2],
  );
  t.strictSame(sinceLeak('Rollout'), [], "the start of the exporter's series is no rollout");
  t.equal(board.links.at(-1).url, 'http://localhost:9847/workload?namespace=shop&name=checkout');
});

t.test('a workload with no finding, from cAdvisor and kube-state-metrics', async (t) => {
  const board = await openBoard('workloads', { namespace: 'shop', workload: 'cart' });
  t.strictSame(board.options('workload').slice(0, 3), ['cart', 'cart-cache', 'checkout']);
  const panels = await board.panels();
  const { lines } = panels['Memory of app'];
  t.strictSame(
    lines.map(({ name }) => name),
    ['cart-5c6b7d8f9g-b4kq8', 'cart-5c6b7d8f9g-zz7wv', 'cart-7d9f8b6c5d-x2x9z', 'limit'],
  );
  t.match(lines, { 0: { last: '128 MiB' }, 3: LIMIT });
  t.equal(panels['Share of the limit'].lines[0].last, '25%');
  t.match(panels, {
    'Growth in an hour': { text: 'No leak reported' },
    'Time left': { text: 'No forecast' },
  });
  const at = (minute) => ({
    time: (START + minute * MINUTE) * 1000,
    timeEnd: (START + minute * MINUTE) * 1000,
  });
  t.strictSame(await board.marks(), [
    { title: 'OOM kill', text: 'cart-7d9f8b6c5d-x2x9z app', ...at(KILLED_AT) },
    { title: 'Rollout', text: 'app cart:1', ...at(ROLLED_OUT_AT) },
  ]);
});
