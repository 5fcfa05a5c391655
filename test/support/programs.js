// Real programs and processes for tests. Whatever is started here ends, by its id, with its test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli/main.js');

/** The path of a program on PATH or in .tools. */
export function findProgram(name) {
  const tools = ['kubernetes', 'go'].map((tool) => join(ROOT, '.tools', tool, 'bin'));
  const folders = [...tools, ...process.env.PATH.split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is not installed. Run scripts/install-programs.sh.`);
  return path;
}

/** A path under the public data. */
export function dataPath(...parts) {
  const folder = process.env.KUBELEAK_DATA;
  if (!folder || !existsSync(folder)) {
    throw new Error('Set KUBELEAK_DATA to the folder that holds public/, crds/ and grafana-schema/.');
  }
  return resolve(folder, ...parts);
}

const scratchFolders = [];
process.on('exit', () => scratchFolders.forEach((path) => rmSync(path, { recursive: true, force: true })));

/** An empty folder outside the checkout, removed at exit. */
export function scratchFolder() {
  scratchFolders.push(mkdtempSync(join(tmpdir(), 'kubeleak-')));
  return scratchFolders.at(-1);
}

let emptyHome;

/** An environment in which no program can find the user's cluster. */
export function isolatedEnv(extra = {}) {
  emptyHome ??= scratchFolder();
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(KUBERNETES_|HELM_|XDG_|NODE_OPTIONS$|_?TAP)/.test(name),
  );
  return { ...Object.fromEntries(kept), HOME: emptyHome, KUBECONFIG: join(emptyHome, 'none'), ...extra };
}

function launch(program, args, { env, input, cwd, timeout }) {
  const path = program.includes('/') ? program : findProgram(program);
  // tap puts its loaders into the NODE_OPTIONS of whatever a test spawns, which would slow and change it.
  const options = `NODE_OPTIONS=${env?.NODE_OPTIONS ?? ''}`;
  const child = spawn('/usr/bin/env', [options, path, ...args], {
    cwd,
    env: isolatedEnv(env),
    timeout,
    killSignal: 'SIGKILL',
  });
  const running = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (running[stream] += text));
  }
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const kill = () => child.kill('SIGKILL');
  process.setMaxListeners(0).on('exit', kill);
  running.exited = once(child, 'close').then(([status, signal]) => {
    process.off('exit', kill);
    return { status, signal, stdout: running.stdout, stderr: running.stderr };
  });
  running.stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    const timer = setTimeout(kill, 10_000);
    return running.exited.finally(() => clearTimeout(timer));
  };
  return running;
}

/** Runs a program to its end: `{status, signal, stdout, stderr}`. Options: env, input, cwd, timeout (ms). */
export function run(program, args, options = {}) {
  return launch(program, args, { timeout: 100_000, ...options }).exited;
}

/** The standard output of a program that must succeed. */
export async function output(program, args, options) {
  const { status, stdout, stderr } = await run(program, args, options);
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stderr}${stdout}`);
  return stdout;
}

/** Starts a program for the length of test `t`: `{child, stdout, stderr, exited, stop(signal?)}`. */
export function start(t, program, args, options = {}) {
  const running = launch(program, args, options);
  t.teardown(() => running.stop());
  return running;
}

export const runKubeleak = (args, options) => run(process.execPath, [CLI, ...args], options);
export const startKubeleak = (t, args, options) => start(t, process.execPath, [CLI, ...args], options);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The first truthy result of `probe`, which may throw meanwhile. */
export async function waitUntil(what, probe, seconds = 60) {
  const deadline = performance.now() + seconds * 1000;
  let cause;
  do {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  } while (performance.now() < deadline);
  throw new Error(`Waited ${seconds}s in vain for ${what}.${cause ? ` ${cause.message}` : ''}`, { cause });
}

/** A Prometheus on loopback: `{url, query(promql, time?)}` and the fields of `start`. `config` is an object. */
export async function startPrometheus(t, { config = {}, dataFolder = scratchFolder(), args = [] } = {}) {
  const configFile = join(scratchFolder(), 'prometheus.yml');
  writeFileSync(configFile, JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const prometheus = start(t, 'prometheus', [
    `--config.file=${configFile}`,
    `--storage.tsdb.path=${dataFolder}`,
    `--web.listen-address=${address}`,
    ...args,
  ]);
  const url = `http://${address}`;
  await waitUntil('Prometheus to be ready', async () => {
    if (prometheus.child.exitCode !== null) throw new Error(prometheus.stderr);
    return (await fetch(`${url}/-/ready`)).ok;
  });
  async function query(promql, time) {
    const body = new URLSearchParams({ query: promql, ...(time && { time }) });
    const answer = await (await fetch(`${url}/api/v1/query`, { method: 'POST', body })).json();
    if (answer.status !== 'success') throw new Error(`${promql}: ${answer.error}`);
    return answer.data.result;
  }
  return Object.assign(prometheus, { url, query });
}
