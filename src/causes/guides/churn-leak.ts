import type { Guide } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { HOUR, MiB } from '../../model/units.js';
import { gaugePanel, scrapedClimb } from '../promql.js';
import { PROFILE_CONTROLLER_MANAGER, UPGRADE } from '../steps.js';

const STARTED = 'kubelet_started_pods_total';

export const guide: Guide = {
  alert: {
    name: 'KubeleakChurnLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The controller-manager keeps memory for pods that were deleted.',
    description: 'keeps memory for every pod that is deleted.',
    culprit: 'The most come from',
    items: 'deleted pods',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 30, unit: 'MiB an hour' },
    precedence: { rank: 25, quietFor: '4h' },
    description: 'grows by {{ $value | humanize }} MiB an hour while pods come and go.',
    method:
      'Resident memory rises in three steps of 2 hours, while at least 100 pods start an hour (kubelets count them from 1.22). It cannot name the owner, and frequent restarts hide it.',
    condition: (query) => {
      const { cluster, select } = query;
      const climb = scrapedClimb(query, {
        metric: 'process_resident_memory_bytes',
        components: ['controller-manager'],
        step: 2 * HOUR,
        scale: MiB,
        perPod: 3 * MiB,
      });
      const churn = `sum by (${cluster}) (increase(${select('kubelet', STARTED)}[1h])) >= 100`;
      return { ...climb, when: `${climb.when}\nand on (${cluster}) ${churn}` };
    },
    panels: [
      {
        title: 'Controller-manager memory',
        description: 'Resident memory of each replica. With a churn leak, only the leader grows.',
        unit: 'bytes',
        legend: '{{instance}}',
        query: ({ select }) =>
          `max by (instance) (${select('controllerManager', 'process_resident_memory_bytes')})`,
      },
      {
        title: 'Pods started in an hour',
        description: 'Memory that follows the sum of this line, and not the pods alive, is a churn leak.',
        unit: 'short',
        legend: 'pods',
        query: ({ select }) => `sum(rate(${select('kubelet', STARTED)}[15m])) * 3600`,
      },
    ],
  },
  panels: [
    gaugePanel(METRICS.leader, ['controller-manager'], {
      title: 'Leader',
      description:
        '1 for the leader. A new leader fills its caches once, which is no leak. Empty if the replicas do not say.',
      unit: 'short',
    }),
  ],
  runbook: {
    meaning:
      "The controller-manager's memory follows the pods ever created, not the pods alive: some controller keeps deleted ones.",
    impact:
      'The leader grows until it is OOM-killed, and may take etcd or the API server on its node with it. The next leader then does the same.',
    diagnosis: [
      {
        text: 'See which owners have created pods lately.',
        command: `kubectl get events -A --field-selector reason=SuccessfulCreate --no-headers \\\n  -o custom-columns=:.metadata.namespace,:.involvedObject.kind,:.involvedObject.name |\n  sed -E 's/-[0-9]+ *$//' | sort | uniq -c | sort -rn | head`,
      },
      {
        text: 'Find the leader.',
        command:
          "kubectl -n kube-system get lease kube-controller-manager -o jsonpath='{.spec.holderIdentity}'",
      },
      PROFILE_CONTROLLER_MANAGER,
    ],
    mitigation: [
      {
        text: 'Cut the churn at its owner: run a CronJob less often, or repair the node on which a DaemonSet keeps replacing its pod.',
      },
      {
        text: "Set `resources.limits.memory` in the controller-manager's manifest (under kubeadm, `/etc/kubernetes/manifests/kube-controller-manager.yaml`), so that it is restarted before its node suffers.",
      },
      UPGRADE,
    ],
  },
};
