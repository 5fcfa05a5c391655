// Which findings alert, and which stay on the dashboard.
import t from '#tap';
import { DAY, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { generated, tell } from '../support/promtool.js';
import { during, Scrapes } from '../support/scrapes.js';

/** Each figure is a number, or a function of the minute that gives `false` while it is missing. */
function find(scrapes, labels, { daysLeft, mibAnHour, itemsAnHour, killedAt, urgent, open = 1 }) {
  const add = (name, figure, convert) => {
    if (figure === undefined) return;
    scrapes.add(`kubeleak_finding${name}`, labels, (minute) => {
      const value = typeof figure === 'function' ? figure(minute) : figure;
      return value !== false && convert(value, minute);
    });
  };
  add('', open, () => 1);
  add('_urgent', urgent, () => 1);
  add('_exhaustion_timestamp_seconds', daysLeft, (days, minute) => minute * MINUTE + days * DAY);
  add('_growth_bytes_per_second', mibAnHour, (pace) => (pace * MiB) / HOUR);
  add('_growth_items_per_second', itemsAnHour, (pace) => pace / HOUR);
  add('_last_kill_timestamp_seconds', killedAt, (minute) => minute * MINUTE);
}

const container = (workload, pod = `${workload}-0`) => ({
  cause: 'container-leak',
  node: 'a',
  namespace: 'shop',
  workload,
  pod,
  container: 'app',
});

t.test('a container alerts when a kill is near', async (t) => {
  const scrapes = new Scrapes(60, 2).add(
    'kubeleak_target_up',
    { node: 'a', component: 'kubelet', path: '/metrics' },
    1,
  );
  const workloads = {
    near: { daysLeft: 6, mibAnHour: 0.4 },
    far: { daysLeft: 8, mibAnHour: 0.4 },
    roomy: { daysLeft: 50, mibAnHour: 50 },
    wobbles: { daysLeft: (minute) => (minute < 10 || minute % 4 ? 6.9 : 9), mibAnHour: 0.4 },
    recedes: { daysLeft: (minute) => (minute < 30 ? 5 : 20), mibAnHour: 0.4 },
    killed: {
      daysLeft: (minute) => (minute < 20 ? 0.01 : minute >= 26 && 40),
      mibAnHour: 0.4,
      killedAt: (minute) => minute >= 24 && 20,
    },
    'killed-long-ago': { daysLeft: 30, mibAnHour: 0.4, killedAt: -8 * 24 * 60 },
    'unlimited-fast': { mibAnHour: 50 },
    'unlimited-slow': { mibAnHour: 0.4 },
    'no-figures': {},
    'far-and-restarted': {
      daysLeft: (minute) => minute < 10 && 30,
      mibAnHour: (minute) => minute < 10 && 10,
    },
    'one-replica': { daysLeft: 30 },
  };
  for (const [workload, figures] of Object.entries(workloads)) find(scrapes, container(workload), figures);
  find(scrapes, container('one-replica', 'other'), { daysLeft: 1 });
  const keys = (...names) => names.map((name) => `ContainerLeak ${name}`);
  const lasting = keys('near', 'wobbles', 'killed', 'unlimited-fast', 'no-figures', 'one-replica');
  await tell(t, scrapes, { notified: [...lasting, ...keys('recedes')], firing: { 60: lasting } });

  const { exporter } = await generated({ alerting: { alerts: { KubeleakContainerLeak: { threshold: 2 } } } });
  await tell(t, scrapes, {
    files: [exporter],
    notified: keys('killed', 'unlimited-fast', 'no-figures', 'one-replica'),
  });
});

t.test('a closer look changes the cause of a finding, but not its alert, and never pages', async (t) => {
  const target = { node: 'a', component: 'process', target: 'shop/cart-0/app' };
  const scrapes = new Scrapes(40, 2).add(
    'kubeleak_target_up',
    { node: 'a', component: 'kubelet', path: '/metrics' },
    1,
  );
  find(scrapes, container('cart'), { open: during(0, 10) });
  find(
    scrapes,
    { ...container('cart'), ...target, cause: 'heap-leak' },
    { open: during(10), daysLeft: (minute) => minute >= 10 && 0.1 },
  );
  await tell(t, scrapes, { notified: ['ContainerLeak cart'], firing: { 40: ['ContainerLeak cart'] } });
});

t.test('while kubeleak is away, an urgent finding holds and a slow one stays quiet', async (t) => {
  const scrapes = new Scrapes(24, 2).add(
    'kubeleak_target_up',
    { node: 'a', component: 'kubelet', path: '/metrics' },
    during(0, 12),
  );
  for (const [workload, days] of Object.entries({ near: 1, far: 30 }))
    find(scrapes, container(workload), { open: during(0, 12), daysLeft: (minute) => minute < 12 && days });
  await tell(t, scrapes, { notified: ['ContainerLeak near'], firing: { 24: ['ContainerLeak near'] } });
});

t.test(
  "a process alerts at 0.1's documented rates on a node of any size, and when slower only near the end",
  async (t) => {
    const scrapes = new Scrapes(20, 2);
    const notified = [];
    const leak = (cause, node, figures, alert) => {
      const subject = { node, component: 'kubelet' };
      scrapes.add('kubeleak_target_up', { ...subject, path: '/metrics' }, 1);
      find(scrapes, { cause, ...subject }, figures);
      if (alert) notified.push(`${alert} ${node}`);
    };
    for (const [cause, alert, unit, documented, slow] of [
      ['stream-leak', 'StreamLeak', 'itemsAnHour', 60, 2],
      ['series-leak', 'SeriesLeak', 'itemsAnHour', 100, 150 / 24],
      ['connection-leak', 'ConnectionLeak', 'itemsAnHour', 50, 4],
      ['goroutine-leak', 'GoroutineLeak', 'itemsAnHour', 100, 300 / 24],
      ['churn-leak', 'ChurnLeak', 'mibAnHour', 60, 1],
      ['heap-leak', 'HeapLeak', 'mibAnHour', 10, 1],
      ['unexplained-growth', 'UnexplainedGrowth', 'mibAnHour', 10, 1],
      ['runtime-leak', 'RuntimeLeak', 'mibAnHour', 20, 1],
      ['node-leak', 'NodeLeak', 'mibAnHour', 50, 5],
    ]) {
      // An estimate may be a third too low.
      leak(cause, `${cause}-fast`, { [unit]: documented * 0.75, daysLeft: 4000 }, alert);
      leak(cause, `${cause}-slow`, { [unit]: slow * 1.5, daysLeft: 30 });
    }
    leak('heap-leak', 'nearly-full', { mibAnHour: 1, daysLeft: 5 }, 'HeapLeak');
    leak('goroutine-leak', 'no-forecast', { itemsAnHour: 100 }, 'GoroutineLeak');
    leak(
      'runtime-leak',
      'wobbles',
      { mibAnHour: (minute) => (minute < 10 || minute % 4 ? 5.1 : 4) },
      'RuntimeLeak',
    );
    leak('series-leak', 'huge', { itemsAnHour: 1, urgent: 1 }, 'SeriesLeak');
    leak('unexplained-growth', 'threads', { mibAnHour: 1, urgent: 1 }, 'UnexplainedGrowth');
    // Too slow to start an alert, but not to end one: a step that is late must not start it.
    leak('heap-leak', 'borderline', { mibAnHour: 4, daysLeft: 10 });
    for (const backwards of [false, true])
      await tell(t, scrapes, { backwards, notified, firing: { 20: notified } });
  },
);

t.test('named targets alert one by one, with no node, and never page', async (t) => {
  const scrapes = new Scrapes(20, 2);
  for (const target of ['cart', 'search', 'mail']) {
    const subject = { component: 'process', target };
    scrapes.add('kubeleak_target_up', { ...subject, path: '/metrics' }, 1);
    find(scrapes, { cause: 'heap-leak', ...subject }, { daysLeft: 0.1 });
  }
  scrapes.add('kubeleak_target_up', { component: 'process', target: 'mistyped', path: '/metrics' }, 0);
  find(scrapes, { cause: 'goroutine-leak', component: 'etcd', target: 'db 1&2' }, {});
  scrapes.add('kubeleak_target_up', { component: 'etcd', target: 'db 1&2', path: '/metrics' }, 1);
  await tell(t, scrapes, {
    notified: ['HeapLeak cart', 'HeapLeak search', 'HeapLeak mail', 'Blind mistyped', 'GoroutineLeak db 1&2'],
    says: [
      [
        10,
        'GoroutineLeak',
        { component: 'etcd', target: 'db 1&2' },
        'The etcd db 1&2 starts goroutines or threads that never end.',
      ],
    ],
  });
});
