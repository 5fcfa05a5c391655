import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from '#tap';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));

/** Imports of types and lazy imports count too: a reader has to follow them all the same. */
function importsOf(file) {
  const found = readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*)\.js'/g);
  return [...found].map(([, path]) => join(dirname(file), `${path}.ts`));
}

function circlesIn(files, importsOf) {
  const [circles, done] = [[], new Set()];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' -> '));
    if (done.has(file)) return;
    done.add(file);
    for (const next of importsOf(file)) visit(next, [...path, file]);
  }
  for (const file of files) visit(file, []);
  return circles;
}

t.test('no file imports itself by way of others', async (t) => {
  const example = { a: ['b', 'c'], b: ['c'], c: ['a'] };
  t.strictSame(
    circlesIn(['a'], (file) => example[file]),
    ['a -> b -> c -> a'],
  );
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith('.ts'));
  t.strictSame(circlesIn(files, importsOf), []);
});
