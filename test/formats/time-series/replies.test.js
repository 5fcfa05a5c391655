import t from '#tap';
import { MiB, START } from '../../support/memory-logs.js';
import { readAny } from '../../support/read-any.js';

const read = (json) => readAny(JSON.stringify(json));
const series = (metric, value) => ({
  metric,
  values: [START, START + 60].map((time) => [time, String(value)]),
});
const reply = (result, rest) => ({ status: 'success', data: { resultType: 'matrix', result }, ...rest });
const RSS = series({ __name__: 'container_memory_rss', pod: 'cart-0', container: 'api' }, 200 * MiB);

const frame = (unit, value) => ({
  schema: { fields: [{ type: 'time' }, { name: 'Value', type: 'number', config: { unit } }] },
  data: {
    values: [
      [1000 * START, 1000 * START + 60_000],
      [value, value],
    ],
  },
});

t.test('a reply that says it is not whole counts as unread', async (t) => {
  const unread = async (json) => (await read(json)).warnings.length;
  t.equal(await unread(reply([RSS], { warnings: ['store-1: context deadline exceeded'] })), 1);
  t.equal(await unread(reply([RSS], { isPartial: true })), 1);
  t.equal(await unread(reply([RSS], { warnings: ['PromQL info: metric might not be a counter'] })), 0);
  t.equal(await unread({ results: { A: { error: 'timed out' }, B: { frames: [frame('bytes', 2e8)] } } }), 1);
  const result = { Timestamps: [START, START + 60], Values: [2e8, 2e8] };
  t.equal(await unread({ MetricDataResults: [{ ...result, StatusCode: 'PartialData' }] }), 1);
  t.equal(await unread(reply([{ ...RSS, values: [...RSS.values, ['soon', '1']] }])), 1);
  await t.rejects(read({ results: { A: { error: 'timed out' } } }), /A query in it failed/);
});

t.test("a panel's unit is that of its numbers", async (t) => {
  for (const [unit, bytes] of [
    ['kbytes', 1024],
    ['mbytes', MiB],
    ['decmbytes', 1e6],
  ])
    t.equal((await read([frame(unit, 300)])).result.series[0].values[0], 300 * bytes, unit);
  await t.rejects(read([frame('Bps', 2e8)]), /none seems to be memory/);
});

t.test('a limit goes to its own container, if it is of memory', async (t) => {
  const limit = (pod, resource, value) =>
    series({ __name__: 'kube_pod_container_resource_limits', pod, container: 'api', resource }, value);
  const limitWith = async (...limits) => (await read(reply([RSS, ...limits]))).result.series[0].limitBytes;
  t.equal(await limitWith(limit('cart-0', 'cpu', 2), limit('cart-0', 'memory', 512 * MiB)), 512 * MiB);
  t.equal(await limitWith(limit('web-0', 'memory', 512 * MiB)), undefined);
});

t.test('colours and no-break spaces change nothing in JSON or in what promtool prints', async (t) => {
  const printed = `container_memory_rss{pod="cart-0"} =>\n${200 * MiB} @[${START}]\n${201 * MiB} @[${START + 60}]\n`;
  for (const clean of [JSON.stringify(reply([RSS]), undefined, 2), printed]) {
    const pasted = clean.replace(/.+/g, '\x1b[1;39m$&\x1b[0m').replaceAll(' ', '\u00a0');
    t.strictSame(await readAny(pasted), await readAny(clean));
  }
});
