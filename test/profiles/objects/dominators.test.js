import fc from 'fast-check';
import t from '#tap';
import { retainedSizes } from '#src/profiles/objects/dominators.js';
import { reachable } from '../../support/dumps.js';

function graphOf(lists, sizes) {
  const firstReference = new Uint32Array(lists.length + 1);
  lists.forEach((list, at) => (firstReference[at + 1] = firstReference[at] + list.length));
  return { firstReference, targets: Uint32Array.from(lists.flat()), sizeOf: Uint32Array.from(sizes) };
}

t.test('an object retains exactly what could not be reached without it', async (t) => {
  const anyGraph = fc.integer({ min: 1, max: 26 }).chain((count) => {
    const targets = fc.array(fc.nat(count - 1), { maxLength: 4 });
    return fc.array(targets, { minLength: count, maxLength: count });
  });
  const agrees = (lists) => {
    // With a bit for each object, equal sums are equal sets.
    const sizes = lists.map((_, at) => 2 ** at);
    const sizeWithout = (object) =>
      [...reachable((at) => lists[at], object)].reduce((sum, at) => sum + sizes[at], 0);
    const retained = retainedSizes(graphOf(lists, sizes), 2 ** lists.length);
    return lists.every((_, object) => retained[object] === sizeWithout() - sizeWithout(object));
  };
  t.doesNotThrow(() => fc.assert(fc.property(anyGraph, agrees), { seed: 25, numRuns: 1500 }));
});

t.test('a long list that is linked both ways belongs to its owner, in a heap past 4 GiB too', async (t) => {
  const length = 100_000;
  const links = Array.from({ length }, (_, at) => [Math.min(at + 2, length), Math.max(at, 1)]);
  const graph = graphOf([[1, length], ...links], Array(length + 1).fill(2 ** 20));
  const retained = retainedSizes(graph, (length + 1) * 2 ** 20);
  t.strictSame([retained[0], retained[1], retained[length / 2]], [(length + 1) * 2 ** 20, 2 ** 20, 2 ** 20]);
});
