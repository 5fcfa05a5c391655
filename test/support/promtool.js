// Runs stories through `promtool test rules`, against the shipped rule files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ALERTS } from '#src/alerting/alerts/catalogue.js';
import { ROOT, run, runKubeleak, scratchFolder } from './programs.js';

const alerts = Object.values(ALERTS).flat();
export const RULE_FILES = {
  exporter: join(ROOT, 'rules/kubeleak.rules.yaml'),
  rulesOnly: join(ROOT, 'rules/kubeleak-rules-only.rules.yaml'),
};

/** The rule files that `generate` writes for a config, by set, and what it said. */
export async function generated(config) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'config.yaml'), JSON.stringify(config));
  const { status, stderr } = await runKubeleak(['generate', '--config=config.yaml', '--out=.'], { cwd });
  if (status !== 0) throw new Error(stderr);
  const file = (name) => join(cwd, `rules/${name}.rules.yaml`);
  return { exporter: file('kubeleak'), rulesOnly: file('kubeleak-rules-only'), stderr };
}

/** The names of the alerts that a passing story saw fire, and that one saw silent throughout. */
export const seen = { firing: new Set(), quiet: new Set() };

// An alert is written as its name without "Kubeleak", then its node, target or workload, or "fleet".
const KEY = (series) =>
  `sum by (key) (label_join(${series}, "key", "", "alertname", "node", "target", "workload", "scope"))`;
const samples = (keys) =>
  [...new Set(keys)].map((key) => ({
    labels: `{key="Kubeleak${key.replace(' ', '')}"}`,
    value: keys.filter((each) => each === key).length,
  }));

/**
 * - `notified`: every alert that ever starts to fire, once for each time that it does.
 * - `firing`: by minute, all that fire then.
 * - `says`: [minute, alert name, labels, description] of the one alert of that name that fires then.
 * - `unrecorded`: selectors that match no series at the end.
 * - `backwards`: evaluates the rules last to first, so that each sees only the others' previous results.
 */
export async function tell(
  t,
  scrapes,
  {
    sets = ['exporter'],
    files = sets.map((set) => RULE_FILES[set]),
    notified,
    firing = {},
    says = [],
    unrecorded = [],
    backwards,
  },
) {
  const folder = scratchFolder();
  const interval = `${scrapes.step}m`;
  const started = `ALERTS{alertstate="firing"} unless ALERTS{alertstate="firing"} offset ${interval}`;
  const counter = { name: 'notifications', rules: [{ record: 'started', expr: started }] };
  const rules = files.flatMap((file) =>
    parse(readFileSync(file, 'utf8')).groups.flatMap((group) => group.rules),
  );
  const groups = [{ name: 'all', rules: backwards ? rules.toReversed() : rules }, counter];
  const query = (expr, minute, keys) => ({
    expr: KEY(expr),
    eval_time: `${minute}m`,
    exp_samples: samples(keys),
  });
  const test = {
    rule_files: ['rules.json'],
    evaluation_interval: interval,
    group_eval_order: groups.map(({ name }) => name),
    tests: [
      {
        interval,
        input_series: [...scrapes.series].map(([series, values]) => ({
          series,
          values: spell(values, scrapes.times),
        })),
        promql_expr_test: [
          query(`count_over_time(started[${scrapes.minutes + 1}m])`, scrapes.minutes, notified),
          ...unrecorded.map((expr) => query(expr, scrapes.minutes, [])),
          ...Object.entries(firing).map(([minute, keys]) =>
            query('ALERTS{alertstate="firing"}', minute, keys),
          ),
        ],
        alert_rule_test: says.map((said) => expectation(said, rules)),
      },
    ],
  };
  writeFileSync(join(folder, 'rules.json'), JSON.stringify({ groups }));
  writeFileSync(join(folder, 'test.json'), JSON.stringify(test));
  const { status, stdout, stderr } = await run('promtool', ['test', 'rules', 'test.json'], {
    cwd: folder,
    // One thread that collects garbage less often takes a quarter less CPU.
    env: { GOGC: '800', GOMAXPROCS: '1' },
    timeout: 300_000,
  });
  if (!t.equal(status, 0, 'promtool agrees', { said: stdout + stderr })) return;
  for (const { name } of sets.flatMap((set) => ALERTS[set])) {
    seen[notified.some((key) => `Kubeleak${key.split(' ')[0]}` === name) ? 'firing' : 'quiet'].add(name);
  }
}

/** Prometheus marks a series stale in the first scrape that lacks it. */
function spell(values, times) {
  return times
    .map((_, index) => values[index] ?? (values[index - 1] === undefined ? '_' : 'stale'))
    .join(' ');
}

function expectation([minute, short, labels, description, annotations], rules) {
  const { name, severity, summary, cause, by } = alerts.find((alert) => alert.name === `Kubeleak${short}`);
  // A workload's links have no cause, since its finding may have a closer one than its alert.
  const all = { ...labels, cause: by?.includes('cause') && !labels.workload && (labels.cause ?? cause) };
  const subject = new URLSearchParams(
    ['cause', 'node', 'component', 'target', 'namespace', 'workload', 'container']
      .filter((label) => all[label])
      .map((label) => [label, all[label]]),
  );
  const exp_annotations = {
    summary,
    description,
    runbook: rules.find(({ alert }) => alert === name).annotations.runbook,
    runbook_url: name.endsWith('Suspected') ? undefined : `http://localhost:9847/runbooks/${name}?${subject}`,
    finding_url: by?.includes('cause') ? `http://localhost:9847/finding?${subject}` : undefined,
    ...annotations,
  };
  return {
    eval_time: `${minute}m`,
    alertname: name,
    exp_alerts: [{ exp_labels: { severity, cause, ...labels }, exp_annotations }],
  };
}

export function assertEachFiredAndKeptQuiet(t, set) {
  const names = ALERTS[set].map(({ name }) => name);
  t.same(
    names.filter((name) => !seen.firing.has(name)),
    [],
    'every alert has a firing case',
  );
  t.same(
    names.filter((name) => !seen.quiet.has(name)),
    [],
    'every alert has a quiet case',
  );
}
