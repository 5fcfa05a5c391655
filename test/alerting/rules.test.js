import t from '#tap';
import { parse } from 'yaml';
import { ALERTS } from '#src/alerting/alerts/catalogue.js';
import { generateFiles, RULE_SETS } from '#src/alerting/files.js';
import { COVERED } from '#src/alerting/holding.js';
import { ruleGroups } from '#src/alerting/rules.js';
import { ruleSettings } from '#src/alerting/settings.js';
import { loadText } from '../config/support.js';

const settingsOf = async (config) => ruleSettings(await loadText(JSON.stringify(config)));
const alertsOf = (set, settings) =>
  ruleGroups(set, settings).flatMap(({ rules }) => rules.filter(({ alert }) => alert));

t.test('the default files can be reviewed', async (t) => {
  for (const [path, text] of generateFiles(await settingsOf({}))) {
    if (!path.startsWith('rules/')) continue;
    t.ok(text.length <= 80_000, `${path} has ${text.length} bytes`);
    const file = parse(text);
    const groups = (file.spec ?? file).groups;
    t.equal(text.match(/^ *# .+\n *- name: /gm).length, groups.length, 'each group has a comment');
    const rules = groups.flatMap((group) => group.rules);
    const names = (some) => some.map(({ record, alert }) => record ?? alert);
    t.strictSame(names(rules.filter(({ expr }) => expr.length > 600)), [], 'no expression is long');
    const subjectFirst =
      /^(The (\{\{ \$labels.component|container runtime)|Node |Container |On \S+ \$value|kubeleak )/;
    t.strictSame(
      names(rules.filter(({ annotations }) => annotations && !subjectFirst.test(annotations.description))),
      [],
      'each description starts with its subject',
    );
  }
});

t.test(
  'every recorded series that a rule reads is written by its set, whichever alert is switched off',
  async (t) => {
    const defaults = await settingsOf({ ownerLabels: ['team'] });
    const recordedIn = (text) => new Set(text.match(/\w+:kubeleak_\w+:\w+/g));
    for (const set of RULE_SETS) {
      for (const off of ALERTS[set].map(({ name }) => name)) {
        const rules = ruleGroups(set, { ...defaults, alerts: { [off]: { enabled: false } } }).flatMap(
          (group) => group.rules,
        );
        // The rules-only set asks whether the other one is loaded.
        const written = new Set([COVERED, ...rules.map(({ record }) => record)]);
        const unwritten = [
          ...recordedIn(rules.map(({ expr, annotations }) => `${expr} ${annotations?.description}`).join()),
        ].filter((name) => !written.has(name));
        t.strictSame(unwritten, [], `${set} ${off}`);
      }
    }
  },
);

t.test("with the most jobs and owner labels, the rules are within others' default limits", async (t) => {
  const many = (count, name) => Array.from({ length: count }, (_, index) => `${name}-${index}`);
  const jobs = Object.fromEntries(
    many(12, 'operator').map((name) => [name, `job="${name}", namespace="platform"`]),
  );
  const settings = await settingsOf({ ownerLabels: many(10, 'example.com/owner'), alerting: { jobs } });
  for (const { name, rules } of RULE_SETS.flatMap((set) => ruleGroups(set, settings))) {
    t.ok(rules.length <= 20, `Mimir takes the ${rules.length} rules of ${name}`);
    const longest = Math.max(...rules.map(({ expr }) => expr.length));
    t.ok(longest <= 16_384, `VictoriaMetrics takes a query of ${longest} bytes`);
  }
  for (const [path, text] of [...generateFiles(settings)].filter(([path]) => path.includes('prometheusrule')))
    t.ok(text.length < 240_000, `kubectl apply can copy ${path} into an annotation of 256 KiB`);
});

t.test('switching an alert off moves no other to another group', async (t) => {
  const places = (settings) =>
    ruleGroups('exporter', settings).flatMap(({ name, rules }) =>
      rules.flatMap(({ alert }) => (alert ? `${alert} in ${name}` : [])),
    );
  t.strictSame(
    places(await settingsOf({ alerting: { alerts: { KubeleakStatsHang: { enabled: false } } } })),
    places(await settingsOf({})).filter((place) => !place.startsWith('KubeleakStatsHang ')),
  );
});

t.test('with no exporter, an alert says what to do, and links only to where the user says', async (t) => {
  for (const { alert, annotations } of alertsOf('rulesOnly', await settingsOf({}))) {
    t.strictSame(Object.keys(annotations), ['summary', 'description', 'runbook'], alert);
    t.match(annotations.runbook, new RegExp(`^\\w.+ runbooks/${alert}.md`));
  }
  for (const [alerting, start] of [
    [{ url: 'https://leaks.example/' }, 'https://leaks.example/runbooks/'],
    [{ url: 'https://leaks.example', runbookUrl: 'https://wiki.example/' }, 'https://wiki.example/'],
  ]) {
    const [{ alert, annotations }] = alertsOf('rulesOnly', await settingsOf({ alerting }));
    t.equal(annotations.runbook_url.split('?')[0], start + alert);
  }
});
