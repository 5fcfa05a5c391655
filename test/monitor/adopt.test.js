// A new monitor takes in the history of one that watched the same simulated cluster before it.
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { DAY, GiB, HOUR, MiB, MINUTE, START } from '../support/story.js';

const NOW = START + 6 * DAY;
const leaking = (time) => 200 * MiB + (40 * MiB * (time - START)) / DAY;

function page(id, time, { startTime = START, bytes = leaking(time), series = 900 } = {}) {
  const vitals = { residentBytes: bytes, startTime };
  return {
    kind: 'sample',
    time,
    node: '',
    component: 'process',
    ...id,
    path: '/metrics',
    page: { series, families: [], vitals },
  };
}

function summary(time, startTime, rssBytes) {
  const pods = [
    {
      namespace: 'shop',
      name: 'cart-0',
      uid: '',
      containers: [{ name: 'app', startTime, rssBytes, limitBytes: GiB }],
    },
  ];
  return {
    kind: 'sample',
    time,
    node: 'a',
    component: 'kubelet',
    path: '/stats/summary',
    summary: { system: [], pods },
  };
}

/** `before` and `after` give the samples of an instant. */
function adopting(before, after) {
  const [past, live] = [createMonitor(defaultSettings()), createMonitor(defaultSettings())];
  for (let time = START; time <= NOW; time += HOUR) before(time).forEach(past.ingest);
  for (const time of [NOW + 30, NOW + MINUTE]) after(time).forEach(live.ingest);
  Array.from(live.adopt(past.state.cluster));
  const found = live
    .report()
    .findings.map(({ cause, subject }) => `${cause} ${subject.target ?? subject.pod}`);
  return { live, found };
}

t.test('a process is known again by its start and size, unless that fits two', async (t) => {
  const stored =
    (...names) =>
    (time) =>
      names.map((name) => page({ target: `shop/${name}` }, time));
  const polled = (fields) => (time) => [page({ target: 'cart' }, time, fields)];
  t.strictSame(adopting(stored('cart-0'), polled()).found, ['unexplained-growth cart']);
  for (const [why, before, after] of [
    ['two started together', stored('cart-0', 'cart-1'), polled()],
    ['another start', stored('cart-0'), polled({ startTime: START + HOUR })],
    ['another size', stored('cart-0'), polled({ bytes: GiB })],
  ]) {
    const { live, found } = adopting(before, after);
    t.strictSame(
      [found, live.state.cluster.targets.get('target/cart').signals.residentBytes.since],
      [[], NOW + 30],
      why,
    );
  }
});

t.test('a page that Prometheus counted otherwise keeps no false step', async (t) => {
  const since = (series) =>
    adopting(
      (time) => [page({ target: 'cart' }, time, { series })],
      (time) => [page({ target: 'cart' }, time)],
    )
      .live.state.cluster.targets.get('target/cart')
      .pages.get('/metrics').total.since;
  t.strictSame([since(890), since(300), since(0)], [START, NOW + 30, NOW + 30]);
});

t.test('a container takes the past of its own life only', async (t) => {
  const before = (time) => [summary(time, START, leaking(time))];
  t.strictSame(adopting(before, (time) => [summary(time, START + 2, leaking(time))]).found, [
    'container-leak cart-0',
  ]);
  const { live } = adopting(before, (time) => [summary(time, NOW + 10, 200 * MiB)]);
  const { pods, workloads } = live.state.cluster;
  t.equal(pods.get('shop/cart-0').containers[0].life.memory.since, NOW + 30);
  t.strictSame(
    workloads.get('shop/cart/app').runs.map(({ ended }) => ended),
    [NOW],
    'the ended life goes to its workload',
  );
});
