// Runs every kubeleak command that the manual shows, with loopback stand-ins for the addresses in it.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { nodeObject, podObject, startApiServer } from '../support/api-server.js';
import { METRICS_PAGE, startKubelet } from '../support/kubelet.js';
import { CLI, ROOT, scratchFolder, start, startPrometheus, waitUntil } from '../support/programs.js';

const PAGES = [
  'README.md',
  'SECURITY.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

function commandsIn(page) {
  const blocks = [...textOf(page).matchAll(/```(?:sh|shell|bash)\n(.*?)```/gs)].map(([, block]) =>
    block.replace(/\\\n\s*/g, ''),
  );
  return blocks.flatMap((block) =>
    [...block.matchAll(/(?:^ *|\| )kubeleak (.*)$/gm)].map(([, words]) => words),
  );
}

t.test('every link between pages leads somewhere', async (t) => {
  for (const page of PAGES) {
    const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, link]) => link);
    t.same(
      links.filter((link) => !existsSync(join(ROOT, dirname(page), link))),
      [],
      page,
    );
  }
});

t.test('every command runs', async (t) => {
  const api = await startApiServer(t);
  const kubelet = await startKubelet(t, { tls: api.ca.server() });
  const prometheus = await startPrometheus(t, { config: {} });
  api.put(nodeObject('worker-1', { port: kubelet.port }), podObject('cart-1', 'worker-1'));
  const cwd = scratchFolder();
  const files = {
    ...Object.fromEntries(
      ['metrics.txt', 'monday.txt', 'before.txt', 'after.txt'].map((name) => [name, METRICS_PAGE]),
    ),
    'tuesday.txt.gz': gzipSync(METRICS_PAGE),
    'pods.json': JSON.stringify({
      kind: 'List',
      items: [{ kind: 'Pod', ...podObject('cart-1', 'worker-1') }],
    }),
    'goroutines.txt': 'goroutine profile: total 2\n2 @ 0x1 0x2\n#\t0x1\tmain.main+0x1\t/src/main.go:1\n',
    'kubeleak.yaml': 'interval: 30s\n',
    'local.yaml': readFileSync(api.kubeconfig, 'utf8').replaceAll('"test"', '"local"'),
    token: 'a-token\n',
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  copyFileSync(api.ca.certFile, join(cwd, 'ca.crt'));

  const shown = new Set(PAGES.flatMap(commandsIn));
  t.ok(shown.size >= 15, 'the commands were found');
  // What writes a file goes before what reads it.
  const writes = (words) => Number(words.includes('--out ') && !words.includes('--check'));
  for (const words of [...shown].sort((a, b) => writes(b) - writes(a))) {
    const serves = /^(serve|demo)/.test(words);
    const watches = /^(check|record)( --(?!prometheus)|$)/.test(words);
    const local = words
      .replace(/(--prometheus )\S+/, `$1${prometheus.url} --allow-token-over-http`)
      .replace('https://worker-1:10250', kubelet.url)
      .replace(/ --(duration|listen) \S+/, '');
    if (/\/\/(?!127\.0\.0\.1:)/.test(local))
      throw new Error(`This test has no stand-in for the address in: ${words}`);
    const line = `exec "$0" "$1" ${local}${serves ? ' --listen 127.0.0.1:0' : ''}${watches ? ' --duration 2s' : ''}`;
    const running = start(t, 'sh', ['-c', line, process.execPath, CLI], {
      cwd,
      input: METRICS_PAGE,
      env: { KUBECONFIG: api.kubeconfig },
    });
    if (serves) {
      await waitUntil(words, () => /http:\/\/127/.test(running.stdout + running.stderr), 60);
      running.child.kill('SIGTERM');
    }
    await running.exited;
    // The Prometheus here is empty, so getting as far as saying so is success. The look-back test fills one.
    if (words.includes('--prometheus'))
      t.match(running.stderr, /Prometheus has no series/, `kubeleak ${words}`);
    else t.equal(running.child.exitCode, 0, `kubeleak ${words}`, { stderr: running.stderr });
  }
});
