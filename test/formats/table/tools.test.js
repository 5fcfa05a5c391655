import t from '#tap';
import { parseSize } from '#src/formats/time-series/sizes.js';
import { LOGS, MiB, samples, START } from '../../support/memory-logs.js';
import { readAny } from '../../support/read-any.js';

const SAMPLES = samples();
const near = (bytes, expected) => Math.abs(bytes / expected - 1) < 0.01;

for (const [name, { write, flags = {}, limit, free, timeless }] of Object.entries(LOGS)) {
  t.test(name, async (t) => {
    const limitBytes = flags.limit && parseSize(flags.limit);
    const { result, warnings } = await readAny(write(SAMPLES), 4001, { unit: flags.unit, limitBytes });
    t.strictSame(warnings, [], 'all is read');
    const growing = result.series.filter(({ values }) => Math.abs(values.at(-1) - values[0]) > 10 * MiB);
    t.equal(growing.length, 1, 'only the leak changes');
    const [{ times, values, ...leak }] = growing;
    const used = free ? values.map((bytes) => 4096 * MiB - bytes) : values;
    t.ok(
      SAMPLES.every((sample, at) => near(used[at], sample.leak)),
      'in its bytes',
    );
    const from = timeless ? times[0] - START : 0;
    t.strictSame(
      [...times],
      SAMPLES.map(({ time }) => time + from),
      'at its times',
    );
    t.ok(limit ? near(leak.limitBytes, limit) : leak.limitBytes === undefined, 'with its limit');
    t.equal(leak.measures === 'available', Boolean(free));
  });
}
