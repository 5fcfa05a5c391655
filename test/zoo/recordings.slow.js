// Soak tests of every program in the zoo, replayed.
import t from '#tap';
import { CASES } from './cases.js';
import { RECORDINGS, replay } from './score.js';

for (const [run, folder] of Object.entries(RECORDINGS)) {
  t.test(`the ${run} run`, async (t) => {
    const results = [];
    for (const each of CASES) results.push({ ...each, ...(await replay(each, folder)) });
    const withOutcome = (...outcomes) => results.filter(({ outcome }) => outcomes.includes(outcome)).map(({ name }) => name);
    const leaks = CASES.filter(({ cause }) => cause).length;

    t.strictSame(withOutcome('missed', 'false alarm'), [], 'no leak passes, and no healthy twin fails');
    t.ok(withOutcome('named').length >= 0.9 * leaks, `${withOutcome('named').length} of ${leaks} leaks are named`);
    t.ok(withOutcome('passed').length >= 0.8 * (CASES.length - leaks), `${withOutcome('passed').length} twins pass`);
    for (const { name, judged, growing = [] } of results.filter(({ outcome }) => outcome === 'passed')) {
      const limit = judged[0].smallestVisibleBytesPerSecond;
      t.ok(growing.every(({ bytesPerSecond }) => bytesPerSecond <= limit), `${name} passes with no faster growth than it admits`);
    }
  });
}
