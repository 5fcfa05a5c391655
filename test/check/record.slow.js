import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { METRICS_PAGE, startKubelet } from '../support/kubelet.js';
import { fileWith, pageWith } from '../support/pages.js';
import { runKubeleak, scratchFolder, startKubeleak, waitUntil } from '../support/programs.js';

t.jobs = 3;
const record = (kubelet, ...flags) => [
  'record',
  '--kubelet',
  `worker-1=${kubelet.url}`,
  '--interval',
  '1s',
  ...flags,
];

t.test('a redacted recording holds no name or token, and still shows the leak', async (t) => {
  const kubelet = await startKubelet(t, { routes: { '/metrics': pageWith(4000) }, token: 'secret' });
  const auth = ['--token-file', fileWith('secret'), '--allow-token-over-http'];
  const { status, stdout } = await runKubeleak(
    record(kubelet, ...auth, '--redact', '--duration', '3s', '--out', '-'),
  );
  t.equal(status, 0);
  t.notMatch(stdout, /secret|worker|shop|cart|object_|127\.0\.0\.1/);
  t.match(await runKubeleak(['check', '-'], { input: stdout }), { status: 1, stdout: /series-leak/ });
});

t.test('--bodies keeps whole responses, and a signal ends it cleanly', async (t) => {
  const out = join(scratchFolder(), 'recording.jsonl');
  const recorder = startKubeleak(t, record(await startKubelet(t), '--bodies', '--out', out));
  await waitUntil('a body', () => readFileSync(out, 'utf8').includes(JSON.stringify(METRICS_PAGE)));
  t.match(await recorder.stop('SIGINT'), { status: 0, stderr: /Recorded .* kubeleak check / });
});

t.test('a gzipped recording opens after a kill', async (t) => {
  const out = join(scratchFolder(), 'recording.jsonl.gz');
  const recorder = startKubeleak(t, record(await startKubelet(t), '--out', out));
  await waitUntil('some polls', () => existsSync(out) && statSync(out).size > 500);
  await recorder.stop('SIGKILL');
  t.match(await runKubeleak(['check', out]), { status: 0, stdout: /of 1 kubelet/ });
});

t.test('a second recorder leaves the file to the first, and takes it over after a kill', async (t) => {
  const out = join(scratchFolder(), 'recording.jsonl');
  const flags = record(await startKubelet(t), '--out', out);
  const first = startKubeleak(t, flags);
  const start = await waitUntil('a poll', () => /^.*\n.*\n/.exec(readFileSync(out, 'utf8')));
  t.match(await runKubeleak(flags), { status: 2, stderr: /Another kubeleak is recording/ });
  t.ok(readFileSync(out, 'utf8').startsWith(start[0]));
  await first.stop('SIGKILL');
  t.match(await runKubeleak([...flags, '--duration', '1s']), { status: 0 });
  t.notOk(existsSync(`${out}.lock`));
});

t.test('a start that fails leaves an earlier recording whole', async (t) => {
  const kubelet = await startKubelet(t);
  const out = fileWith('earlier');
  t.match(await runKubeleak(record(kubelet, '--out', out, '--token-file', `${out}.absent`)), { status: 2 });
  t.equal(readFileSync(out, 'utf8'), 'earlier');
  t.match(await runKubeleak(record(kubelet, '--out', `${out}/x`)), {
    status: 2,
    stderr: /Cannot write the recording .* Give --out a file/,
  });
});
