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
  resource: { name: 'leaks', namespace: 'monitoring', labels: { release: 'no' } },
  alerts: {
    KubeleakStatsHang: {
      for: '0s',
      severity: 'warning',
      labels: { team: text },
      annotations: { summary: text, runbook_url: text },
    },
    KubeleakMemoryRunningOut: { enabled: false },
    KubeleakMemoryGrowthDay: { threshold: 123_456_789, enabled: true },
    KubeleakStatsSlow: { threshold: 0.25, for: '1h30m' },
    KubeleakHeapLeakSuspected: { threshold: 12.5, labels: { on: 'yes' } },
    KubeleakStreamLeakSuspected: { enabled: false },
  },
};

for (const [tuning, alerting] of Object.entries({ default: {}, tuned: TUNED })) {
  const folder = scratchFolder();
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify({ alerting }));
  t.match(await runKubeleak(['generate', '--config', 'config.yaml', '--out', '.'], { cwd: folder }), {
    status: 0,
  });

  for (const rulesOnly of [false, true]) {
    t.test(`the chart renders what generate writes: ${tuning}, rulesOnly ${rulesOnly}`, async (t) => {
      const values = {
        rulesOnly,
        config: { alerting },
        image: { repository: 'example.invalid/kubeleak' },
        kubeletTLS: { mode: 'verify' },
        prometheusRule: { enabled: true, labels: { team: 'nodes' } },
        dashboards: { enabled: true },
      };
      const rendered = await output(
        'helm',
        ['template', 'kubeleak', join(ROOT, 'deploy/kubeleak'), '-f', '-'],
        { input: JSON.stringify(values) },
      );
      const objects = parseAllDocuments(rendered, { version: '1.1' }).map((document) => document.toJS());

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
