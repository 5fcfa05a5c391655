// Runs every kubeleak command that the manual shows, with loopback stand-ins for the addresses in it.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { stringify } from 'yaml';
import t from '#tap';
import { nodeObject, podObject, startApiServer } from '../support/api-server.js';
import { heapOf, hprofOf } from '../support/dumps.js';
import { METRICS_PAGE, startKubelet } from '../support/kubelet.js';
import { PAGES, textOf } from '../support/manual.js';
import { protobuf } from '../support/profiles.js';
import { CLI, ROOT, scratchFolder, start, startPrometheus, waitUntil } from '../support/programs.js';

function commandsIn(page) {
  const blocks = [...textOf(page).matchAll(/```(?:sh|shell|bash)\n(.*?)```/gs)].map(([, block]) =>
    block.replace(/\\\n\s*/g, ''),
  );
  // A command may end with a comment, or with the bracket of its subshell.
  return blocks.flatMap((block) =>
    [...block.matchAll(/(?:^ *|\| )kubeleak (.*?)(?:\)| +#.*)?$/gm)].map(([, words]) => words),
  );
}

t.test('every command runs', async (t) => {
  const api = await startApiServer(t);
  const kubelet = await startKubelet(t, { tls: api.ca.server() });
  const application = await startKubelet(t);
  const prometheus = await startPrometheus(t, { config: {} });
  api.put(nodeObject('worker-1', { port: kubelet.port }), podObject('cart-1', 'worker-1'));
  const cwd = scratchFolder();
  const profile = protobuf([[2 ** 20, 'main.main']]);
  const hours = Array.from({ length: 48 }, (_, hour) => 1767225600 + 3600 * hour);
  const pods = { kind: 'List', items: [{ kind: 'Pod', ...podObject('cart-1', 'worker-1') }] };
  const snapshot = heapOf(({ add }) => ({ cache: add('Map', 100) }));
  const heapDump = hprofOf([{ bytes: Buffer.alloc(100) }]);
  const files = {
    'before.pb.gz': gzipSync(profile),
    'after.pb.gz': gzipSync(protobuf([[2 ** 21, 'main.main']])),
    'memory.csv': ['time,memory', ...hours.map((time) => `${time},${2 ** 28}`), ''].join('\n'),
    'memory.log': hours
      .map(
        (time) =>
          `${new Date(1000 * time).toISOString()}\nPOD NAME CPU(cores) MEMORY(bytes)\ncart-1 app 5m 256Mi\n`,
      )
      .join(''),
    'memory.json': JSON.stringify({
      status: 'success',
      data: {
        resultType: 'matrix',
        result: [
          { metric: { __name__: 'container_memory_rss' }, values: hours.map((time) => [time, `${2 ** 28}`]) },
        ],
      },
    }),
    'before.heapsnapshot': snapshot,
    'after.heapsnapshot': snapshot,
    ...Object.fromEntries(['java_pid1', 'before', 'after'].map((name) => [`${name}.hprof`, heapDump])),
    'after.jsonl.gz': readFileSync(join(ROOT, 'test/zoo/recordings/held-out/go-steady.jsonl.gz')),
    ...Object.fromEntries(
      ['metrics.txt', 'monday.txt', 'before.txt', 'after.txt'].map((name) => [name, METRICS_PAGE]),
    ),
    'tuesday.txt.gz': gzipSync(METRICS_PAGE),
    'pods.json': JSON.stringify(pods),
    'pods.yaml': stringify(pods),
    'goroutines.txt': 'goroutine profile: total 2\n2 @ 0x1 0x2\n#\t0x1\tmain.main+0x1\t/src/main.go:1\n',
    'kubeleak.yaml': 'interval: 30s\n',
    'local.yaml': readFileSync(api.kubeconfig, 'utf8').replaceAll('"test"', '"local"'),
    token: 'a-token\n',
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  for (const name of ['server', 'server-old', 'server-new', 'steady-load'])
    writeFileSync(join(cwd, name), '#!/bin/sh\nexec sleep 60\n', { mode: 0o755 });
  copyFileSync(api.ca.certFile, join(cwd, 'ca.crt'));

  const shown = new Set(PAGES.flatMap(commandsIn));
  t.ok(shown.size >= 15, 'the commands were found');
  // What writes a file goes before what reads it.
  const writes = (words) => Number(words.includes('--out ') && !words.includes('--check'));
  for (const words of [...shown].sort((a, b) => writes(b) - writes(a))) {
    const serves = /^(serve|demo)/.test(words);
    const watches = /^(check|record)( --(?!prometheus|soak \w)|$)/.test(words);
    const local = words
      .replace(/(--prometheus )\S+/, `$1${prometheus.url} --allow-token-over-http`)
      // Under these names, other commands want metrics pages.
      .replace('profile before.txt after.txt', 'profile goroutines.txt goroutines.txt')
      .replace('https://worker-1:10250', kubelet.url)
      .replace(/(--target (?:\w+=)?)\S+/, `$1${application.url}`)
      .replace(/ --(duration|listen) \S+/, '');
    if (/\/\/(?!127\.0\.0\.1:)/.test(local))
      throw new Error(`This test has no stand-in for the address in: ${words}`);
    const line = `exec "$0" "$1" ${local}${serves ? ' --listen 127.0.0.1:0' : ''}${watches ? ' --duration 2s' : ''}`;
    const running = start(t, 'sh', ['-c', line, process.execPath, CLI], {
      cwd,
      input: words.startsWith('profile') ? profile : METRICS_PAGE,
      env: { KUBECONFIG: api.kubeconfig, GITHUB_STEP_SUMMARY: 'summary.md' },
    });
    if (serves) {
      await waitUntil(words, () => /http:\/\/127/.test(running.stdout + running.stderr), 180);
      running.child.kill('SIGTERM');
    }
    await running.exited;
    // The Prometheus here is empty, so getting as far as saying so is success. The look-back test fills one.
    if (words.includes('--prometheus'))
      t.match(running.stderr, /Prometheus has no series/, `kubeleak ${words}`);
    // Two seconds are too few for a soak test's verdict.
    else
      t.equal(
        running.child.exitCode,
        watches && /^check --(soak|run)/.test(words) ? 3 : 0,
        `kubeleak ${words}`,
        {
          stderr: running.stderr,
        },
      );
  }
});
