// Runs the zoo and records it, a file for each case. It takes about 8 GiB of memory.
// Usage: node test/zoo/record.js FOLDER [--seconds 300] [--order-bytes 8192] [--only PATTERN] [--bodies]
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { CLI, output, scratchFolder } from '../support/programs.js';
import { CASES } from './cases.js';
import { buildCases, startCase } from './start.js';

/** As many as `check --soak` makes. */
const POLLS = 120;
/** So few start together that each is recorded from its first seconds. */
const BATCH = 12;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '300' },
    'order-bytes': { type: 'string', default: '8192' },
    only: { type: 'string', default: '' },
    bodies: { type: 'boolean' },
  },
});
const [folder] = positionals;
const [seconds, orderBytes] = [Number(values.seconds), Number(values['order-bytes'])];

async function record(cases, urls) {
  const file = join(scratchFolder(), 'zoo.jsonl');
  const targets = cases.flatMap(({ name }, index) => ['--target', `${name}=${urls[index]}`]);
  const timing = ['--duration', `${seconds}s`, '--interval', `${seconds / POLLS}s`];
  const args = ['record', '--out', file, ...timing, ...targets, ...(values.bodies ? ['--bodies'] : [])];
  await output(process.execPath, [CLI, ...args], { timeout: 2000 * seconds });
  const [header, ...lines] = readFileSync(file, 'utf8').split(/(?<=\n)/);
  for (const { name } of cases) {
    const own = lines.filter((line) => line.includes(`"target":"${name}"`));
    writeFileSync(join(folder, `${name}.jsonl.gz`), gzipSync(header + own.join(''), { level: 9 }));
  }
}

const cases = CASES.filter(({ name }) => new RegExp(values.only).test(name));
mkdirSync(folder, { recursive: true });
await buildCases(cases);
const batches = [];
for (let first = 0; first < cases.length; first += BATCH) {
  const batch = cases.slice(first, first + BATCH);
  const stops = [];
  const t = { teardown: (stop) => stops.push(stop) };
  const urls = await Promise.all(batch.map((each) => startCase(t, each, { seconds, orderBytes })));
  batches.push(record(batch, urls).finally(() => Promise.all(stops.map((stop) => stop()))));
}
await Promise.all(batches);
