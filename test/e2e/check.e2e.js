// These take real time: a hang needs over a minute to be told from a slow answer.
import t from '#tap';
import { saveFiles } from '../support/check.js';
import { hang, startKubelet } from '../support/kubelet.js';
import { runKubeleak } from '../support/programs.js';

t.jobs = 4;
t.setTimeout(200_000);

async function checkWithDefaults(t, routes) {
  t.setTimeout(200_000);
  const kubelet = await startKubelet(t, { routes });
  const { status, stdout } = await runKubeleak(['check', kubelet.url, '--output', 'json'], {
    timeout: 180_000,
  });
  return { kubelet, status, causes: JSON.parse(stdout).findings.map(({ cause }) => cause) };
}

t.test('with no flags, check waits out a stuck request and names the hang', async (t) => {
  const { kubelet, status, causes } = await checkWithDefaults(t, {
    '/metrics': hang,
    '/stats/summary': hang,
  });
  t.strictSame([status, causes], [1, ['stats-hang']]);
  t.ok(kubelet.count('/stats/summary') <= 2, 'without feeding it');
});

t.test('it waits for as long as the config asks of that node', async (t) => {
  t.setTimeout(200_000);
  const kubelet = await startKubelet(t, { routes: { '/stats/summary': hang } });
  const overrides = [{ match: { node: 'slow' }, thresholds: { minDuration: '40s' } }];
  const causes = { 'stats-hang': { thresholds: { minDuration: '1s' }, overrides } };
  const [config] = saveFiles({ config: JSON.stringify({ timeout: '2s', causes }) }).paths;
  const { status, stdout } = await runKubeleak(
    ['check', '--kubelet', `slow=${kubelet.url}`, '--config', config, '--output', 'json'],
    { timeout: 180_000 },
  );
  t.strictSame([status, JSON.parse(stdout).findings.map(({ cause }) => cause)], [1, ['stats-hang']]);
});

t.test('a kubelet that answers nothing is no hang', async (t) => {
  const silence = {
    '/metrics': hang,
    '/stats/summary': hang,
    '/metrics/probes': hang,
    '/metrics/cadvisor': hang,
  };
  t.match(await checkWithDefaults(t, silence), { status: 3, causes: { length: 0 } });
});

t.test('a healthy one is polled a few times and let go', async (t) => {
  const { kubelet, status } = await checkWithDefaults(t, {});
  t.equal(status, 0);
  // One request finds out what is at the address.
  const polls = kubelet.count('/metrics') - 1;
  t.ok([3, 4].includes(polls), `${polls} polls`);
});
