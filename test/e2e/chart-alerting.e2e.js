import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { parse, parseAllDocuments } from 'yaml';
import { output, ROOT, runKubeleak, scratchFolder } from '../support/programs.js';

const text = '{{ .Values }} "quoted" \\ <&>\n- no: #{{{';
const TUNED = {
  clusterLabel: 'site',
  interval: '30s',
  manyNodes: 100_000,
  runbookUrl: 'https://wiki.example/{{x}}/{alert}.md?a=1&b={alert}',
  selectors: {
    kubeleak: 'job="kubeleak", team=~"a\\\\.b|\\"<c>"',
    kubelet: '',
    cadvisor: 'job="cadvisor"',
    kubeStateMetrics: '',
  },
  jobs: { etcd: '', 'argo.cd': 'job=~"argo\\\\.cd|<\\"x>"' },
  annotationTemplates: { link: 'https://grafana.example/?a={{ $labels.node }}&b=1', note: '{{ $value }}' },
  resource: { name: 'leaks', namespace: 'monitoring', labels: { release: 'no' } },
  alerts: {
    KubeleakStatsHang: {
      for: '0s',
      severity: 'warning',
      labels: { team: text },
      annotations: { summary: text, runbook_url: text, note: text },
      annotationTemplates: { link: '{{ $labels.cause | urlquery }}' },
    },
    KubeleakMemoryRunningOut: { enabled: false },
    KubeleakMemoryGrowthDay: { threshold: 123_456_789, enabled: true },
    KubeleakStatsSlow: { threshold: 0.25, for: '1h30m' },
    KubeleakHeapLeakSuspected: { threshold: 12.5, labels: { on: 'yes' } },
    KubeleakStreamLeakSuspected: { enabled: false },
  },
};

const CONFIGS = {
  default: {},
  tuned: {
    alerting: TUNED,
    ownerLabels: ['team', 'example.com/costCentre'],
    causes: {
      'oom-spike': {
        ignore: [
          {
            namespace: 'ci-*',
            container: '*',
            workload: 'a.b+"(c)[\\]$^|{1}<&>?',
            reason: text,
            until: '2027-01-31',
          },
          { labels: { team: 'data*', 'example.com/costCentre': '4' }, until: '2027-01-31T18:00:00+02:00' },
        ],
      },
      'heap-leak': { ignore: [{ node: 'build-*' }, { component: 'process', target: 'coredns' }] },
    },
  },
  bare: {
    alerting: {
      url: 'https://leaks.example/a/',
      jobs: { apiserver: '', scheduler: '', etcd: '', coredns: '' },
    },
  },
};

async function render(values) {
  const given = { image: { repository: 'example.invalid/kubeleak' }, ...values };
  const rendered = await output('helm', ['template', 'kubeleak', join(ROOT, 'deploy/kubeleak'), '-f', '-'], {
    input: JSON.stringify(given),
  });
  return parseAllDocuments(rendered, { version: '1.1' }).map((document) => document.toJS());
}

t.test(
  'an ingress sets the links of the alerts, and owner labels grant the right to read namespaces',
  async (t) => {
    const ingress = {
      enabled: true,
      hosts: ['leaks.example'],
      path: '/east/',
      tls: [{ hosts: ['leaks.example'] }],
    };
    const objects = await render({
      ingress,
      prometheusRule: { enabled: true },
      config: { ownerLabels: ['team'] },
    });
    const kind = (name) => objects.find((object) => object?.kind === name);
    const { annotations } = kind('PrometheusRule')
      .spec.groups.flatMap(({ rules }) => rules)
      .find(({ alert }) => alert === 'KubeleakHeapLeak');
    t.match(annotations.runbook_url, /^https:\/\/leaks.example\/east\/runbooks\/KubeleakHeapLeak\?cause=/);
    t.match(annotations.finding_url, /^https:\/\/leaks.example\/east\/finding\?/);
    t.ok(kind('ClusterRole').rules.some(({ resources }) => resources?.includes('namespaces')));
  },
);

for (const [tuning, config] of Object.entries(CONFIGS)) {
  const folder = scratchFolder();
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
  t.match(await runKubeleak(['generate', '--config', 'config.yaml', '--out', '.'], { cwd: folder }), {
    status: 0,
  });

  for (const rulesOnly of [false, true]) {
    t.test(`the chart renders what generate writes: ${tuning}, rulesOnly ${rulesOnly}`, async (t) => {
      const objects = await render({
        rulesOnly,
        config,
        prometheusRule: { enabled: true, labels: { team: 'nodes' } },
        dashboards: { enabled: true },
      });
      await output('promtool', [
        'check',
        'rules',
        '--lint-fatal',
        join(folder, `rules/kubeleak${rulesOnly ? '-rules-only' : ''}.rules.yaml`),
      ]);

      const expected = parse(read(`rules/kubeleak${rulesOnly ? '-rules-only' : ''}.prometheusrule.yaml`));
      const rules = objects.filter((object) => object?.kind === 'PrometheusRule');
      t.strictSame(
        rules.map(({ spec }) => spec),
        [expected.spec],
      );
      t.has(rules[0].metadata, {
        ...expected.metadata,
        labels: { ...expected.metadata.labels, team: 'nodes' },
      });

      const files = objects
        .flatMap((object) => Object.entries(object?.data ?? {}))
        .filter(([name]) => name.endsWith('.json'));
      const names = readdirSync(join(folder, 'dashboards')).filter(
        (name) => name.includes('rules-only') === rulesOnly,
      );
      t.strictSame(
        Object.fromEntries(files.map(([name, json]) => [name, JSON.parse(json)])),
        Object.fromEntries(names.map((name) => [name, JSON.parse(read('dashboards', name))])),
      );
    });
  }
}
