// Steps that several causes and alerts share.
import type { Step } from '../../model/guide.js';
import { COMPONENTS } from '../../model/kinds.js';
import { PATHS } from '../../model/target.js';
import { fromProcess, restart } from './process.js';
import { compareTwo, sh } from './shell.js';

export const NODE_AT_RISK =
  'The process has no memory limit as a rule. Its node evicts pods as memory runs short, and in the end goes NotReady.';

export const LIST_PODS: Step = {
  text: 'List the pods on the node, and look for ones that restart or are replaced all the time.',
  kinds: ['kubelet'],
  command: ({ node }) => sh`kubectl get pods -A -o wide --field-selector ${['spec.nodeName=', node]}`,
};

export const GROUP_GOROUTINES: Step = {
  text: 'Save the goroutines and group them by stack. The commonest stack names the source.',
  findsFunction: true,
  runtimes: ['go'],
  command: (names) =>
    fromProcess(names, (get) => [
      `${get('/debug/pprof/goroutine?debug=1')} > goroutines.txt`,
      'kubeleak check goroutines.txt',
    ]),
};

export const COMPARE_HEAPS: Step = {
  text: 'Compare two heap profiles, an hour apart. The first function is the one to search for. With `--profiles`, kubeleak does this itself.',
  findsFunction: true,
  runtimes: ['go'],
  command: (names) =>
    fromProcess(names, (get) => [compareTwo(get('/debug/pprof/heap'), 3600, 'pb.gz', 'profile')]),
};

export const COUNT_SERIES: Step<{ path?: string }> = {
  text: 'Count the series twice, ten minutes apart, to see which family grows and which label drives it.',
  command: (names, facts) =>
    fromProcess(names, (get) => [compareTwo(get(facts?.path ?? PATHS.metrics), 600, 'txt', 'census')]),
};

export const RESTART: Step = {
  text: 'To free the memory for now, restart the process once you have saved the evidence.',
  restarts: true,
  command: restart,
};

export const UPGRADE: Step = {
  text: 'Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence.',
  kinds: COMPONENTS.filter((component) => component !== 'process'),
};

export const LIST_REPLICAS: Step = {
  text: "List the workload's pods with the container's restarts, last exit reason and memory limit.",
  only: 'runbook',
  command({ namespace, workload, container }) {
    // A native sidecar is listed among the init containers.
    const named = ["[?(@.name=='", container, "')]"];
    const status = ["{.status['containerStatuses','initContainerStatuses']", named];
    const limit = ["{.spec['containers','initContainers']", named, '.resources.limits.memory}'];
    const row = [
      '{.metadata.name} restarts=',
      status,
      '.restartCount} last=',
      status,
      '.lastState.terminated.reason} limit=',
      limit,
    ];
    return sh`kubectl -n ${namespace} get pods -o ${['jsonpath={range .items[*]}', row, "{'\\n'}{end}"]} | grep ${['^', workload]}`;
  },
};

export const LAST_WORDS: Step = {
  text: 'See what the container was doing when it died.',
  command: ({ namespace, pod, container }) =>
    sh`kubectl -n ${namespace} logs ${pod} -c ${container} --previous --tail=50`,
};

/** A workload whose pods kubectl can roll and resize. One of unknown kind may be. */
export function isRollable(workloadKind: string | undefined): boolean {
  return workloadKind === undefined || ['Deployment', 'StatefulSet', 'DaemonSet'].includes(workloadKind);
}
