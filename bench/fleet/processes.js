import { fork } from 'node:child_process';
import { once } from 'node:events';
import { CLI, freePort } from '../../test/support/programs.js';

const PROBE = `--import=${import.meta.resolve('./probe.js')}`;

/** Resolves to the first message of a script, with `ask` for the next and `stop`. */
export async function start(script, args, execArgv = []) {
  const child = fork(new URL(script, import.meta.url), args, { execArgv });
  const died = once(child, 'exit').then(([status, signal]) =>
    Promise.reject(new Error(`${script} ended with ${status ?? signal}.`)),
  );
  const answer = async () => (await Promise.race([once(child, 'message'), died]))[0];
  return {
    ...(await answer()),
    pid: child.pid,
    ask: () => child.send('report') && answer(),
    stop: () => child.connected && child.disconnect(),
  };
}

export const startCluster = (options) => start('./cluster.js', [JSON.stringify(options)]);

/** `manner` may have `together`, the number asked at one moment, and `library`, to ask through node-fetch. */
export const startBarePoller = ({ ports, caFile }, interval, manner) =>
  start('./bare-poller.js', [JSON.stringify({ ports, caFile, interval, ...manner })], [PROBE]);

/** `kubeleak serve` as the chart runs it. `heap` is the cap on V8's heap in MiB. */
export async function startServe({ kubeconfig, caFile }, { interval, heap, flags = [], nodeFlags = [] }) {
  const address = `127.0.0.1:${await freePort()}`;
  const args = ['serve', '--kubeconfig', kubeconfig, '--ca-file', caFile, '--access', 'direct'];
  args.push('--interval', `${interval}s`, '--listen', address, '--log-level', 'error', ...flags);
  const execArgv = [...process.execArgv, ...nodeFlags, PROBE, `--max-old-space-size=${heap}`];
  return { ...(await start(CLI, args, execArgv)), url: `http://${address}` };
}
