// From a kubelet, through `kubeleak serve` and a real Prometheus, to a real Alertmanager's webhook.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from '#tap';
import { startAlertmanager } from '../support/alertmanager.js';
import { createAuthority } from '../support/certificates.js';
import { hang, startKubelet, SUMMARY } from '../support/kubelet.js';
import {
  dataPath,
  freePort,
  runKubeleak,
  scratchFolder,
  startKubeleak,
  startPrometheus,
  waitUntil,
} from '../support/programs.js';
import { RULE_FILES } from '../support/promtool.js';

t.jobs = 2;

function save(name, contents) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof contents === 'string' ? contents : JSON.stringify(contents));
  return path;
}

async function serveAndScrape(t, args, config) {
  const address = `127.0.0.1:${await freePort()}`;
  startKubeleak(t, ['serve', '--listen', address, '--interval', '2s', '--timeout', '2s', ...args]);
  const scrape_configs = [
    { job_name: 'kubeleak', honor_labels: true, static_configs: [{ targets: [address] }] },
  ];
  const prometheus = await startPrometheus(t, {
    config: { global: { scrape_interval: '1s' }, scrape_configs, ...config },
  });
  return { prometheus, address };
}

/** Sample lines by family, counted without kubeleak: a line belongs to the last `# TYPE` above it. */
function countFamilies(page) {
  const counts = {};
  let family;
  for (const line of page.split('\n')) {
    if (line.startsWith('# TYPE ')) family = line.split(' ')[2];
    else if (line.trim() && !line.startsWith('#')) counts[family] = (counts[family] ?? 0) + 1;
  }
  return counts;
}

t.test('real dumps over HTTPS become the right family counts in Prometheus', async (t) => {
  const read = (path) => readFileSync(dataPath('public', path));
  const pages = {
    old: read('kubelet-metrics/kubelet-1.10.0-extended.txt').toString(),
    eks: read('kubelet-metrics/kubelet-1.21.2-eks.txt').toString(),
    leader: gunzipSync(read('controller-manager/kcm-1.20.15.txt.gz')).toString(),
  };
  const authority = createAuthority();
  const args = [
    '--ca-file',
    authority.certFile,
    '--token-file',
    save('token', 'secret'),
    '--config',
    save('config.yaml', { metrics: { topFamilies: 'all' } }),
  ];
  for (const [node, page] of Object.entries(pages)) {
    const routes = { '/metrics': page, '/stats/summary': read('stats-summary/minikube-1.35.json') };
    const { url } = await startKubelet(t, { routes, tls: authority.server(), token: 'secret' });
    args.push(node === 'leader' ? '--controller-manager' : '--kubelet', `${node}=${url}`);
  }
  const { prometheus } = await serveAndScrape(t, args, { rule_files: Object.values(RULE_FILES) });
  await waitUntil(
    'every page to be counted',
    async () => (await prometheus.query('kubeleak_series')).length === 3,
  );

  for (const [node, page] of Object.entries(pages)) {
    const rows = await prometheus.query(`kubeleak_family_series{node="${node}"} > 0`);
    t.same(
      Object.fromEntries(rows.map(({ metric, value }) => [metric.family, Number(value[1])])),
      countFamilies(page),
      node,
    );
  }
  const { data } = await (await fetch(`${prometheus.url}/api/v1/rules`)).json();
  t.same(
    new Set(data.groups.map(({ name }) => /^kubeleak(-rules-only)?/.exec(name)[0])),
    new Set(['kubeleak', 'kubeleak-rules-only']),
    'the shipped rules are loaded',
  );
});

t.test('a hang notifies once, with its cause and node, and then resolves', async (t) => {
  const { address: alertmanager, received } = await startAlertmanager(t);
  const [healthy, sick] = [await startKubelet(t), await startKubelet(t)];
  const out = scratchFolder();
  const config = save('config.yaml', {
    alerting: { interval: '1s', alerts: { KubeleakStatsHang: { for: '2s' } } },
  });
  t.match(await runKubeleak(['generate', '--config', config, '--out', out]), { status: 0 });
  const { prometheus, address } = await serveAndScrape(
    t,
    ['--config', config, '--kubelet', `healthy=${healthy.url}`, '--kubelet', `sick=${sick.url}`],
    {
      rule_files: [join(out, 'rules/*.rules.yaml')],
      alerting: {
        alertmanagers: [{ static_configs: [{ targets: [alertmanager] }] }],
      },
    },
  );
  await waitUntil(
    'both kubelets to be read',
    async () => (await prometheus.query('kubeleak_target_up == 1')).length === 4,
  );

  sick.routes['/stats/summary'] = hang;
  await waitUntil('the notification', () => received.length > 0, 150);
  const labels = {
    alertname: 'KubeleakStatsHang',
    cause: 'stats-hang',
    component: 'kubelet',
    node: 'sick',
    severity: 'critical',
  };
  t.same(received[0].labels, labels);
  t.match(
    received[0].annotations.description,
    /^The kubelet on sick .* No answer comes from \/stats\/summary\./,
  );
  const runbook = await fetch(`http://${address}${new URL(received[0].annotations.runbook_url).pathname}`);
  t.match(await runbook.text(), 'systemd will start it again', 'the exporter serves the runbook');
  const { pathname, search } = new URL(received[0].annotations.finding_url);
  const finding = await fetch(`http://${address}${pathname}${search}`);
  t.equal(finding.status, 200);
  t.match(await finding.text(), /stats-hang.*sick/s, 'and the finding');

  sick.reset();
  for (const response of sick.open('/stats/summary')) response.end(SUMMARY);
  await waitUntil('the resolution', () => received.length > 1, 150);
  t.same(
    received.map(({ status, labels }) => [status, labels]),
    [
      ['firing', labels],
      ['resolved', labels],
    ],
  );
  const { data } = await (await fetch(`${prometheus.url}/api/v1/rules`)).json();
  t.same(
    data.groups.flatMap(({ rules }) => rules).filter(({ health }) => health !== 'ok'),
    [],
    'every rule evaluates',
  );
});
