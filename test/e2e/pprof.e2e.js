// `kubeleak profile` beside `go tool pprof`, on every real profile and on those of a program with a planted leak.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { buildGo, pprofTop } from '../support/go.js';
import { protobuf } from '../support/profiles.js';
import { CLI, dataPath, output, run, runKubeleak, scratchFolder } from '../support/programs.js';

const byName = (a, b) => (a.name < b.name ? -1 : 1);
const json = async (...args) => JSON.parse((await runKubeleak([...args, '--output', 'json'])).stdout);

async function sameAsPprof(t, ...files) {
  const [ours, theirs] = await Promise.all([json('profile', ...files), pprofTop(...files)]);
  const figures = ({ type, total, functions }) => ({
    type,
    total,
    functions: functions.map(({ name, flat, cum }) => ({ name, flat, cum })).sort(byName),
  });
  t.ok(theirs.functions.length > 0);
  t.strictSame(figures(ours), figures(theirs), files.map((file) => basename(file)).join(' to '));
  return ours;
}

t.test('the real profiles, alone and in pairs', async (t) => {
  const folders = [dataPath('control-plane'), dataPath('public/profiles')];
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const profiles = files.filter((file) => /\.pb\.gz$|\.heap$/.test(file));
  t.equal(profiles.length, 10);
  for (const file of profiles) {
    await sameAsPprof(t, file);
    if (file.includes('-after.')) await sameAsPprof(t, file.replace('-after.', '-before.'), file);
  }
});

t.test('a planted leak', async (t) => {
  const folder = scratchFolder();
  const source = join(import.meta.dirname, '../support/planted/planted.go');
  await output(await buildGo(source), [folder]);
  const pair = (form, moments = ['before', 'after']) =>
    moments.map((moment) => join(folder, `${moment}.${form}`));
  const cumOf = ({ functions }, name) => functions.find((each) => each.name === name)?.cum;

  const heap = await sameAsPprof(t, ...pair('heap.pb.gz'));
  t.ok(cumOf(heap, 'main.fillCache') < 0, 'what was freed is negative');
  t.equal(cumOf(heap, 'main.descend'), cumOf(heap, 'main.remember'), 'recursion counts once');
  await sameAsPprof(t, ...pair('heap.pb.gz').toReversed());
  await sameAsPprof(t, ...pair('goroutine.pb.gz'));

  const text = await json('profile', ...pair('heap.txt'));
  t.equal(
    cumOf(text, 'main.remember'),
    cumOf(heap, 'main.remember'),
    'the text form is scaled to the same bytes',
  );

  const found = async (files) =>
    (await json('check', ...files)).findings.map(({ cause, functions }) => [cause, functions[0].name]);
  for (const form of ['heap.pb.gz', 'heap.txt']) {
    t.match((await found(pair(form))).join(), /^heap-leak,main\.makeSlice\[[^,]*$/, form);
    t.strictSame(await found(pair(form, ['after', 'steady'])), [], `${form}, steady`);
  }
  for (const form of ['goroutine.pb.gz', 'goroutine.txt', 'goroutine.full.txt']) {
    t.strictSame(await found(pair(form)), [['goroutine-leak', 'main.awaitReply']], form);
    t.strictSame(await found(pair(form, ['after', 'steady'])), [], `${form}, steady`);
  }

  const code = readFileSync(source, 'utf8').split('\n');
  for (const form of ['heap.pb.gz', 'heap.txt', 'goroutine.pb.gz', 'goroutine.txt', 'goroutine.full.txt']) {
    const [{ file, line }] = (await json('check', ...pair(form))).findings[0].functions;
    t.equal(file, source);
    t.match(code[line - 1], form.startsWith('heap') ? /make\(/ : /<-/, `${form} has the line`);
  }
});

t.test('past a limit comes a refusal, under a heap of 128 MiB', async (t) => {
  const whole = protobuf([[1, 'main.main']]);
  const repeated = (record, count) => Buffer.concat([whole, Buffer.alloc(record.length * count, record)]);
  // A sample with the values 1 and 1, and 127 times the first location.
  const deepSample = Buffer.from([0x12, 0x85, 0x01, 0x12, 2, 1, 1, 0x0a, 127, ...Array(127).fill(1)]);
  const cases = [
    [/32 MiB of profile/, repeated(Buffer.from([0x60, 1]), 100e6)],
    [/250,000 samples/, repeated(Buffer.from([0x12, 0]), 15e6)],
    [/2,000,000 frames/, repeated(deepSample, 200_000)],
    [/2,048 frames/, protobuf([[1, ...Array(1e6).fill('main.again')]])],
  ];
  for (const [message, bytes] of cases) {
    const file = join(scratchFolder(), 'heap.pb.gz');
    writeFileSync(file, gzipSync(bytes, { level: 1 }));
    const refusal = await run(process.execPath, [
      '--max-old-space-size=128',
      CLI,
      'profile',
      file,
      file,
      '-o',
      'json',
    ]);
    t.match(refusal, { status: 2, stderr: message }, message.source);
  }
});
