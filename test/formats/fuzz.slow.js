// A quick seeded run by default. To fuzz in earnest: KUBELEAK_FUZZ_SECONDS=600 node test/formats/fuzz.slow.js
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from '#tap';
import { Run } from '#src/check/run.js';
import { outline } from '#src/report/outline.js';
import { defaultSettings } from '#src/config/load.js';
import { ParseError } from '#src/formats/errors.js';
import { reportToJson } from '#src/report/json.js';
import { METRICS_PAGE, SUMMARY } from '../support/kubelet.js';
import { fullDump, KILLED_POD } from '../support/pages.js';
import { readAny } from '../support/read-any.js';

const seconds = Number(process.env.KUBELEAK_FUZZ_SECONDS ?? 0);
const RUNS =
  seconds > 0 ? { numRuns: Infinity, interruptAfterTimeLimit: 1000 * seconds } : { seed: 7, numRuns: 2000 };
t.setTimeout(1000 * (seconds + 120));

const SEEDS = [
  `${METRICS_PAGE}# TYPE h histogram\nh_bucket{a="x\\"y",le="+Inf"} 1 2 # {a="b"} 3\n{"a.b", "c"="d"} NaN\nworkqueue_depth{name="q"} 1\n`,
  SUMMARY,
  JSON.stringify({ kind: 'List', items: [KILLED_POD] }),
  readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url), 'latin1'),
  `SIGQUIT: quit\n${fullDump([[2, 'select, 5 minutes', 'a.(*b).c']])}3 @ 0x1\n#\t0x1\ta.b+0x1\tc.go:1\n`,
  gzipSync(METRICS_PAGE).toString('latin1'),
  '$ curl -i x\nHTTP/1.1 200 OK\r\nA: b\r\n\r\nup 1\n',
];
const TOKENS = [
  ...'"\\\n\r\0{}[],#= -9\xff',
  'null',
  '1e308',
  '9e15',
  '-1',
  '""',
  '{}',
  '[]',
  '__proto__',
  '\xff\xfe',
  '\x1f\x8b',
  '9999',
  '+275760-09-13',
];

const edit = fc.tuple(
  fc.nat(),
  fc.nat(12),
  fc.oneof(fc.constantFrom('', ...TOKENS), fc.string({ unit: 'binary-ascii', maxLength: 3 })),
  fc.boolean(),
);
const mutated = fc.tuple(fc.constantFrom(...SEEDS), fc.array(edit, { maxLength: 6 })).map(([seed, edits]) => {
  const apply = (text, [position, length, insert, wholeValue]) => {
    const at = position % (text.length + 1);
    // Replacing a whole JSON value keeps the line readable, so the damage reaches the code behind the parser.
    const rest = wholeValue
      ? text.slice(at).replace(/(?<=":)(?:"[^"]*"|[\w.]+)/, () => insert)
      : insert + text.slice(at + length);
    return text.slice(0, at) + rest;
  };
  return edits.reduce(apply, seed);
});

async function outcomeOf(bytes, chunkSize) {
  try {
    return await readAny(bytes, chunkSize);
  } catch (error) {
    if (error instanceof ParseError) return { refusal: error.message };
    throw error;
  }
}

function replay(snapshots) {
  const run = new Run(defaultSettings());
  snapshots.forEach(run.addTimeline().observe);
  const outcome = run.conclude();
  return [outline(outcome), reportToJson(outcome.report)];
}

t.test('any bytes give a result or a clear error, the same in chunks of any size', async (t) => {
  let runs = 0;
  const input = fc.oneof(
    { arbitrary: mutated, weight: 9 },
    { arbitrary: fc.uint8Array({ maxLength: 200 }).map((bytes) => String.fromCharCode(...bytes)), weight: 1 },
  );
  const property = fc.asyncProperty(input, fc.integer({ min: 1, max: 99 }), async (text, size) => {
    const bytes = Buffer.from(text, 'latin1');
    runs++;
    const whole = await outcomeOf(bytes);
    if (Array.isArray(whole.result)) replay(whole.result);
    return JSON.stringify(await outcomeOf(bytes, size)) === JSON.stringify(whole);
  });
  await t.resolves(fc.assert(property, RUNS));
  t.comment(`${runs} inputs`);
});
