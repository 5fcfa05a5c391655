// `check --run` on real programs with no metrics page, side by side for two minutes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { listProcesses } from '#src/sources/process/system.js';
import { freePort, output, ROOT, run, runKubeleak, scratchFolder } from '../support/programs.js';
import { HOUR, KiB, MiB, near } from '../support/story.js';

const folder = scratchFolder();
const buffers = join(folder, 'buffers');
await output('cc', ['-o', buffers, join(ROOT, 'test/support/commands/buffers.c')]);
const workers = `python3 ${join(ROOT, 'test/support/commands/workers.py')} ${folder}`;
const options = { cwd: ROOT, timeout: 300_000 };

async function soak(command, ...args) {
  const { status, stdout } = await runKubeleak(
    ['check', '--run', command, '--duration=2m', '-o', 'json', ...args],
    options,
  );
  return { status, ...JSON.parse(stdout) };
}

async function record(name, command) {
  const file = join(folder, name);
  await runKubeleak(['record', '--run', command, '--duration=130s', '--out', file], options);
  return file;
}

async function withLatePage() {
  const port = await freePort();
  const server = `require('http').createServer((_, reply) => reply.end('jvm_threads_live_threads 9\\\\n')).listen(${port}, '127.0.0.1')`;
  return soak(
    `${buffers} leak & sleep 3; timeout 280 node -e "${server}"`,
    `--target=shop=http://127.0.0.1:${port}/metrics`,
  );
}

/** The README's command, with its report sent to a scratch file. */
async function example() {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const report = join(folder, 'report.html');
  const result = await run('sh', ['-c', scripts.example.replaceAll('report.html', report)], options);
  return { ...result, html: readFileSync(report, 'utf8') };
}

const [leakInC, healthyC, leakInWorker, healthyWorkers, both, leaky, before, again, after] =
  await Promise.all([
    soak(`${buffers} leak`),
    soak(buffers),
    soak(`${workers} leak`),
    soak(workers),
    withLatePage(),
    example(),
    record('before', 'node examples/leaky.mjs'),
    record('again', 'node examples/leaky.mjs'),
    record('after', 'node examples/leaky.mjs --fixed'),
  ]);

t.test('a leak in C, and in one Python worker of four, fails at its rate', async (t) => {
  for (const [{ status, findings }, bytes] of [
    [leakInC, 8 * KiB],
    [leakInWorker, 32 * KiB],
  ]) {
    t.strictSame([status, findings.map(({ cause }) => cause)], [1, ['unexplained-growth']]);
    near(t, findings[0].growthBytesPerSecond, 20 * bytes, 0.25, 'bytes a second');
  }
  const { residentBytes } = leakInWorker.findings[0].evidence;
  t.ok(residentBytes < 200 * MiB, `the 64 MiB that five processes share count once, in ${residentBytes}`);
});

t.test('their healthy twins pass, and say what they would have shown', async (t) => {
  for (const { status, judged, unknown } of [healthyC, healthyWorkers]) {
    t.strictSame([status, unknown, judged.length], [0, [], 1]);
    t.ok(judged[0].smallestVisibleBytesPerSecond * HOUR < 512 * MiB);
  }
});

t.test('with a page, it waits for it, and adds the memory that the page leaves out', async (t) => {
  t.match(both, { status: 1, findings: [{ subject: { target: 'shop' } }], unread: undefined });
});

t.test('the example gives a verdict and a report, and its fix shows against a baseline', async (t) => {
  t.match(leaky, { stderr: /1 finding/, html: /^<!doctype html>[^]*unexplained-growth[^]*<svg/i });
  const compare = async (later, earlier) => {
    const { status, stdout } = await runKubeleak([
      'check',
      '--soak',
      later,
      '--baseline',
      earlier,
      '-o',
      'json',
    ]);
    return [status, ...JSON.parse(stdout).comparison.map(({ change }) => change)];
  };
  t.strictSame(await compare(after, before), [0, 'better']);
  t.strictSame(await compare(before, after), [1, 'worse']);
  t.strictSame(await compare(again, before), [1, 'same']);
});

t.test('nothing is left running', async (t) => {
  const commandOf = ({ pid }) => readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  const left = listProcesses().filter((each) => {
    try {
      return commandOf(each).includes(folder);
    } catch {
      return false;
    }
  });
  t.strictSame(left, []);
});
