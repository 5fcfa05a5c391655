import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from '#tap';
import { HEADER_LINE, recordingLine } from '#src/formats/recording/write.js';
import { readAny } from '../support/read-any.js';

const gone = (n) =>
  recordingLine({ kind: 'target-gone', time: 1e9 + n, component: 'kubelet', node: `n${n}` });
const range = (from, to) => Array.from({ length: to - from }, (_, n) => from + n);
const batch = (from, to, header = '') => gzipSync(header + range(from, to).map(gone).join(''));
const numbersIn = ({ result }) => result.map(({ node }) => Number(node.slice(1)));

const [FIRST, CUT, NEXT] = [batch(0, 50, HEADER_LINE), batch(50, 400), batch(400, 450, HEADER_LINE)];

t.test('recordings joined with zero bytes between are both read', async (t) => {
  const read = await readAny(Buffer.concat([FIRST, CUT, Buffer.alloc(4096), NEXT]));
  t.strictSame([numbersIn(read), read.warnings], [range(0, 450), []]);
});

t.test('wherever a kill cuts a batch, the others are read and the loss is told', async (t) => {
  const property = fc.asyncProperty(
    fc.integer({ min: 10, max: CUT.length - 1 }),
    fc.constantFrom(0, 1, 512),
    fc.constantFrom(7, 1001, 100_000),
    async (length, zeros, chunkSize) => {
      const content = Buffer.concat([FIRST, CUT.subarray(0, length), Buffer.alloc(zeros), NEXT]);
      const read = await readAny(content, chunkSize);
      const numbers = numbersIn(read);
      const whole = [...range(0, 50), ...range(400, 450)].every((n) => numbers.includes(n));
      return whole && (numbers.length === 450 || read.warnings.some((each) => /breaks off/.test(each)));
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 40 }));
});
