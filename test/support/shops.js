// One small service, written for three runtimes on their real Prometheus clients. Healthy, it warms up (a cache, a
// pool of descriptors and a label all fill in about 25 seconds) and levels off. Each stops by itself.
import { join } from 'node:path';
import { buildGo } from './go.js';
import { freePort, runKubeleak, start, waitUntil } from './programs.js';

/** What each can be told to leak, and the cause that should be named. Python's page says nothing of its heap. */
export const LEAKS = {
  node: { heap: 'heap-leak', descriptors: 'connection-leak', series: 'series-leak' },
  go: {
    heap: 'heap-leak',
    goroutines: 'goroutine-leak',
    descriptors: 'connection-leak',
    series: 'series-leak',
  },
  python: { heap: 'unexplained-growth', descriptors: 'connection-leak', series: 'series-leak' },
};

const source = (name) => join(import.meta.dirname, 'shops', name);
let built;

const COMMANDS = {
  node: () => [process.execPath, source('shop.js')],
  // Debian's Python, and Debian's folder of Go sources, are the ones that have the clients.
  python: () => ['/usr/bin/python3', source('shop.py')],
  go: async () => [
    await (built ??= buildGo(source('shop.go'), { GO111MODULE: 'off', GOPATH: '/usr/share/gocode' })),
  ],
};

/** Starts one for test `t`, and gives its address. `leak` is a key of LEAKS, or `none`. */
export async function startShop(t, runtime, leak, seconds) {
  const [program, ...args] = await COMMANDS[runtime]();
  const port = await freePort();
  const shop = start(t, program, [...args, String(port), leak, String(seconds)]);
  const url = `http://127.0.0.1:${port}`;
  await waitUntil(`the ${runtime} shop to answer`, async () => {
    if (shop.child.exitCode !== null) throw new Error(shop.stderr);
    return (await fetch(`${url}/metrics`)).ok;
  });
  return url;
}

/** Runs `check --soak` on `[name, url]` pairs. Gives its JSON, with `status` and `stderr`. */
export async function soak(targets, seconds, flags = []) {
  const named = targets.flatMap(([name, url]) => ['--target', `${name}=${url}`]);
  const args = ['check', '--soak', '--duration', `${seconds}s`, '--output', 'json', ...named, ...flags];
  const { status, stdout, stderr } = await runKubeleak(args, { timeout: 1000 * (1.5 * seconds + 60) });
  if (stdout === '') throw new Error(stderr);
  return { ...JSON.parse(stdout), status, stderr };
}
