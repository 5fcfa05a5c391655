import t from '#tap';
import { parse } from 'yaml';
import { reportToJson } from '#src/report/json.js';
import { censusOf, leakedFamilies, ordinaryFamilies } from '#src/simulate/page-families.js';
import { causesOf, DAY, HOUR, KiB, near, nodeStory, START, story } from '../support/story.js';
import { commandsOf, watchProcess } from '../support/named-target.js';
import { only } from '../support/only.js';

const relabelRules = (finding) =>
  parse(reportToJson({ time: START, findings: [finding], unknown: [] }).findings[0].relabelRule);

function afterOnePage(families, more = {}) {
  const { monitor } = story({});
  const page = { ...censusOf(families), vitals: {}, ...more.page };
  monitor.ingest({
    kind: 'poll',
    node: 'n',
    component: 'kubelet',
    path: '/metrics',
    time: START,
    seconds: 1,
    status: 200,
    ...more,
    page,
  });
  return monitor.report().findings;
}

t.test('the reflector leak is one finding with its families, label, cost and known bug', async (t) => {
  const node = nodeStory({ version: 'v1.12.5', faults: [{ cause: 'series-leak', at: 0, perHour: 60 * 24 }] });
  t.same(causesOf(node.until(2 * HOUR)), ['series-leak']);
  const findings = node.until(14 * HOUR);
  t.same(causesOf(findings), ['series-leak'], 'its memory is not also a heap leak');
  const [{ facts, culprit, knownBug }] = findings;
  t.equal(culprit, 'reflector_*');
  t.match(facts, { families: { length: 8 }, label: 'name', examples: [/^object_/] });
  near(t, facts.seriesPerHour, 1440, 0.05, 'growth');
  near(t, facts.bytesPerSeries, 12 * KiB, 0.5, 'memory per series');
  t.match(knownBug, { issue: 'kubernetes/kubernetes#73587', fixedIn: '1.12.7' });
  const dropped = new RegExp(`^(?:${relabelRules(findings[0])[0].regex})$`);
  t.same(
    ['reflector_items_per_list_sum', 'reflector_lists_total', 'go_goroutines'].map((name) =>
      dropped.test(name),
    ),
    [true, true, false],
  );
});

t.test('a slow leak under any name is found in a day', async (t) => {
  const findings = nodeStory(
    { faults: [{ cause: 'series-leak', at: 0, perHour: 100, name: 'csi_calls' }] },
    { interval: 300 },
  ).until(DAY);
  const { families, label } = only(t, findings, 'series-leak').facts;
  t.strictSame([families, label], [['csi_calls'], 'id']);
});

/** Plays pages whose families have the sizes that `sizes` gives for each day, and gives every finding. */
function afterDays(days, sizes) {
  const { monitor } = story({});
  for (let time = 0; time <= days * DAY; time += HOUR / 4) {
    const families = Object.entries(sizes(time / DAY)).map(([name, size]) => ({
      name,
      type: 'gauge',
      series: Math.round(size),
      labels: [],
    }));
    const series = families.reduce((sum, family) => sum + family.series, 0);
    const page = { series, families, vitals: { startTime: START - DAY } };
    monitor.ingest({
      kind: 'sample',
      node: 'n',
      component: 'kubelet',
      path: '/metrics',
      time: START + time,
      page,
    });
  }
  return monitor.report().findings;
}

