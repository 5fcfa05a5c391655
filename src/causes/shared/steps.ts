import type { Step } from '../../model/guide.js';

// Steps that several runbooks share.

const KUBELET_PROXY = '/api/v1/nodes/$NODE/proxy';

export const ENTER_NODE: Step = {
  text: 'Open a root shell on the node, by SSH or as below. Delete the debug pod afterwards.',
  command: 'kubectl debug "node/$NODE" -it --profile=sysadmin --image=busybox -- chroot /host',
};

export const LIST_PODS: Step = {
  text: 'List the pods on the node, and look for ones that restart or are replaced all the time.',
  command: 'kubectl get pods -A -o wide --field-selector "spec.nodeName=$NODE"',
};

export const GROUP_GOROUTINES: Step = {
  text: "Save the kubelet's goroutines and group them by stack. This needs `get` on `nodes/proxy`.",
  command: `kubectl get --raw "${KUBELET_PROXY}/debug/pprof/goroutine?debug=1" > goroutines.txt\nkubeleak check goroutines.txt`,
};

export const COMPARE_HEAPS: Step = {
  text: 'Compare two heap profiles of the kubelet, an hour apart. The top entry is what it keeps. This needs `get` on `nodes/proxy`.',
  command: [
    `kubectl get --raw "${KUBELET_PROXY}/debug/pprof/heap" > before.pb.gz`,
    'sleep 3600',
    `kubectl get --raw "${KUBELET_PROXY}/debug/pprof/heap" > after.pb.gz`,
    'go tool pprof -top -diff_base before.pb.gz after.pb.gz',
  ].join('\n'),
};

export const PROFILE_CONTROLLER_MANAGER: Step = {
  text: 'A controller-manager serves its profiles on port 10257. Under kubeadm, reach them as below; `goroutine?debug=1` in place of `heap` gives its stacks.',
  command: [
    'kubectl -n kube-system port-forward "pod/kube-controller-manager-$NODE" 10257 &',
    'sleep 3',
    'kubectl --server https://127.0.0.1:10257 --insecure-skip-tls-verify get --raw /debug/pprof/heap > heap.pb.gz',
    'kill $!',
  ].join('\n'),
};

export const COUNT_SERIES: Step = {
  text: "Count the kubelet's series twice, ten minutes apart, to see which family grows and which label drives it.",
  command: [
    `kubectl get --raw "${KUBELET_PROXY}/metrics" > before.txt`,
    'sleep 600',
    `kubectl get --raw "${KUBELET_PROXY}/metrics" > after.txt`,
    'kubeleak census before.txt after.txt',
  ].join('\n'),
};

export const RESTART: Step = {
  text: 'To free the memory for now, restart the process from a shell on its node, after you have saved the evidence. Pods keep running. For a controller-manager that is a static pod, use `pkill -f "^kube-controller-manager"` instead; a standby takes over.',
  command: 'systemctl restart kubelet',
};

export const UPGRADE: Step = {
  text: 'Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence.',
  command: 'kubectl get node "$NODE" -o wide',
};

export const DESCRIBE_CONTAINER: Step = {
  text: "List the workload's pods with the container's restarts, last exit reason and memory limit.",
  command: [
    'kubectl -n "$NAMESPACE" get pods -o custom-columns="POD:.metadata.name,\\',
    "RESTARTS:.status.containerStatuses[?(@.name=='$CONTAINER')].restartCount,\\",
    "LAST:.status.containerStatuses[?(@.name=='$CONTAINER')].lastState.terminated.reason,\\",
    `LIMIT:.spec.containers[?(@.name=='$CONTAINER')].resources.limits.memory" | grep -e ^POD -e "^$WORKLOAD"`,
  ].join('\n'),
};

export const NODE_AT_RISK =
  'The process has no memory limit as a rule. Its node evicts pods as memory runs short, and in the end goes NotReady.';
