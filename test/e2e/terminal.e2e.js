// On a real pseudo-terminal, which `script` makes.
import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import t from '#tap';
import { saveFiles } from '../support/check.js';
import { CLI } from '../support/programs.js';
import { weekAsCsv } from '../support/reports.js';

const LONG = 'a_series_whose_name_is_far_too_long_for_one_column_of_a_table_bytes';
const { folder } = saveFiles({
  'week.csv': weekAsCsv({ cart_bytes: 40, web_bytes: 60, [LONG]: 80, db_bytes: 0 }),
});
const check = `'${process.execPath}' '${CLI}' check week.csv --limit 1Gi || true`;
const run = (program, args, env) =>
  execFileSync(program, args, {
    cwd: folder,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { PATH: process.env.PATH, TERM: 'xterm', ...env },
  });
const onTerminal = (env) =>
  run('script', ['-qc', `stty cols 80; ${check}`, '/dev/null'], env).replaceAll('\r', '');

t.test('at 80 columns: colour, a line for each finding, and charts that fit', async (t) => {
  const coloured = onTerminal();
  const plain = onTerminal({ NO_COLOR: '1' });
  t.match(coloured, '\u001b[36m');
  t.equal(stripVTControlCharacters(coloured), plain, 'NO_COLOR takes the colour and nothing else');
  t.match(plain, /\n {2}STATE.*\n(?: {2}\w+ +unexplained-growth .* days left\n){3}\n/);
  t.equal(plain.match(/^ +0 ┤[▁-█]{50,}$/gm).length, 3);
  // A command is never wrapped, so that it can be pasted.
  t.strictSame(
    plain.split('\n').filter((line) => line.length > 80 && !/^ {4}kube/.test(line)),
    [],
  );
});

t.test('a pipe gets the charts, whole names and no colour', async (t) => {
  const piped = run('sh', ['-c', check]);
  t.equal(stripVTControlCharacters(piped), piped);
  t.match(piped, new RegExp(`unexplained-growth +${LONG} .*█`, 's'));
});
