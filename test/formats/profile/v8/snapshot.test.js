import fc from 'fast-check';
import t from '#tap';
import { ParseError } from '#src/formats/errors.js';
import { heapOf, reachable, readDumps, snapshotOf } from '../../../support/dumps.js';

const SEEDED = { seed: 25, numRuns: 100 };
const anyHeap = fc.integer({ min: 2, max: 12 }).chain((count) => {
  const reference = fc.tuple(
    fc.constantFrom('next', 'a"]}\\', 'é'),
    fc.nat(count - 1),
    fc.constantFrom('property', 'internal', 'weak'),
  );
  const object = fc.record({
    type: fc.constantFrom('Order', 'Cart'),
    size: fc.nat(2 ** 31),
    references: fc.array(reference, { maxLength: 3 }),
  });
  return fc.array(object, { minLength: count, maxLength: count });
});
const sizeOf = (objects) => objects.reduce((sum, { size }) => sum + size, 0);

t.test('the types and the live bytes are those written, however the file arrives in pieces', async (t) => {
  const property = fc.asyncProperty(anyHeap, fc.integer({ min: 1, max: 300 }), async (objects, chunkSize) => {
    // Only what follows the start of a file is read in its own pieces.
    const text = snapshotOf(objects).replace('"nodes"', `${' '.repeat(16_200)}"nodes"`);
    const [{ objects: read }] = await readDumps(text, chunkSize + 20);
    const strong = (at) =>
      objects[at].references.flatMap(([, target, kind]) => (kind === 'weak' ? [] : target));
    const orders = objects.slice(1).filter(({ type }) => type === 'Order');
    const { objects: count = 0, bytes = 0 } = read.types.find(({ name }) => name === 'Order') ?? {};
    const live = sizeOf([...reachable(strong)].map((at) => objects[at]));
    return read.bytes === live && count === orders.length && bytes === sizeOf(orders);
  });
  await t.resolves(fc.assert(property, { ...SEEDED, numRuns: 50 }));
});

t.test('a cut is always refused, and damage never crashes the reader', async (t) => {
  const property = fc.asyncProperty(
    anyHeap,
    fc.nat(),
    fc.constantFrom(...'9,]"[{}x-'),
    async (objects, where, byte) => {
      const text = snapshotOf(objects);
      const at = 13 + (where % (text.length - 13));
      const cut = await readDumps(text.slice(0, at)).catch((error) => error);
      const damaged = await readDumps(text.slice(0, at) + byte + text.slice(at + 1)).catch((error) => error);
      return (
        /heap snapshot that is cut short/.test(cut.message) &&
        (Array.isArray(damaged) || damaged instanceof ParseError)
      );
    },
  );
  await t.resolves(fc.assert(property, SEEDED));
});

t.test('an oversized snapshot is refused by its header', async (t) => {
  const root = [{ type: '', size: 0, references: [] }];
  await t.rejects(readDumps(snapshotOf(root, { node_count: 2e8 })), /more than 100,000,000 objects/);
  await t.rejects(readDumps(snapshotOf(root, { edge_count: 2e9 })), /more than 500,000,000 references/);
});

t.test('a key is shown only if it is code', async (t) => {
  const keys = ['sessions', 'alice', 'tok_made_Up7q2ZxWn4bVr9Km3T', 'correctHorseBattery'];
  const text = heapOf(({ add }) => {
    const strings = keys.map((key) => add(key, 32, [], 'string'));
    // All but the user's name are written in the source, and the last is also a value.
    const pool = add(
      '(constant pool)',
      32,
      strings.toSpliced(1, 1).map((string) => ['0', string, 'hidden']),
      'code',
    );
    const store = add(
      'Object',
      32,
      keys.map((key) => [key, add('Buffer', 100_000)]),
    );
    return { store, code: pool, password: strings[3] };
  });
  const [profile] = await readDumps(text);
  const { places } = profile.objects;
  t.strictSame(
    places.filter(({ type }) => type === 'Buffer').map(({ step, instances }) => [step, instances]),
    [
      ['.sessions', 1],
      ['.<key>', 3],
    ],
  );
  t.notMatch(JSON.stringify(profile), /alice|tok_made|Horse/);
});

t.test("a .heapprofile's own functions have the bytes, with their files and lines", async (t) => {
  const call = (functionName, url, selfSize, ...children) => ({
    callFrame: { functionName, url, lineNumber: 6 },
    selfSize,
    children,
  });
  const head = call(
    '(root)',
    '',
    0,
    call('emit', 'node:events', 0, call('keep', 'file:///app/a.js', 100, call('push', '', 20))),
  );
  const [{ stacks }] = await readDumps(JSON.stringify({ head, samples: [] }));
  const frames = { functions: ['keep', 'node:events.emit'], lines: ['/app/a.js:7', 'node:events:7'] };
  t.strictSame(stacks, [
    { ...frames, value: 100 },
    { ...frames, value: 20 },
  ]);
  const collected = { head: { callFrame: { functionName: 'keep', scriptId: '81', url: '' }, selfSize: 9 } };
  t.match(await readDumps(JSON.stringify(collected)), [{ stacks: [{ functions: ['keep'] }] }]);
  await t.rejects(readDumps(JSON.stringify({ head }).slice(0, -9)), /damaged or cut short/);
});
