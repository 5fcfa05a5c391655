import { gzipSync } from 'node:zlib';
import t from '#tap';
import { HEADER_LINE } from '#src/formats/recording/write.js';
import { startKubelet, SUMMARY } from '../support/kubelet.js';
import { fileWith, pageWith } from '../support/pages.js';
import { CLI, run, runKubeleak } from '../support/programs.js';

t.jobs = 2;
const before = fileWith(pageWith(100));
const after = pageWith(500);

t.test('the table shows the culprit at a glance', async (t) => {
  const { status, stdout } = await runKubeleak(['census', '-'], { input: gzipSync(after) });
  t.equal(status, 0);
  t.match(
    stdout,
    /^13,050 series in 78 families\n\n.*\n 2,500 +19.2% +reflector_items_per_list +name 500, quantile 3\n/,
  );
  t.match(stdout, 'The label "name" drives 8 families with 12,000 series');
});

t.test('a URL is read with its token, and the JSON is that of the contract', async (t) => {
  const { url } = await startKubelet(t, { routes: { '/metrics': after }, token: 'secret' });
  const flags = ['--token-file', fileWith('secret'), '--allow-token-over-http', '--output', 'json'];
  const { series, families } = JSON.parse((await runKubeleak(['census', `${url}/metrics`, ...flags])).stdout);
  t.equal(series, 13_050);
  t.match(families[0], {
    name: 'reflector_items_per_list',
    type: 'summary',
    series: 2500,
    labels: [
      { name: 'name', values: 500 },
      { name: 'quantile', values: 3 },
    ],
  });
});

t.test('two inputs show what grew, and what went', async (t) => {
  const input = after.replace('go_threads 27\n', '');
  const { growth, families } = JSON.parse(
    (await runKubeleak(['census', before, '-', '-o', 'json'], { input })).stdout,
  );
  t.equal(growth, 400 * 24 - 1);
  t.equal(families.length, 9);
  t.match(families[0], { series: 2500, growth: 2000, labels: [{ name: 'name', growth: 400 }] });
  t.match(families.at(-1), { name: 'go_threads', series: 0, growth: -1 });
  t.match(
    (await runKubeleak(['census', before, '-'], { input })).stdout,
    /\+2,000 +500 +2,500 +reflector_items_per_list +name \+400/,
  );
});

t.test('a page cut short is never shown as a recovery', async (t) => {
  const { status, stdout } = await runKubeleak(['census', before, '-', '-o', 'json'], {
    input: 'go_threads 1\na{b="',
  });
  t.equal(status, 2);
  t.strictSame(JSON.parse(stdout), { series: 1, truncated: true, families: [] });
});

t.test('names cannot act on the terminal', async (t) => {
  const input = Array.from(
    { length: 100 },
    (_, n) => `{"a\x1b[2J\\nb", __proto__="\u009b31m\u202e${n}"} 1\n`,
  ).join('');
  const table = await runKubeleak(['census', '-'], { input });
  const json = await runKubeleak(['census', '-', '-o', 'json'], { input });
  t.notMatch(table.stdout + json.stdout, /[^\n -~]/);
  t.match(JSON.parse(json.stdout).families, [
    { name: 'a\x1b[2J\nb', labels: [{ name: '__proto__', values: 100 }] },
  ]);
});

t.test('a summary is sent to check', async (t) => {
  t.match(await runKubeleak(['census', '-'], { input: SUMMARY }), {
    status: 2,
    stderr: /summary.*kubeleak check/,
  });
});

t.test("a cgroup's memory.stat is not counted as a page", async (t) => {
  t.match(await runKubeleak(['census', '-'], { input: 'anon 4096\nfile 8192\nkernel 0\n' }), {
    status: 2,
    stderr: /memory\.stat/,
  });
});

t.test('input past a limit is refused under a small heap', async (t) => {
  const bomb = (start, filler, times = 2 ** 20) =>
    fileWith(Buffer.concat([gzipSync(start), ...Array(4000).fill(gzipSync(filler.repeat(times)))]));
  const capped = (...args) => run(process.execPath, ['--max-old-space-size=48', CLI, ...args]);
  t.match(await capped('census', bomb('up 1\nup{a="', 'x')), {
    status: 2,
    stdout: /^At least 1 series/,
    stderr: /a line of more than 262,144 bytes/,
  });
  t.match(await capped('check', bomb('{"node": {', ' ')), { status: 2, stderr: /more than 16 MiB of JSON/ });
  t.match(await capped('check', bomb('', 'prose\n', 2 ** 17)), {
    status: 2,
    stderr: /no goroutine dump in its first/,
  });
  t.match(await capped('check', bomb(HEADER_LINE, '?\n')), {
    status: 2,
    stderr: /1,001 lines could not be parsed/,
  });
  t.match(await capped('check', bomb('', '\n')), { status: 2, stderr: /empty/ });
  t.match(await capped('check', bomb('', '\0')), { status: 2, stderr: /binary/ });
});

t.test("a kubelet's address stands for its metrics page", async (t) => {
  const { url } = await startKubelet(t, { routes: { '/metrics': after } });
  t.match(await runKubeleak(['census', url]), { status: 0, stdout: /^13,050 series/ });
});
