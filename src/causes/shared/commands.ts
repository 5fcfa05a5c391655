import type { TargetId } from '../../model/target.js';
import { shellQuote } from '../../text/escape.js';

/** A target that was given by address alone is named `host:port`, which kubectl would not know. */
export function nodeName(node: string): string {
  return /:\d+$/.test(node) ? 'NODE' : node;
}

/** Saves one of Go's profiles of a process. For a kubelet this needs the `nodes/proxy` right. */
export function saveProfile({ node, component }: TargetId, profile: string, file: string): string[] {
  if (component === 'kubelet') {
    return [
      `kubectl get --raw ${shellQuote(`/api/v1/nodes/${nodeName(node)}/proxy/debug/pprof/${profile}`)} > ${file}`,
    ];
  }
  return [
    `kubectl -n kube-system port-forward ${shellQuote(`pod/kube-controller-manager-${nodeName(node)}`)} 10257 & sleep 3`,
    `kubectl --server https://127.0.0.1:10257 --insecure-skip-tls-verify get --raw ${shellQuote(`/debug/pprof/${profile}`)} > ${file}`,
  ];
}

export function groupGoroutines(target: TargetId): string[] {
  return [...saveProfile(target, 'goroutine?debug=1', 'goroutines.txt'), 'kubeleak check goroutines.txt'];
}

/** Opens a root shell on a node, for the commands that follow. */
export function enterNode(node: string): string {
  return `kubectl debug ${shellQuote(`node/${nodeName(node)}`)} -it --profile=sysadmin --image=busybox -- chroot /host`;
}

/** The id of a process, for use inside a command on its node. */
export function processId({ component }: TargetId): string {
  return component === 'kubelet' ? '$(pidof -s kubelet)' : '$(pidof -s kube-controller-manager)';
}

/** Looks for the containerd task behind a stats hang, and at whether containerd would be restarted. */
export function findLostTask(node: string): string[] {
  return [enterNode(node), 'ctr --namespace k8s.io task ls', 'systemctl show containerd --property=Restart'];
}
