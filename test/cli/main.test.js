import { readFileSync } from 'node:fs';
import t from '#tap';
import { fileWith } from '../support/pages.js';
import { CLI, ROOT, run, runKubeleak } from '../support/programs.js';

t.test('--version and --help', async (t) => {
  const { version } = JSON.parse(readFileSync(`${ROOT}/package.json`));
  t.match(await runKubeleak(['--version']), { status: 0, stdout: `${version}\n` });
  t.match(await runKubeleak(['census', '--help']), { status: 0, stdout: /Examples:\n.*\n.*kubeleak census/ });
});

t.test('wrong usage exits with 2, and prints no result', async (t) => {
  const cases = [
    [[], /Usage: kubeleak/],
    [['chek'], /Did you mean check/],
    [['doctor', 'http://127.0.0.1:1'], /too many arguments.*\nName a target with --kubelet URL/],
    [['check', '--output', 'xml'], /table, json, markdown/],
    [['census', 'absent.txt'], /^kubeleak: Cannot read absent.txt. There is no such file/],
  ];
  for (const [args, stderr] of cases) t.match(await runKubeleak(args), { status: 2, stdout: /^$/, stderr });
});

t.test('a crash exits with 2, not with the 1 of a finding', async (t) => {
  const sabotage = fileWith(
    "process.once('beforeExit', () => Promise.reject(new Error('boom')));",
    'crash.cjs',
  );
  const { status, stderr } = await run(process.execPath, ['-r', sabotage, CLI, 'census', '-'], {
    input: 'up 1\n',
  });
  t.equal(status, 2);
  t.match(stderr, /crashed.*\nError: boom/);
});

t.test('a closed pipe ends quietly', async (t) => {
  const page = fileWith(Array.from({ length: 9000 }, (_, index) => `family_${index} 1\n`).join(''));
  const script = '{ "$0" "$1" census "$2" --output json; echo "status $?" >&2; } | head -1';
  t.match(await run('sh', ['-c', script, process.execPath, CLI, page]), {
    stdout: /^\{\n$/,
    stderr: /^status 0\n$/,
  });
});
