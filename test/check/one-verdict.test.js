import fc from 'fast-check';
import t from '#tap';
import { checkFiles } from '../support/check.js';
import { asCsv, asRangeReply, asRecording } from '../support/series-forms.js';
import { DAY, HOUR, MiB, START } from '../support/story.js';

const shape = fc.record({
  hours: fc.integer({ min: 12, max: 96 }),
  step: fc.constantFrom(300, 600, 1800),
  mibPerDay: fc.constantFrom(0, 50, 600, 2000),
  swing: fc.constantFrom(0, 30, 120),
  restartHours: fc.constantFrom(Infinity, Infinity, 9, 30),
  noise: fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 7, maxLength: 31 }),
  limit: fc.constantFrom(undefined, '4Gi'),
});

function pointsOf({ hours, step, mibPerDay, swing, restartHours, noise }) {
  return Array.from({ length: (hours * HOUR) / step }, (_, index) => {
    const seconds = index * step;
    const leaked = (mibPerDay * (seconds % (restartHours * HOUR))) / DAY;
    const mib = 400 + leaked + swing * Math.sin((2 * Math.PI * seconds) / DAY) + noise[index % noise.length];
    return [START + seconds, Math.round(mib * MiB)];
  });
}

async function verdictOn(text, limit) {
  const { findings } = (await checkFiles({ input: text }, { limit })).report;
  return findings.map(({ cause, since, until, bytesPerSecond, exhaustion }) => ({
    cause,
    since,
    until,
    bytesPerSecond,
    exhaustion,
  }));
}

t.test('one series has one verdict, as a table, a range reply or a recording', async (t) => {
  const counts = { found: 0, clear: 0 };
  for (const each of fc.sample(shape, { seed: 22, numRuns: 30 })) {
    const points = pointsOf(each);
    const [table, ...others] = await Promise.all(
      [asCsv, asRangeReply, asRecording].map((write) => verdictOn(write(points), each.limit)),
    );
    t.strictSame(others, [table, table], JSON.stringify({ ...each, noise: undefined }));
    counts[table.length > 0 ? 'found' : 'clear']++;
  }
  t.ok(counts.found >= 5 && counts.clear >= 5, `both verdicts came up: ${JSON.stringify(counts)}`);
});