t.test('a slow leak is found in its family while the rest of the page comes and goes', async (t) => {
  const rest = (day) => [1500, 900, 1700, 1000, 800, 1600, 700][Math.floor(day / 1.3) % 7];
  const finding = only(
    t,
    afterDays(7, (day) => ({ volumes: rest(day), calls: 20 + 150 * day })),
    'series-leak',
  );
  t.match(finding, { culprit: 'calls', until: undefined, facts: { path: '/metrics' } });
  near(t, finding.facts.seriesPerHour, 150 / 24, 0.1, 'growth');

  t.same(
    afterDays(7, (day) => ({ volumes: rest(day), calls: 20 })),
    [],
    'the rest alone',
  );
  t.same(
    afterDays(7, (day) => ({ volumes: 20 * rest(day), calls: 20 + 150 * day })),
    [],
    'a small part of a large page',
  );
  t.same(causesOf(afterDays(12, (day) => ({ volumes: rest(day), calls: 20 + 150 * Math.min(day, 6) }))), [
    'series-leak (ended)',
  ]);
  t.same(
    causesOf(afterDays(7, (day) => ({ volumes: rest(day), ...(day < 6 && { calls: 20 + 150 * day }) }))),
    ['series-leak (ended)'],
    'the family is gone',
  );
});

t.test('one page is enough when it is as bad as the incident', async (t) => {
  t.has(only(t, afterOnePage(leakedFamilies(205_992)), 'series-leak').facts, {
    series: 205_992,
    labelValues: 8583,
  });
  t.same(afterOnePage(leakedFamilies(20_000)), []);
  t.same(
    afterOnePage(
      ordinaryFamilies(1500).map((family, index) => ({ ...family, label: `l${index}`, values: 80 })),
    ),
    [],
    'many modest families',
  );
  const cutShort = { failure: 'too-large', page: { truncated: true } };
  t.equal(only(t, afterOnePage(leakedFamilies(900_000), cutShort), 'series-leak').facts.lowerBound, true);
});

t.test('a large page at the threshold does not come and go with a pod', async (t) => {
  const big = censusOf(leakedFamilies(53_700, 'big'));
  const change = (snapshot, time) =>
    snapshot.path === '/metrics'
      ? { ...snapshot, page: { ...big, vitals: { runningPods: 30 + (Math.floor(time / 600) % 2) } } }
      : snapshot;
  t.same(causesOf(nodeStory({}, { change }).until(10 * HOUR)), ['series-leak']);
});

t.test('a hostile family name stays text in the relabel rule', async (t) => {
  const name = 'a"b\n- action: keep|.*';
  const [rule, ...others] = relabelRules(afterOnePage(leakedFamilies(200_000, name))[0]);
  t.same(others, []);
  t.same(
    [name, 'go_goroutines'].map((family) => new RegExp(`^(?:${rule.regex})$`).test(family)),
    [true, false],
  );
});

t.test('a separate heap leak is not hidden by a cheap series leak', async (t) => {
  const faults = [
    { cause: 'series-leak', at: 0, perHour: 100 },
    { cause: 'heap-leak', at: 0, perHour: 40 * 1024 * KiB },
  ];
  t.same(causesOf(nodeStory({ faults }).until(14 * HOUR)).sort(), ['heap-leak', 'series-leak']);
});

t.test("k3s has its API server's series, and its own commands", async (t) => {
  const lines = (count, name) => Array.from({ length: count }, (_, index) => `${name(index)} 1\n`).join('');
  const requests = lines(
    75_000,
    (n) => `apiserver_request_duration_seconds_bucket{resource="r${n % 150}",le="${Math.floor(n / 150)}"}`,
  );
  const k3s = (resources) =>
    watchProcess(() => ({ kubelet_running_pods: 20 }), {
      hours: 0,
      id: { node: 'server-1', component: 'kubelet' },
      more: requests + lines(resources, (n) => `apiserver_storage_objects{resource="r${n}"}`),
    }).findings;
  t.strictSame(k3s(150), []);
  const findings = k3s(5);
  t.strictSame(causesOf(findings), ['series-leak']);
  t.strictSame(findings[0].traits, { runtime: 'go', alsoIs: ['apiserver'], k3s: 'k3s' });
  t.match(commandsOf(findings[0]), /^systemctl restart k3s$/m);
  t.strictSame(
    findings[0].advice.flatMap(({ snippet }) => snippet ?? []),
    [],
    'no rule drops what SLO alerts need',
  );
});
