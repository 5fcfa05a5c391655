// The commands that differ with the kind of process.
import type { Command, Names } from '../../model/guide.js';
import { KINDS } from '../../model/kinds.js';
import type { Word } from '../../model/shell.js';
import { inTurn, sh } from './shell.js';

function programOf({ component }: Names): Word {
  return KINDS[component].program ?? { variable: 'PROCESS' };
}

/** The process's folder under `/proc`, on its node. */
export function procDir(names: Names): string {
  return sh`/proc/"$(pidof -s ${programOf(names)})"`;
}

/** There is no command for a process of which kubeleak does not know how it is run. */
export function restart(names: Names): Command | undefined {
  const { runsAs } = KINDS[names.component];
  if (runsAs === 'unit') return { run: sh`systemctl restart ${programOf(names)}`, on: 'node', needs: ['systemd'] };
  // The kubelet starts a static pod's container again.
  return runsAs && { run: sh`kill "$(pidof -s ${programOf(names)})"`, on: 'node' };
}

/** Commands that read the process's pages. `get` gives the command that prints the one at a path. */
export function fromProcess(names: Names, commands: (get: (path: string) => string) => string[]): Command {
  const { profiles } = KINDS[names.component];
  const using = (get: (path: string) => string): string => inTurn(...commands(get));
  if (profiles === 'node-proxy') {
    const run = using((path) => sh`kubectl get --raw ${['/api/v1/nodes/', names.node, '/proxy', path]}`);
    return { run, needs: ['nodes/proxy'] };
  }
  // etcd takes no Kubernetes credentials, and a target that was given by address may be in no cluster.
  if (profiles === undefined || names.component === 'etcd' || names.byAddress)
    return { run: using((path) => sh`curl -fsS ${[{ variable: 'URL' }, path]}`) };
  if (profiles === 'api') return { run: using((path) => sh`kubectl get --raw ${path}`) };
  const [port, server] = [String(profiles.port), `${profiles.scheme}://127.0.0.1:${profiles.port}`];
  const lines = [
    sh`(pod=${['pod/', programOf(names), '-', names.node]}`,
    sh`kubectl -n kube-system port-forward "$pod" ${port} & trap 'kill $!' EXIT; sleep 3`,
    `${using((path) => sh`kubectl --server ${server} --insecure-skip-tls-verify get --raw ${path}`)})`,
  ];
  return { run: lines.join('\n') };
}
