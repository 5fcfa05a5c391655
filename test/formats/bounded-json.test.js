import t from '#tap';
import { parseJson } from '#src/formats/bounded-json.js';
import { run } from '../support/programs.js';

t.test('values are counted outside strings only, in text and in bytes', async (t) => {
  for (const as of [String, Buffer.from]) {
    const quoted = { a: '{[,,,\\",,,,{{{', b: '\\' };
    t.strictSame(parseJson(as(JSON.stringify(quoted)), { maxValues: 2 }), quoted);
    t.strictSame(parseJson(as('[1,2,3]'), { maxValues: 3 }), [1, 2, 3]);
    for (const text of ['[1,2,3,4]', '[[[[]]]]', '["\\\\",{},{}]'])
      t.throws(() => parseJson(as(text), { maxValues: 3 }), { failure: 'too-large' }, text);
    t.equal(parseJson(as('[1,')), undefined);
  }
});

t.test('under a small heap, the costliest shapes are parsed or refused, and never abort', async (t) => {
  const script = `
    import { parseJson } from '${import.meta.resolve('#src/formats/bounded-json.js')}';
    const shapes = [() => '{}', (i) => '{"k' + i + '":0}', () => '"' + 'x'.repeat(500) + '"'];
    for (const shape of shapes) {
      try {
        let items = Buffer.from('0');
        for (let i = 0; ; ) {
          const more = Array.from({ length: 1000 + Math.min(i, 100000) }, () => shape(i++));
          items = Buffer.concat([items, ...more.map((item, at) => Buffer.from(',' + item))]);
          parseJson(Buffer.concat([Buffer.from('['), items, Buffer.from(']')]));
        }
      } catch (error) {
        console.log(error.failure);
      }
    }`;
  const heap = ['--max-old-space-size=48', '--max-semi-space-size=1'];
  const { status, stdout } = await run(process.execPath, [...heap, '--input-type=module', '-e', script]);
  t.strictSame([status, stdout], [0, 'too-large\n'.repeat(3)]);
});
