// Runs the test files given, or every *.test.js, or with --slow every *.slow.js, and prints TAP.
// The `tap` command would load a TypeScript compiler and two more hooks into each, at 2 s of CPU a file.
import { readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import t from '#tap';

const PROCESS_TIMEOUT_MS = 420_000;
// Many tests wait on sockets and timers.
const JOBS = Math.min(availableParallelism() + 1, 8);

const { values, positionals: named } = parseArgs({
  allowPositionals: true,
  options: { slow: { type: 'boolean' } },
});

function filesEndingIn(ending) {
  return readdirSync(import.meta.dirname, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => relative('.', join(import.meta.dirname, name)))
    .sort();
}

/** The arguments of each process, by its name. */
function processes() {
  if (named.length > 0) return named.map((name) => [name, [name]]);
  if (values.slow) {
    // Long files first, so that no core idles at the end.
    const files = filesEndingIn('.slow.js').sort((a, b) => statSync(b).size - statSync(a).size);
    return files.map((name) => [name, [name]]);
  }
  // Loading tap and kubeleak and warming up the detector would take as long as the tests, if each file did it.
  const files = filesEndingIn('.test.js');
  return Array.from({ length: JOBS }, (_, job) => [
    `part ${job + 1} of ${JOBS}`,
    [join(import.meta.dirname, 'support/batch.js'), ...files.filter((_, index) => index % JOBS === job)],
  ]);
}

t.setTimeout(0);
t.jobs = JOBS;
const failed = [];
await Promise.all(
  processes().map(async ([name, args]) => {
    // tap adds its process tracking to the NODE_OPTIONS of whatever it spawns.
    const command = [
      `TAP_TIMEOUT=${PROCESS_TIMEOUT_MS / 1000}`,
      `NODE_OPTIONS=${process.env.NODE_OPTIONS ?? ''}`,
      process.execPath,
      ...args,
    ];
    const result = await t.spawn('/usr/bin/env', command, { timeout: PROCESS_TIMEOUT_MS, at: null }, name);
    const files = result?.failures.map((failure) => failure.name).filter((each) => args.includes(each)) ?? [];
    if (!result?.ok) failed.push(...(files.length > 0 ? files : [name]));
  }),
);
process.on('exit', () => failed.forEach((name) => console.log(`# FAILED: ${name}`)));
