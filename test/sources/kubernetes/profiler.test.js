import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { Client } from '#src/http/client.js';
import { fileCredentials } from '#src/http/credentials.js';
import { HOUR, MiB } from '#src/model/units.js';
import { Profiler } from '#src/sources/kubernetes/profiler.js';
import { recordingLog, settingsWith, until } from '../../support/feed.js';
import { manualClock } from '../../support/manual-clock.js';
import { protobuf } from '../../support/profiles.js';

const answer = ({ url }, response) =>
  response.end(
    gzipSync(protobuf([[5, 'a.b']], { type: url.endsWith('heap') ? 'inuse_space' : 'goroutine' })),
  );

/** Each of `ids` is always wanted, and is served under its name. */
async function setUp(t, ids, respond = answer, profiles = {}) {
  const [asked, snapshots, clock, log] = [[], [], manualClock(), recordingLog()];
  const server = createServer((request, response) => (asked.push(request.url), respond(request, response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const settings = settingsWith({ profiles: { enabled: true, ...profiles } });
  const client = new Client(fileCredentials(settings.auth, () => 0));
  const base = `http://127.0.0.1:${server.address().port}`;
  const profiler = new Profiler(settings, {
    clock,
    log,
    wanted: () => ids.map((id) => ({ ...id, reason: 'finding' })),
    find: (id) => ({
      ...id,
      client,
      url: id.target ? `${base}/${id.target}/metrics?x=1` : `${base}/${id.node}`,
    }),
    onSnapshot: (snapshot) => snapshots.push(snapshot),
  });
  t.teardown(async () => {
    profiler.stop();
    await profiler.finish();
    client.close();
    server.close().closeAllConnections();
  });
  const pass = (seconds) => (clock.advance(seconds), profiler.finish());
  return { asked, snapshots, clock, log, pass };
}

const kubelet = (node) => ({ node, component: 'kubelet' });
const CART = { node: '', component: 'process', target: 'cart' };
const both = (name) => [`/${name}/debug/pprof/heap`, `/${name}/debug/pprof/goroutine`];

t.test('only the two plain profiles are asked for, and not again within ten polls', async (t) => {
  const { asked, snapshots, pass } = await setUp(t, [kubelet('a'), CART]);
  await pass(0);
  t.strictSame(asked, [...both('a'), ...both('cart')]);
  t.strictSame(snapshots.map(({ profile, file }) => [profile.kind, file[0]]).slice(0, 2), [
    ['heap', 0x1f],
    ['goroutine', 0x1f],
  ]);
  await pass(299);
  t.equal(asked.length, 4);
  await pass(2);
  t.equal(asked.length, 8);
});

t.test('kubelets have a switch of their own', async (t) => {
  const { asked, pass } = await setUp(t, [kubelet('a'), CART], answer, { kubelets: false });
  await pass(0);
  t.strictSame(asked, both('cart'));
});

t.test('one capture runs at a time, and one that hangs is given up', async (t) => {
  const { asked, snapshots, clock, pass } = await setUp(
    t,
    [kubelet('a'), kubelet('b')],
    (request, response) => (request.url.startsWith('/b') ? answer(request, response) : undefined),
  );
  clock.advance(5);
  await until('the first request', () => asked.length > 0);
  clock.advance(25);
  await new Promise((resolve) => setTimeout(resolve, 50));
  t.equal(asked.length, 1);
  await pass(6);
  t.strictSame(asked, [both('a')[0], ...both('b')]);
  t.match(snapshots[0].refusal, /No whole answer came in 30 seconds/);
});

t.test('a refusal is said once, with the fix, and the target is left alone for hours', async (t) => {
  const cases = [
    [(_, response) => response.writeHead(403).end(), /403.*nodes\/proxy/],
    [(_, response) => response.writeHead(405).end(), /enableProfilingHandler/],
    [(_, response) => response.end('up 1\n'), /no whole heap profile/],
    [(_, response) => response.end(gzipSync(protobuf([[5, 'a.b']])).subarray(0, -9)), /cut short|no whole/],
    [(_, response) => response.end(Buffer.alloc(9 * MiB)), /more than 8 MiB/],
  ];
  for (const [respond, fix] of cases) {
    await t.test(fix.source, async (t) => {
      const { asked, snapshots, log, pass } = await setUp(t, [kubelet('a'), kubelet('b')], respond);
      await pass(0);
      await pass(HOUR);
      t.strictSame([asked.length, log.lines.length], [2, 1]);
      t.match(snapshots[1].refusal, fix);
    });
  }
});
