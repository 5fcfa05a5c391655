import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from '#tap';
import { ParseError } from '#src/formats/errors.js';
import { findHolders } from '#src/profiles/objects/holders.js';
import { hprofOf, reachable, readDumps } from '../../../support/dumps.js';

const SEEDED = { seed: 25, numRuns: 60 };
const anyHeap = fc.integer({ min: 1, max: 12 }).chain((count) => {
  const reference = fc.option(fc.nat(count - 1));
  const object = fc.oneof(
    fc.record({ left: reference, right: reference }),
    fc.record({ elements: fc.array(reference, { maxLength: 4 }) }),
    fc.record({ bytes: fc.uint8Array({ maxLength: 40 }) }),
  );
  return fc.array(object, { minLength: count, maxLength: count });
});
const anyWriter = fc.record({ idBytes: fc.constantFrom(4, 8), perSegment: fc.integer({ min: 1, max: 9 }) });

const sizeOf = ({ elements, bytes }) =>
  elements || bytes ? 8 * Math.ceil((16 + (bytes?.length ?? 4 * elements.length)) / 8) : 24;
/** Of the one static field. */
const CLASS_BYTES = 8;

t.test('the classes and the live bytes are those written', async (t) => {
  const property = fc.asyncProperty(anyHeap, anyWriter, async (objects, writer) => {
    const [{ objects: read, time }] = await readDumps(hprofOf(objects, writer));
    const targetsOf = (at) =>
      (objects[at].elements ?? [objects[at].left, objects[at].right]).filter(Number.isInteger);
    const live = [...reachable(targetsOf)].reduce((sum, at) => sum + sizeOf(objects[at]), CLASS_BYTES);
    const pairs = read.types.find(({ name }) => name === 'Pair')?.objects ?? 0;
    return (
      time === 1.7e9 && read.bytes === live && pairs === objects.filter((object) => 'left' in object).length
    );
  });
  await t.resolves(fc.assert(property, SEEDED));
});

t.test('a cut is always refused, and damage never crashes the reader', async (t) => {
  const property = fc.asyncProperty(
    anyHeap,
    anyWriter,
    fc.nat(),
    fc.nat(255),
    async (objects, writer, where, byte) => {
      const bytes = hprofOf(objects, writer);
      const at = 19 + (where % (bytes.length - 19));
      const cut = await readDumps(bytes.subarray(0, at)).catch((error) => error);
      const damaged = await readDumps(Buffer.from(bytes).fill(byte, at, at + 1)).catch((error) => error);
      return (
        /heap dump that is cut short/.test(cut.message) &&
        (Array.isArray(damaged) || damaged instanceof ParseError)
      );
    },
  );
  await t.resolves(fc.assert(property, SEEDED));
});

t.test('arrays that are larger than the window are read, gzipped too', async (t) => {
  const elements = Array.from({ length: 2000 }, (_, at) => (at < 6 ? at + 1 : null));
  const buffers = Array.from({ length: 6 }, (_, at) => ({
    bytes: Buffer.alloc(at === 2 ? 20e6 : 1e6, 'secret'),
  }));
  const [{ objects }] = await readDumps(gzipSync(hprofOf([{ elements }, ...buffers]), { level: 1 }));
  t.match(findHolders(objects), [
    { path: 'App.ROOT', type: '[LPair;', bytes: 25e6 + 6 * 16 + 8016, heldBy: 'static field' },
  ]);
});
