// The commands that differ with the kind of process.
import type { Command, Names } from '../../model/guide.js';
import { KINDS } from '../../model/kinds.js';
import { inTurn, sh } from './shell.js';

/** A command to run beside the process. `line` is given its id, ready for a shell. */
export function beside(names: Names, line: (pid: string) => string): Command {
  const { program, traits } = names;
  if (traits.k3s) {
    const run = line(`"$(systemctl show ${traits.k3s} --property=MainPID --value)"`);
    return { run, on: 'node', needs: ['systemd'] };
  }
  // With no such process, nothing is run on an empty id.
  if (program) return { run: inTurn(sh`pid=$(pidof -s ${program})`, line('"$pid"')), on: 'node' };
  if (!names.inPod) return { run: line(sh`${{ variable: 'PID' }}`), on: 'host' };
  const run = sh`kubectl -n ${names.namespace} exec ${names.pod} -c ${names.container} -- sh -c ${line('1')}`;
  return { run, on: 'workstation' };
}

/** There is no command for a process of which kubeleak does not know how it is run. */
export function restart(names: Names): Command | undefined {
  const { runsAs, program = '' } = KINDS[names.component];
  const unit = names.traits.k3s ?? (runsAs === 'unit' ? program : undefined);
  if (unit) return { run: `systemctl restart ${unit}`, on: 'node', needs: ['systemd'] };
  if (!runsAs)
    return names.inPod ? { run: sh`kubectl -n ${names.namespace} delete pod ${names.pod}` } : undefined;
  // The kubelet starts a static pod's container again. Meanwhile the cluster is down without these two.
  const vital = names.component === 'apiserver' || names.component === 'etcd';
  return { ...beside(names, (pid) => `kill ${pid}`), needs: vital ? ['healthy peers'] : [] };
}

/** One of containerd's tools, which k3s has built in. */
export function runtimeTool({ traits }: Names, tool: 'ctr' | 'crictl'): string {
  return traits.k3s ? `k3s ${tool}` : tool;
}

/** Commands that read the process's pages. `get` gives the command that prints the one at a path. */
export function fromProcess(names: Names, commands: (get: (path: string) => string) => string[]): Command {
  const { profiles, program = '' } = KINDS[names.component];
  const using = (get: (path: string) => string): string => inTurn(...commands(get));
  const url = { variable: 'URL' } as const;
  if (profiles === 'node-proxy') {
    const run = using((path) => sh`kubectl get --raw ${['/api/v1/nodes/', names.node, '/proxy', path]}`);
    return { run, needs: ['nodes/proxy'] };
  }
  if (profiles === undefined && names.inPod) {
    const pod = [
      '/api/v1/namespaces/',
      names.namespace,
      '/pods/',
      names.pod,
      ':',
      { variable: 'PORT' } as const,
    ];
    return { run: using((path) => sh`kubectl get --raw ${[pod, '/proxy', path]}`), needs: ['pods/proxy'] };
  }
  if (profiles === undefined) return { run: using((path) => sh`curl -fsS ${[url, path]}`) };
  if (profiles === 'api') {
    // The cluster's own address may lead to another replica.
    const replica = names.byAddress ? sh` --server ${url} --tls-server-name kubernetes.default.svc` : '';
    return { run: using((path) => `kubectl${replica} ${sh`get --raw ${path}`}`) };
  }
  const [port, server] = [String(profiles.port), `https://127.0.0.1:${profiles.port}`];
  const lines = [
    sh`(pod=${['pod/', program, '-', names.node]}`,
    sh`kubectl -n kube-system port-forward "$pod" ${port} & trap 'kill $!' EXIT; sleep 3`,
    `${using((path) => sh`kubectl --server ${server} --insecure-skip-tls-verify get --raw ${path}`)})`,
  ];
  return { run: lines.join('\n') };
}
