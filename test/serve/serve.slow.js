import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import t from '#tap';
import { causes } from '#src/causes/index.js';
import { readSecret } from '#src/http/credentials.js';
import { serveSimulation } from '#src/simulate/http.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { startKubelet } from '../support/kubelet.js';
import {
  CLI,
  freePort,
  runKubeleak,
  start,
  scratchFolder,
  startKubeleak,
  waitUntil,
} from '../support/programs.js';
import { HOUR } from '../support/story.js';

const now = () => Date.now() / 1000;
const text = async (url) => (await fetch(url)).text();
const findings = async (url) => JSON.parse(await text(`${url}/api/v1/report`)).findings;

async function serve(t, args) {
  const running = startKubeleak(t, ['serve', '--listen', '127.0.0.1:0', ...args]);
  const [, url] = await waitUntil('the address', () => /"url":"(.*?)"/.exec(running.stderr), 60);
  return { running, url };
}

t.test('serve polls, reloads its config, stops cleanly and comes back with what it knew', async (t) => {
  const nodes = [
    { name: 'leaky', faults: [{ cause: 'series-leak', at: 0, perHour: 60_000 }] },
    { name: 'healthy' },
  ];
  const cluster = await serveSimulation(createSimulation({ start: now() - HOUR, nodes }), now);
  t.teardown(cluster.close);
  const dir = scratchFolder();
  const config = join(dir, 'config.yaml');
  const watch = (kubelets) => writeFileSync(config, JSON.stringify({ interval: '1s', kubelets }));
  watch(cluster.kubelets.slice(0, 1));
  const args = ['--config', config, '--state-dir', dir];

  const { running, url } = await serve(t, args);
  const finding = await waitUntil('a finding', async () => (await findings(url))[0], 60);
  t.match(finding, { cause: 'series-leak', subject: { node: 'leaky', component: 'kubelet' }, until: null });
  watch(cluster.kubelets);
  await waitUntil(
    'the new target',
    async () => /^kubeleak_target_up\{node="healthy".*\} 1$/m.test(await text(`${url}/metrics`)),
    60,
  );
  t.equal((await findings(url))[0].since, finding.since);

  writeFileSync(config, JSON.stringify({ kubelets: cluster.kubelets, auth: { caFile: config } }));
  await waitUntil('the refusal', () => /old settings stay/.test(running.stderr), 60);
  const polls = async () =>
    /^kubeleak_request_duration_seconds_count.* (\d+)$/m.exec(await text(`${url}/metrics`))[1];
  const before = await polls();
  await waitUntil('polls under the old settings', async () => (await polls()) !== before, 60);

  running.child.kill('SIGTERM');
  await running.exited;
  t.equal(running.child.exitCode, 0);
  t.equal(running.stdout, '');
  t.match(
    running.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .at(-1),
    { level: 'info', msg: 'Stopped.' },
  );
  t.ok(existsSync(join(dir, 'history.checkpoint')));

  watch(cluster.kubelets);
  cluster.close();
  t.match(await findings((await serve(t, args)).url), [{ cause: 'series-leak', since: finding.since }]);
});

t.test('serve outlives a SIGHUP with no config, and a log that cannot be written', async (t) => {
  const [kubelet, port] = [await startKubelet(t), await freePort()];
  const args = ['serve', '--listen', `127.0.0.1:${port}`, '--kubelet', kubelet.url];
  const running = start(t, 'sh', ['-c', 'exec "$@" 2>/dev/full', 'sh', process.execPath, CLI, ...args]);
  await waitUntil('a poll', () => kubelet.count('/metrics') > 0);
  running.child.kill('SIGHUP');
  t.equal(await text(`http://127.0.0.1:${port}/healthz`), 'ok\n');
  t.match(await running.stop(), { status: 0 });
});

t.test('a token given in place of its file, or to a flag that does not exist, is not printed', async (t) => {
  const { status, stderr } = await runKubeleak(['serve', '--token=hunter']);
  t.strictSame([status, stderr.includes("'--token'"), stderr.includes('hunter')], [2, true, false]);
  const folder = scratchFolder();
  for (const path of [resolve('hunter'), join(folder, 'eyJhbGciOi.J9/abc'), '/Zm9v+bar'])
    await t.rejects(readSecret('token file', path), /^(?!.*(hunter|eyJ|Zm9v)).*not shown/);
  await t.rejects(readSecret('token file', join(folder, 'secrets/token')), /secrets\/token \(ENOENT/);
});

t.test('serve with no target and no cluster says what to do', async (t) => {
  t.match(await runKubeleak(['serve', '--listen', '127.0.0.1:0']), { status: 2, stderr: /--kubelet/ });
});

t.test('the demo says that it is simulated, and shows every cause', async (t) => {
  const running = startKubeleak(t, ['demo', '--listen', '127.0.0.1:0']);
  const [, url] = await waitUntil('the address', () => /Status page +(\S+)\//.exec(running.stdout), 90);
  t.match(running.stdout, /simulated cluster/);
  const pending = /^kubeleak_request_pending_seconds\{node="worker-3".*summary"\} [1-9]/m;
  await waitUntil('a live poll of the hung node', async () => pending.test(await text(`${url}/metrics`)), 60);
  t.same((await findings(url)).map(({ cause }) => cause).sort(), causes.map(({ id }) => id).sort());
  const polls = async () =>
    /^kubeleak_request_duration_seconds_count\{.*control-plane-1.*controller-manager.*/m.exec(
      await text(`${url}/metrics`),
    )[0];
  const before = await polls();
  await waitUntil('a live poll of the controller-manager', async () => (await polls()) !== before);
  const page = await text(`${url}/`);
  t.notMatch(page, 'is also the kubelet');
  t.match(page, 'href="api/v1/profiles/heap-');
});

t.test('a second exporter is refused the history of the first, and gets it after a kill', async (t) => {
  const dir = scratchFolder();
  const argsFor = async (name) => {
    const config = join(dir, `${name}.yaml`);
    writeFileSync(config, JSON.stringify({ kubelets: [{ name, url: (await startKubelet(t)).url }] }));
    return ['--config', config, '--state-dir', dir];
  };
  const first = await serve(t, await argsFor('a'));
  const second = await argsFor('b');
  t.match(await runKubeleak(['serve', '--listen', `127.0.0.1:${await freePort()}`, ...second]), {
    status: 2,
    stderr: /Another kubeleak keeps its history in .* its own --state-dir/,
  });
  await first.running.stop('SIGKILL');
  const { running } = await serve(t, second);
  t.equal((await running.stop()).status, 0);
  t.strictSame(readdirSync(dir).sort(), ['a.yaml', 'b.yaml', 'history.checkpoint']);
});
