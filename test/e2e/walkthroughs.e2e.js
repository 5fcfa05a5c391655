// Follows the manual's walk-throughs, and compares what they show with what happens.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { HOUR, MINUTE } from '#src/model/units.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { reportToJson } from '#src/report/json.js';
import { DEMO_HISTORY, demoScenario } from '#src/simulate/demo-scenario.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { CLI, ROOT, run, scratchFolder } from '../support/programs.js';
import { RULE_FILES } from '../support/promtool.js';
import { addExporter, Scrapes } from '../support/scrapes.js';
import { assertShown, blocksOf, sessionsOf } from '../support/shown.js';

t.jobs = 3;

const inShell = (command, cwd, env) =>
  run('sh', ['-c', `kubeleak() { "${process.execPath}" "${CLI}" "$@"; }\n${command}`], { cwd, env });

/** The demo's node that runs shop/checkout, without its other faults. */
function checkoutAlone(changes) {
  const { start, interval, nodes } = demoScenario(DEMO_HISTORY);
  const node = nodes.find(({ name }) => name === 'worker-10');
  const checkout = node.containers.find(({ workload }) => workload === 'checkout');
  return { start, interval, nodes: [{ ...node, containers: [{ ...checkout, ...changes }] }] };
}

/** Plays a scenario to the monitor, with `image` in its one pod. */
function play(monitor, scenario, seconds, image) {
  let pod;
  for (const snapshot of createSimulation(scenario).run(seconds)) {
    if (snapshot.kind === 'pod') {
      pod = snapshot.pod;
      pod.containers[0].image = image;
    }
    monitor.ingest(snapshot);
  }
  const { findings } = reportToJson(monitor.report());
  return { findings, pod };
}

/** promtool prints an alert only when a test does not expect it, so this expects none. */
async function annotationsAtEnd({ series, times, step, minutes }, alertname) {
  const input_series = [...series].map(([name, values]) => ({
    series: name,
    values: times.map((_, index) => values[index] ?? '_').join(' '),
  }));
  const interval = `${step}m`;
  const tests = [{ interval, input_series, alert_rule_test: [{ eval_time: `${minutes}m`, alertname }] }];
  const file = join(scratchFolder(), 'test.json');
  writeFileSync(
    file,
    JSON.stringify({ rule_files: [RULE_FILES.exporter], evaluation_interval: interval, tests }),
  );
  const { stdout, stderr } = await run('promtool', ['test', 'rules', file]);
  const [, annotations = ''] = /Annotations:(.*)/.exec(stdout + stderr) ?? [];
  return Object.fromEntries(
    Array.from(annotations.matchAll(/(\w+)="(.*?)"/g), ([, name, text]) => [name, text]),
  );
}

t.test('from an alert to the fix', async (t) => {
  const page = 'docs/walkthrough-alert.md';
  const [alert, finding, ended] = blocksOf(page, 'text');
  const minutes = DEMO_HISTORY / MINUTE;
  const scrapes = await addExporter(new Scrapes(minutes, 4), checkoutAlone(), {
    wanted: /^kubeleak_finding/,
  });
  const annotations = await annotationsAtEnd(scrapes, 'KubeleakContainerLeak');
  for (const [name, shown] of Object.entries(parse(alert))) assertShown(t, shown, annotations[name], name);

  const monitor = createMonitor({ ...defaultSettings(), keepEnded: true });
  const before = play(monitor, checkoutAlone(), DEMO_HISTORY, 'checkout:41');
  assertShown(t, finding, before.findings[0].summary, 'the finding');
  const commands = blocksOf(page, 'sh').filter((block) => block.startsWith('kubectl'));
  t.strictSame(
    before.findings[0].commands,
    commands.map((block) => block.trim()),
  );

  monitor.ingest({ kind: 'pod', time: DEMO_HISTORY, type: 'DELETED', pod: before.pod });
  const fixed = { ...checkoutAlone({ leak: undefined, startsAt: 0 }), start: DEMO_HISTORY, seed: 2 };
  const after = play(monitor, fixed, 3 * HOUR, 'checkout:42');
  t.match(after.findings, { length: 1, 0: { until: String } });
  assertShown(t, ended, after.findings[0].summary, 'its end');
});

t.test("from a crashed pod's dump to the line", async (t) => {
  const page = 'docs/walkthrough-dump.md';
  const cwd = scratchFolder();
  // The pod's own flags, with a small heap.
  const { value } = parse(blocksOf(page, 'yaml')[0]).containers[0].env[0];
  const NODE_OPTIONS = value.replace(/(space-size=)\d+/, '$132').replace('/dumps', 'dumps');
  const [, flags] = /node (.*) examples\/crash\.mjs/.exec(blocksOf(page, 'sh').join(''));
  t.equal(flags, NODE_OPTIONS, 'the command to try it has those flags');
  const source = join(ROOT, 'examples/crash.mjs');
  const crash = `ulimit -c 0; mkdir dumps; "${process.execPath}" "${source}" > crash.log 2>&1`;
  t.match(await inShell(`${crash}; exit $?`, cwd, { NODE_OPTIONS }), { status: 134 });

  const sessions = sessionsOf(page);
  t.equal(sessions.length, 2);
  for (const { command, shown } of sessions)
    assertShown(t, shown, (await inShell(command, cwd)).stdout, command);
  const line = Number(/crash\.mjs:(\d+)/.exec(sessions[1].shown)[1]);
  const code = readFileSync(source, 'utf8');
  t.match(code.split('\n')[line - 1], 'const reprice');
  t.ok(code.includes(blocksOf(page, 'js')[0]), 'the code is quoted as it is');
});

t.test('a soak test in CI', async (t) => {
  const page = 'docs/walkthrough-soak.md';
  const cwd = scratchFolder();
  const recording = (name) => join(ROOT, `test/zoo/recordings/held-out/${name}.jsonl.gz`);
  const [leaks, fixed] = sessionsOf(page);

  copyFileSync(recording('node-listeners'), join(cwd, 'soak.jsonl.gz'));
  const failed = await inShell(leaks.command, cwd);
  assertShown(t, leaks.shown, failed.stdout, leaks.command);
  const GITHUB_STEP_SUMMARY = join(cwd, 'summary.md');
  const judge = parse(blocksOf(page, 'yaml')[0]).find(({ name }) => name === 'Judge the run').run;
  // GitHub runs a step with -e.
  t.match(await inShell(`set -e\n${judge}`, cwd, { GITHUB_STEP_SUMMARY }), { status: 1 }, 'the step fails');
  for (const file of ['summary.md', 'report.html'])
    t.match(readFileSync(join(cwd, file), 'utf8'), 'heap-leak', file);

  copyFileSync(recording('node-listeners'), join(cwd, 'leaking.jsonl.gz'));
  copyFileSync(recording('node-steady'), join(cwd, 'soak.jsonl.gz'));
  const passed = await inShell(fixed.command, cwd);
  assertShown(t, fixed.shown, passed.stdout, fixed.command);
  t.strictSame([failed.status, passed.status], [1, 0]);
});
