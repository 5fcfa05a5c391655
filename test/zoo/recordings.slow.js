// Soak tests of every program in the zoo, replayed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from '#tap';
import { checkFiles, checkPaths } from '../support/check.js';
import { CASES } from './cases.js';
import { RECORDINGS, replay } from './score.js';

/** The figures that a leak adds to. A gauge that is set at each collection gains only when it moves. */
const LEAKS_INTO = {
  native: ['residentBytes'],
  heap: ['residentBytes', 'heapBytes', 'usedHeapBytes', 'committedHeapBytes', 'goMappedBytes'],
};

/** A real recording with an even leak added to one part. */
function withLeak(file, part, bytesPerSecond) {
  const [header, ...polls] = gunzipSync(readFileSync(file))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  let gauge;
  for (const { time, vitals = {} } of polls) {
    const leaked = Math.round((bytesPerSecond * (Date.parse(time) - Date.parse(polls[0].time))) / 1000);
    for (const name of LEAKS_INTO[part]) if (vitals[name]) vitals[name] += leaked;
    if (part !== 'heap' || !vitals.heapAfterGcBytes) continue;
    if (gauge?.value !== vitals.heapAfterGcBytes) gauge = { value: vitals.heapAfterGcBytes, leaked };
    vitals.heapAfterGcBytes += gauge.leaked;
  }
  return [header, ...polls].map((line) => `${JSON.stringify(line)}\n`).join('');
}

for (const [run, folder] of Object.entries(RECORDINGS)) {
  t.test(`the ${run} run`, async (t) => {
    const results = [];
    for (const each of CASES) results.push({ ...each, ...(await replay(each, folder)) });
    const withOutcome = (...outcomes) =>
      results.filter(({ outcome }) => outcomes.includes(outcome)).map(({ name }) => name);
    const leaks = CASES.filter(({ cause }) => cause).length;

    t.strictSame(withOutcome('missed', 'false alarm'), [], 'no leak passes, and no healthy twin fails');
    t.ok(
      withOutcome('named').length >= 0.9 * leaks,
      `${withOutcome('named').length} of ${leaks} leaks are named`,
    );
    t.ok(
      withOutcome('passed').length >= 0.8 * (CASES.length - leaks),
      `${withOutcome('passed').length} twins pass`,
    );
    if (run === 'tuning') return;

    for (const { name, judged, unknown } of results.filter(({ outcome }) => outcome === 'passed')) {
      const seesNative = !unknown.some(({ cause }) => cause === 'unexplained-growth');
      for (const part of seesNative ? ['heap', 'native'] : ['heap']) {
        const text = withLeak(
          join(folder, `${name}.jsonl.gz`),
          part,
          1.25 * judged[0].smallestVisibleBytesPerSecond,
        );
        const { status } = await checkFiles({ 'leak.jsonl': text }, { soak: true });
        t.not(status, 0, `${name} does not pass with a ${part} leak a quarter over the rate that it states`);
      }
    }
  });
}

t.test('two runs of a healthy twin are never better or worse', async (t) => {
  const changes = [];
  for (const { name } of CASES.filter(({ cause }) => !cause)) {
    const [baseline, later] = Object.values(RECORDINGS).map((folder) => join(folder, `${name}.jsonl.gz`));
    changes.push(
      ...(await checkPaths([later], { soak: true, baseline })).comparison.map(({ change }) => change),
    );
  }
  t.strictSame(
    changes.filter((change) => change === 'better' || change === 'worse'),
    [],
  );
  t.ok(changes.filter((change) => change === 'same').length >= 30, 'and most are the same');
});
