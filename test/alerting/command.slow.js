import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { parse } from 'yaml';
import { loadSettings } from '#src/config/load.js';
import { generateFiles } from '#src/alerting/files.js';
import { staleFiles, writeFiles } from '#src/alerting/folder.js';
import { ruleSettings } from '#src/alerting/settings.js';
import { generatedFiles } from '../../scripts/generated.js';
import { ROOT, runKubeleak, scratchFolder } from '../support/programs.js';

async function settingsFrom(alerting) {
  const config = join(scratchFolder(), 'config.yaml');
  writeFileSync(config, JSON.stringify({ alerting }));
  return ruleSettings(await loadSettings({ config }));
}

t.test('the generated files in the repository are up to date', async (t) => {
  const files = await generatedFiles();
  t.same(await staleFiles(ROOT, files), [], 'if not, run `npm run regenerate`');
  const present = ['rules', 'dashboards', 'docs/runbooks'].flatMap((folder) =>
    readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`),
  );
  t.same(
    present.filter((path) => !files.has(path)),
    [],
    'none is left over',
  );
});

t.test('--check passes on what generate wrote, and names what differs without touching it', async (t) => {
  const cwd = scratchFolder();
  const generate = (...flags) => runKubeleak(['generate', '--out', 'out', ...flags], { cwd });
  t.match(await generate(), { status: 0, stdout: /^out\/rules\/kubeleak\.rules\.yaml$/m });
  t.has(await generate('--check'), { status: 0, stdout: '' });

  appendFileSync(join(cwd, 'out/rules/kubeleak.rules.yaml'), '# edited\n');
  rmSync(join(cwd, 'out/dashboards/kubeleak-node.json'));
  t.has(await generate('--check'), {
    status: 1,
    stdout: 'out/rules/kubeleak.rules.yaml\nout/dashboards/kubeleak-node.json\n',
  });
  t.notOk(existsSync(join(cwd, 'out/dashboards/kubeleak-node.json')));
});

t.test('a write that fails part-way leaves the old files whole, and no others', async (t) => {
  const folder = scratchFolder();
  const old = generateFiles(await settingsFrom({}));
  await writeFiles(folder, old);
  const blocked = [...old.keys()].at(-1);
  rmSync(join(folder, blocked));
  mkdirSync(join(folder, blocked));
  const before = readdirSync(folder, { recursive: true });

  await t.rejects(writeFiles(folder, generateFiles(await settingsFrom({ clusterLabel: 'site' }))), {
    name: 'UserError',
    message: /is not a file\. No file was changed/,
  });
  old.delete(blocked);
  t.same(await staleFiles(folder, old), []);
  t.same(readdirSync(folder, { recursive: true }), before);
});

t.test('a bad config is refused before anything is written', async (t) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'config.yaml'), 'alerting:\n  alerts:\n    KubeleakHeapLek:\n      for: 5m\n');
  t.match(await runKubeleak(['generate', '--config', 'config.yaml', '--out', 'out'], { cwd }), {
    status: 2,
    stderr: /KubeleakHeapLek.*KubeleakHeapLeak/s,
  });
  t.same(readdirSync(cwd), ['config.yaml']);
});

t.test('a bad value is refused by name', async (t) => {
  const alert = (tuning) => ({ alerts: { KubeleakStatsSlow: tuning } });
  const mistakes = [
    [alert({ for: '5 minutes' }), 'KubeleakStatsSlow.for'],
    [alert({ for: '30s5m' }), 'KubeleakStatsSlow.for'],
    [alert({ threshold: -1 }), 'KubeleakStatsSlow.threshold'],
    [alert({ threshold: '1) or vector(1' }), 'KubeleakStatsSlow.threshold'],
    [alert({ severity: 'page' }), 'KubeleakStatsSlow.severity'],
    [alert({ labels: { node: 'x' } }), 'KubeleakStatsSlow.labels'],
    [alert({ labels: { cluster: 'x' } }), 'KubeleakStatsSlow.labels'],
    [alert({ labels: { 'my-team': 'x' } }), 'KubeleakStatsSlow.labels'],
    [{ alerts: { KubeleakStatsHang: { threshold: 5 } } }, 'threshold'],
    [{ selectors: { kubelet: 'job="a"} or vector(1) or up{a="b"' } }, 'selectors.kubelet'],
    [{ selectors: { kubelet: 'job=~"("' } }, 'selectors.kubelet'],
    [{ selectors: { kubelet: 'job=~"(?!a).*"' } }, 'selectors.kubelet'],
    [{ clusterLabel: 'a) (up' }, 'clusterLabel'],
    [{ clusterLabel: 'node' }, 'clusterLabel'],
    [{ jobs: { argo: 'job=~"("' } }, 'jobs.argo'],
    [{ jobs: { 'a"b': 'job="a"' } }, 'jobs'],
    [{ url: 'https://a/{{ . }}' }, 'url'],
    ...[
      '{{ $labels.node',
      '{{ query "up" }}',
      '{{ $value | nothing }}',
      '{{{ $value }}',
      '{{ $label.node }}',
    ].map((link) => [{ annotationTemplates: { link } }, /annotationTemplates.link must be text in which/]),
    [{ interval: '10m' }, 'interval'],
    [{ runbookUrl: 'javascript:alert(1)' }, 'runbookUrl'],
    [{ resource: { name: 'Not_a_name' } }, 'resource.name'],
    [{ resource: { labels: { release: 'two words' } } }, 'release'],
  ];
  for (const [alerting, key] of mistakes)
    await t.rejects(settingsFrom(alerting), { name: 'UserError', message: key }, JSON.stringify(alerting));
  await t.resolves(
    settingsFrom({ selectors: { kubelet: 'job=~"(?i)kube(let)?\\\\.a", env!=""' } }),
    'RE2 flags are fine',
  );
});

t.test('settings reach the files, and text stays text in YAML 1.1', async (t) => {
  const texts = {
    on: 'no',
    octal: '0755',
    time: '12:30',
    multi: 'a:\n- b # c',
    tag: '!!binary',
    space: ' x\t',
  };
  const files = generateFiles(
    await settingsFrom({
      runbookUrl: 'https://wiki.example/{alert}.md',
      resource: { name: 'leaks', namespace: 'on', labels: { release: 'y' } },
      alerts: {
        KubeleakStatsSlow: { threshold: 2.5, annotations: texts },
        KubeleakBlind: { enabled: false },
      },
    }),
  );
  const { metadata, spec } = parse(files.get('rules/kubeleak.prometheusrule.yaml'), { version: '1.1' });
  t.strictSame(metadata, {
    name: 'leaks',
    namespace: 'on',
    labels: { 'app.kubernetes.io/name': 'kubeleak', release: 'y' },
  });
  t.strictSame(spec, parse(files.get('rules/kubeleak.rules.yaml')), 'both forms hold the same rules');
  const rules = spec.groups.flatMap((group) => group.rules);
  t.hasStrict(rules.find(({ alert }) => alert === 'KubeleakStatsSlow').annotations, {
    ...texts,
    runbook_url: 'https://wiki.example/KubeleakStatsSlow.md',
  });
  t.match(rules.find(({ record }) => record?.endsWith('slow_p99')).expr, ') > 2.5\n');
  t.notMatch(JSON.stringify([...files]), 'KubeleakBlind');
  t.match(
    readFileSync(join(ROOT, 'rules/kubeleak.rules.yaml'), 'utf8'),
    'KubeleakBlind',
    'which is there by default',
  );
});
