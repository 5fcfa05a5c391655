// The detector on real traces and on the recorded cases, through `kubeleak check`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { asContainer, asSeries } from '../../bench/scorecard/forms.js';
import { withLeak } from '../../bench/scorecard/leaks.js';
import { BACKGROUND, readTraces } from '../../bench/scorecard/traces.js';
import { checkPaths } from '../support/check.js';
import { dataPath, runKubeleak, scratchFolder } from '../support/programs.js';
import { causesOf, DAY, HOUR, MiB, near } from '../support/story.js';

async function check(...args) {
  const { stdout } = await runKubeleak(['check', ...args, '--output', 'json']);
  return JSON.parse(stdout);
}
const caseOf = (name) => check(dataPath(`cases/${name}.jsonl.gz`));
const hoursIn = ({ since }) => (Date.parse(since) - Date.parse('2026-03-02T06:00:00Z')) / 1000 / HOUR;

function save(name, lines) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, lines.join('\n'));
  return path;
}
const samplesOf = ({ values, start, step }) =>
  [...values]
    .map((value, index) => [new Date(1000 * (start + index * step)).toISOString(), value])
    .filter(([, value]) => value > 0);
const asCsv = (trace) =>
  save('memory.csv', ['Time,memory', ...samplesOf(trace).map((cells) => cells.join())]);

function asRecording(trace) {
  const lines = samplesOf(trace).map(([time, rssBytes]) => {
    const pods = [
      {
        podRef: { namespace: 'shop', name: 'api-0' },
        containers: [{ name: 'app', memory: { time, rssBytes } }],
      },
    ];
    return {
      time,
      component: 'kubelet',
      node: 'n',
      path: '/stats/summary',
      seconds: 0.1,
      status: 200,
      summary: { node: {}, pods },
    };
  });
  return save(
    'memory.jsonl',
    [{ kubeleak: 'recording', version: 1 }, ...lines].map((line) => JSON.stringify(line)),
  );
}

t.test(
  'the labelled leak is named with no limit, from CSV and from a recording, and ends as it levels off',
  async (t) => {
    const [trace] = readTraces('wosar17-appln2');
    t.same(causesOf((await check(asCsv(trace))).findings), ['unexplained-growth (ended)']);
    t.same(causesOf((await check(asRecording(trace))).findings), ['container-leak (ended)']);
  },
);

t.test('a real daily cycle raises nothing, and a leak that is added to it is named days ahead', async (t) => {
  const trace = readTraces('google-2011-jobs').find(({ id }) => id.endsWith('/4047566818-d1'));
  t.same((await check(asCsv(trace), '--limit', String(trace.limit))).findings, []);
  const leaking = withLeak(trace, 0.05);
  const { findings } = await check(asCsv(leaking), '--limit', String(trace.limit));
  t.same(causesOf(findings), ['unexplained-growth']);
  t.ok(leaking.killAt - Date.parse(findings[0].since) / 1000 > 2 * DAY);
});

t.test('slow, far and sparse leaks are named', async (t) => {
  const [slow, far, sparse] = await Promise.all(['slow-heap', 'far-from-limit', 'sparse'].map(caseOf));
  t.same(
    [slow, far, sparse].map(({ findings }) => causesOf(findings)),
    [['heap-leak'], ['container-leak'], ['heap-leak']],
  );
  t.equal(slow.findings[0].knownBug.issue, 'kubernetes/kubernetes#139823');
  t.ok(hoursIn(far.findings[0]) < 48);
});

t.test('rollouts give one finding, with the image that it began with', async (t) => {
  const { findings } = await caseOf('rollouts');
  t.same(
    findings.map(({ cause, evidence }) => [cause, evidence.firstImage]),
    [['container-leak', 'shop/quotes:1.3']],
  );
});

t.test('a daily cycle raises nothing once it has been seen', async (t) => {
  t.same(
    (await caseOf('daily-cycle')).findings.filter((finding) => hoursIn(finding) > 12),
    [],
  );
});

t.test('each cause takes its share', async (t) => {
  const [two, outside, cgroups] = await Promise.all(
    ['two-leaks', 'outside-heap', 'leaked-cgroups'].map(caseOf),
  );
  t.same(causesOf(two.findings), ['heap-leak', 'stream-leak']);
  near(t, two.findings[0].growthBytesPerSecond * HOUR, 200 * MiB, 0.1, "the heap's share");
  near(t, two.findings[1].growthBytesPerSecond * HOUR, 5.6 * MiB, 0.2, "the streams' share");
  t.same(causesOf(outside.findings), ['unexplained-growth', 'heap-leak']);
  t.same(
    cgroups.findings.map(({ cause, culprit, knownBug }) => [cause, culprit, knownBug?.issue]),
    [['goroutine-leak', 'pod churn', 'kubernetes/kubernetes#64137']],
  );
});

t.test('most labelled production leaks are named, alike from a file and from a recording', async (t) => {
  const counts = { leak: 0, healthy: 0 };
  for (const trace of readTraces('huawei-precog-traced')) {
    const [fromFile, recorded] = [asSeries, asContainer].map((form) => form(trace).map(({ at }) => at));
    t.same(recorded, fromFile, trace.id);
    if (fromFile.length > 0) counts[trace.label]++;
    if (/pos(09|13)/.test(trace.id))
      t.ok(trace.start + trace.values.length * trace.step - fromFile[0] > 6 * HOUR, 'hours before its end');
  }
  t.ok(counts.leak >= 8 && counts.healthy <= 1, JSON.stringify(counts));
});

t.test('a leak of twice the rate that a pass states, added to real traces, is named', async (t) => {
  const traces = BACKGROUND.flatMap(readTraces).filter((_, index) => index % 15 === 0);
  let passes = 0;
  for (const trace of traces) {
    const { findings, judged } = (await checkPaths([asCsv(trace)], { unit: 'B' })).report;
    if (findings.length > 0 || judged.length === 0) continue;
    passes++;
    const perStep = 2 * judged[0].smallestVisibleBytesPerSecond * trace.step;
    const values = trace.values.map((value, index) =>
      value > 0 ? Math.round(value + perStep * index) : NaN,
    );
    t.ok(asSeries({ ...trace, values, limit: undefined }).length > 0, trace.id);
  }
  t.ok(passes > 0.9 * traces.length, `${passes} of ${traces.length} pass`);
});
