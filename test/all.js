// Runs the test files given, or every *.test.js, or with --slow every *.slow.js, and prints TAP.
// The `tap` command would load a TypeScript compiler and two more hooks into each, at 2 s of CPU a file.
import { readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import t from '#tap';

const FILE_TIMEOUT_MS = 180_000;

const { values, positionals: named } = parseArgs({
  allowPositionals: true,
  options: { slow: { type: 'boolean' } },
});
const all = readdirSync(import.meta.dirname, { recursive: true })
  .filter((name) => name.endsWith(values.slow ? '.slow.js' : '.test.js'))
  .map((name) => relative('.', join(import.meta.dirname, name)))
  // Long files first, so that no core idles at the end.
  .sort((a, b) => statSync(b).size - statSync(a).size);

t.setTimeout(0);
// Many tests wait on sockets and timers.
t.jobs = Math.min(availableParallelism() + 1, 8);
const failed = [];
await Promise.all(
  (named.length > 0 ? named : all).map(async (name) => {
    // tap adds its process tracking to the NODE_OPTIONS of whatever it spawns.
    const command = [
      `TAP_TIMEOUT=${FILE_TIMEOUT_MS / 1000}`,
      `NODE_OPTIONS=${process.env.NODE_OPTIONS ?? ''}`,
      process.execPath,
      name,
    ];
    const result = await t.spawn('/usr/bin/env', command, { timeout: FILE_TIMEOUT_MS, at: null }, name);
    if (!result?.ok) failed.push(name);
  }),
);
process.on('exit', () => failed.forEach((name) => console.log(`# FAILED: ${name}`)));
