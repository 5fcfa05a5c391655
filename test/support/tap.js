// Tests import tap through this file, as '#tap', so that none can pass or fail on an old build.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import root from 'tap';

const [src, dist] = ['src', 'dist'].map((name) => join(import.meta.dirname, '../..', name));
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(ending));

// tsc leaves unchanged output alone, but every build ends by marking this file executable.
const builtAt = statSync(join(dist, 'cli/main.js'), { throwIfNoEntry: false })?.ctimeMs ?? 0;
const changed = filesIn(src, '.ts').find((name) => statSync(join(src, name)).mtimeMs > builtAt);
if (changed) throw new Error(`src/${changed} is newer than the build. Run: npm run build`);

const orphan = filesIn(dist, '.js').find((name) => !existsSync(join(src, name.replace(/js$/, 'ts'))));
if (orphan) throw new Error(`dist/${orphan} has no source any more. Run: rm -r dist && npm run build`);

let fileTest = root;
export { fileTest as default };

/** Gives the next file that is imported a test of its own, in place of the root. */
export function setFileTest(t) {
  fileTest = t;
}
