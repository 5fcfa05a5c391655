import t from '#tap';
import { shardOf } from '#src/sources/kubernetes/shard.js';
import { openStaticTargets } from '#src/sources/kubernetes/static-targets.js';
import { killedStatus, nodeObject, podObject, startApiServer } from '../../support/api-server.js';
import { runFeed, settingsWith, until } from '../../support/feed.js';
import { hang, METRICS_PAGE, startKubelet } from '../../support/kubelet.js';

const names = (count) => Array.from({ length: count }, (_, i) => `worker-${i}`);

t.test('shards are even, and a new one takes nodes only for itself', async (t) => {
  const counts = [0, 0, 0];
  for (const name of names(3000)) counts[shardOf(name, 3)]++;
  t.ok(
    counts.every((count) => Math.abs(count - 1000) < 100),
    String(counts),
  );
  t.ok(names(3000).every((name) => [3, shardOf(name, 3)].includes(shardOf(name, 4))));
});

t.test('static targets are shared out, with the control plane on the first shard', async (t) => {
  const kubelets = names(20).map((name) => ({ name, url: 'http://127.0.0.1:1' }));
  const controlPlane = kubelets.find(({ name }) => shardOf(name, 3) === 2);
  const shares = await Promise.all(
    [0, 1, 2].map(
      async (shard) =>
        (
          await openStaticTargets(
            settingsWith({ kubelets, controllerManagers: [controlPlane], shard, totalShards: 3 }),
            () => 0,
          )
        ).targets,
    ),
  );
  t.equal(new Set(shares.flat().map(({ node, component }) => node + component)).size, 21);
  t.equal(shares.flat().length, 21);
  t.equal(shares[0].filter(({ node }) => node === controlPlane.name).length, 2);
});

t.test('three shards together report what one process does', async (t) => {
  const api = await startApiServer(t);
  const tls = api.ca.server();
  const leak = Array.from({ length: 60_000 }, (_, i) => `reflector_lists_total{name="secret-${i}"} 1\n`).join(
    '',
  );
  const faults = { 'worker-1': { '/stats/summary': hang }, 'worker-4': { '/metrics': METRICS_PAGE + leak } };
  const kubelets = {};
  const controlPlane = names(9).findLast((name) => shardOf(name, 3) !== 0);
  for (const name of names(9)) {
    kubelets[name] = await startKubelet(t, {
      tls,
      routes: { '/stats/summary': '{"node": {}, "pods": []}', ...faults[name] },
    });
    const labels = name === controlPlane ? { 'node-role.kubernetes.io/control-plane': '' } : {};
    api.put(
      nodeObject(name, { port: kubelets[name].port, labels }),
      podObject(`app-${name}`, name),
      podObject(`job-${name}`, name),
    );
  }

  async function runShard(shard, totalShards) {
    const cluster = { kubeconfig: api.kubeconfig, access: 'direct' };
    const run = await runFeed(t, kubelets, { kubelets: [], cluster, shard, totalShards, interval: 60 });
    await until('the lists', () => run.monitor.sources().length === (shard === 0 ? 3 : 2));
    return run;
  }
  const runs = [await runShard(0, 1), await runShard(0, 3), await runShard(1, 3), await runShard(2, 3)];
  for (const name of names(9)) {
    api.remove(podObject(`job-${name}`, name));
    api.put(podObject(`app-${name}`, name, { status: killedStatus(runs[0].clock.now()) }));
  }
  const kills = () =>
    runs.flatMap(({ snapshots }) => snapshots.filter(({ type, pod }) => pod && type === 'MODIFIED'));
  await until('the kills', () => kills().length === 18);
  for (const run of runs) await run.pass(130);

  const [whole, ...shards] = runs;
  const verdicts = (...some) =>
    some
      .flatMap((run) => [...run.report().findings, ...run.report().unknown])
      .map(({ cause, subject, reason = 'detected' }) => `${cause} ${reason} ${JSON.stringify(subject)}`)
      .sort();
  t.same(verdicts(...shards), verdicts(whole));
  t.same(
    new Set(whole.report().findings.map(({ cause }) => cause)),
    new Set(['stats-hang', 'series-leak', 'oom-spike']),
  );
  t.ok(shards.every(({ monitor }) => monitor.targetIds().length > 0));
  t.ok(shards[0].monitor.targetIds().some(({ node }) => node === controlPlane));
  t.equal(shards[0].monitor.state.cluster.churn.deleted, 9, 'the first shard sees all churn');
});
