import t from '#tap';
import { KnownText } from '#src/system/speed-ups/known-text.js';
import { createRandom } from '#src/simulate/random.js';

const bytes = Buffer.alloc(64);
const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

t.test('a text is read once, wherever it stands and whatever follows it', async (t) => {
  const reads = [];
  const known = new KnownText(view, (start, end) => reads.push(bytes.toString('latin1', start, end)));
  bytes.write('le=up_total{up_total le_');
  t.same(
    [known.at(0, 2), known.at(3, 11), known.at(12, 20), known.at(21, 23), known.at(21, 24)],
    [1, 2, 2, 1, 3],
  );
  t.same(reads, ['le', 'up_total', 'le_']);
});

t.test('texts whose hashes collide keep their own meanings', async (t) => {
  const random = createRandom(1);
  const known = new KnownText(view, () => view.getBigUint64(0));
  let wrong = 0;
  // Among so many, a few collide before the earlier one is forgotten.
  for (let text = 0; text < 2e6; text++) {
    for (const at of [0, 4]) view.setUint32(at, random.between(0, 2 ** 32));
    if (known.at(0, 8) !== view.getBigUint64(0)) wrong++;
  }
  t.equal(wrong, 0);
});
