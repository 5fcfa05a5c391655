// Times whole processes, start-up included.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const GNU_TIME = '/usr/bin/time';

export const KUBELEAK = [process.execPath, resolve(import.meta.dirname, '../dist/cli/main.js')];

/** Gives `use` a folder that is removed afterwards. */
export function withScratchFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'kubeleak-bench-'));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function writePieces(path, pieces) {
  const file = openSync(path, 'w');
  for (const piece of pieces) writeSync(file, piece);
  closeSync(file);
  return path;
}

/** A command fails the benchmark unless it exits with one of `statuses` and its output matches `expect`. */
function timeOnce({ command, stdin, expect = /(?:)/, statuses = [0] }, folder) {
  if (!existsSync(GNU_TIME))
    throw new Error(`The benchmark needs GNU time at ${GNU_TIME}: apt install time.`);
  const figures = join(folder, 'time.txt');
  const input = stdin ? openSync(stdin, 'r') : 'ignore';
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    GNU_TIME,
    ['-q', '-o', figures, '-f', '%U %S %M', ...command],
    {
      stdio: [input, 'pipe', 'pipe'],
      encoding: 'utf8',
    },
  );
  const wall = (performance.now() - start) / 1000;
  if (stdin) closeSync(input);
  if (!statuses.includes(status) || !expect.test(stdout))
    throw new Error(`${command.join(' ')} went wrong:\n${stderr}${stdout}`);
  const [user, system, kibibytes] = readFileSync(figures, 'utf8').split(' ').map(Number);
  return { wall, cpu: user + system, mebibytes: kibibytes / 1024 };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each contender with the medians of its runs. They take turns, so that a busy moment hits all alike. */
export function race(contenders, runs, folder) {
  const rounds = Array.from({ length: runs }, () => contenders.map((each) => timeOnce(each, folder)));
  return contenders.map(({ name }, index) => {
    const of = (figure) => median(rounds.map((round) => round[index][figure]));
    return { name, wall: of('wall'), cpu: of('cpu'), mebibytes: of('mebibytes') };
  });
}

export const FIGURES = ['WALL s', 'CPU s', 'PEAK MiB'];
export const figuresOf = ({ wall, cpu, mebibytes }) => [
  wall.toFixed(2),
  cpu.toFixed(2),
  mebibytes.toFixed(0),
];
