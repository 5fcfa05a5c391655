// Thirty simulated days of the real feed, monitor and server, over real sockets.
import t from '#tap';
import { createRandom } from '#src/simulate/random.js';
import { killedStatus, nodeObject, podObject, startApiServer } from '../support/api-server.js';
import { collect } from '../support/collect.js';
import { runFeed, until } from '../support/feed.js';
import { hang, METRICS_PAGE, startKubelet, status } from '../support/kubelet.js';
import { protobuf } from '../support/profiles.js';
import { startServer } from '../support/status-server.js';
import { DAY, HOUR, MiB } from '../support/story.js';

const INTERVAL = 2 * HOUR;
const ROUNDS_A_DAY = DAY / INTERVAL;
const PODS_A_NODE = 40;

/** A Go program that leaks goroutines under ever new names, and restarts every five days. */
function leakingProgram(now) {
  const life = () => Math.floor(now() / (5 * DAY)) * 5 * DAY;
  const goroutines = () => 100 + Math.floor((300 * (now() - life())) / HOUR);
  const profile = (type, each) => (_, response) =>
    response.end(protobuf([[goroutines() * each, `shop.wait${Math.floor(now())}`]], { type }));
  return {
    '/metrics': (_, response) =>
      response.end(METRICS_PAGE.replace('160', goroutines()).replace('1.7e+09', life())),
    '/debug/pprof/goroutine': profile('goroutine', 1),
    '/debug/pprof/heap': profile('inuse_space', 4096),
  };
}

t.test('heap, handles and series stay flat while nodes, pods, faults and profiles come and go', async (t) => {
  const random = createRandom(7);
  const api = await startApiServer(t);
  const slots = [];
  for (let count = 0; count < 3; count++)
    slots.push({ kubelet: await startKubelet(t, { tls: api.ca.server() }), pods: [] });
  const kubelets = {};
  let serial = 0;

  function replaceNode(slot) {
    if (slot.node) api.remove(slot.node);
    delete kubelets[slot.name];
    slot.name = `node-${serial++}`;
    slot.node = nodeObject(slot.name, { port: slot.kubelet.port });
    kubelets[slot.name] = slot.kubelet;
    api.put(slot.node);
  }

  function replacePods(slot, now) {
    api.remove(...slot.pods);
    slot.pods = Array.from({ length: PODS_A_NODE }, (_, index) =>
      podObject(`job-${serial++}`, slot.name, { status: index === 0 ? killedStatus(now) : {} }),
    );
    api.put(...slot.pods);
    const pods = slot.pods.map(({ metadata }) => ({
      podRef: metadata,
      containers: [{ name: 'app', memory: { rssBytes: 40 * MiB } }],
    }));
    slot.kubelet.reset();
    slot.kubelet.routes['/stats/summary'] = JSON.stringify({ node: {}, pods });
  }

  const invented = (_, response) =>
    response.end(METRICS_PAGE + Array.from({ length: 100 }, () => `invented_${serial++} 1\n`).join(''));
  const FAULTS = [
    { '/stats/summary': hang },
    { '/stats/summary': hang, '/metrics': hang },
    { '/metrics': status(500) },
    { '/metrics': invented },
    { '/metrics': '<html></html>' },
    {},
  ];

  slots.forEach(replaceNode);
  const shop = await startKubelet(t, { routes: leakingProgram(() => run.clock.now()) });
  const inventor = await startKubelet(t, { routes: { '/metrics': invented } });
  const changes = {
    targets: Object.entries({ shop, inventor }).map(([name, { url }]) => ({ name, url: `${url}/metrics` })),
    profiles: { enabled: true, kubelets: true },
    interval: INTERVAL,
    kubelets: [],
    auth: { caFile: api.ca.certFile },
    cluster: { kubeconfig: api.kubeconfig, access: 'direct', discover: true },
  };
  const run = await runFeed(t, kubelets, changes);
  const server = await startServer(t, run.monitor);
  const days = [];
  const seen = new Set();
  const { cluster } = run.monitor.state;
  const listed = () => slots.flatMap(({ pods }) => pods.map(({ metadata }) => metadata));
  const knowsEveryPod = () =>
    cluster.livePods.size === listed().length && listed().every(({ uid }) => cluster.livePods.has(uid));
  // A broken watch takes real time to mend, in which hours pass here and no deletion is heard of.
  const catchUp = () => run.passUntil('the watch to catch up', knowsEveryPod, 0.01);

  /** Skips the idle time, lets the polls that fall due be answered, and then lets the rest time out. */
  async function poll() {
    run.clock.pause(INTERVAL - 11.01);
    await run.pass(0.01);
    await until('the targets to answer', () =>
      changes.targets.every(({ name }) => run.feed.pendingSeconds({ target: name }, '/metrics') === 0),
    );
    await run.pass(11, 11);
  }

  for (let round = 1; round <= 30 * ROUNDS_A_DAY; round++) {
    const slot = slots[round % slots.length];
    if (round % 19 === 0) replaceNode(slot);
    replacePods(slot, run.clock.now());
    Object.assign(slot.kubelet.routes, random.pick(FAULTS));
    if (round % 7 === 0) slot.kubelet.dropConnections();
    if (round % 31 === 0) api.dropConnections();
    await poll();
    for (const { cause, functions } of run.report().findings) seen.add(cause).add(functions && 'functions');
    if (round > 22 * ROUNDS_A_DAY && run.snapshots.some(({ profile }) => profile)) seen.add('late profiles');
    for (const { failure } of run.snapshots) seen.add(failure);
    // What the stand-ins and the harness keep for other tests is not kubeleak's.
    for (const list of [
      run.snapshots,
      run.log.lines,
      api.requests,
      shop.requests,
      inventor.requests,
      ...slots.map(({ kubelet }) => kubelet.requests),
    ])
      list.length = 0;
    api.compact();
    if (round % ROUNDS_A_DAY > 0) continue;
    await catchUp();
    const series = (await server.text('/metrics')).match(/^kubeleak_/gm).length;
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    days.push({
      series,
      heapMiB: (heapUsed + arrayBuffers) / MiB,
      handles: process.getActiveResourcesInfo().length + run.clock.pendingTimers(),
      pods: cluster.pods.size,
    });
  }

  t.same(
    [
      'stats-hang',
      'oom-spike',
      'goroutine-leak',
      'functions',
      'late profiles',
      'timeout',
      'http-error',
      'bad-response',
    ].filter((what) => !seen.has(what)),
    [],
    'the faults were felt',
  );
  t.equal(days.length, 30);
  const most = (figure, from, to) => Math.max(...days.slice(from, to).map((day) => day[figure]));
  // The pods that a kubelet named last are held while it is silent, beside those that the API server lists.
  const slacks = { heapMiB: 2, handles: 8, series: 60, pods: slots.length * PODS_A_NODE };
  for (const [figure, slack] of Object.entries(slacks)) {
    const [early, late] = [most(figure, 4, 12), most(figure, 22, 30)];
    t.ok(
      late <= early + slack,
      `${figure}: at most ${early.toFixed(1)} in days 5 to 12, and ${late.toFixed(1)} in days 23 to 30`,
    );
  }

  for (const slot of slots) {
    replacePods(slot, run.clock.now());
    slot.kubelet.dropConnections();
  }
  await catchUp();
  for (let round = 0; round < 4; round++) await poll();
  t.strictSame(
    [...cluster.pods.values()].map(({ name }) => name).sort(),
    listed()
      .map(({ name }) => name)
      .sort(),
    'once every kubelet answers again, no pod that has gone is held',
  );
});
