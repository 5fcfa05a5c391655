// Rewrites the generated files that are stale, and prints their paths.
import { resolve } from 'node:path';
import { staleFiles, writeFiles } from '#src/alerting/folder.js';
import { generatedFiles } from './generated.js';

const root = resolve(import.meta.dirname, '..');
const files = await generatedFiles();
const stale = await staleFiles(root, files);
await writeFiles(root, new Map(stale.map((path) => [path, files.get(path)])));
console.log(stale.join('\n') || 'Nothing was stale.');
