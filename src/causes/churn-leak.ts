import { busiestOwners, type OwnerChurn } from '../history/churn.js';
import { controllerManagers } from '../history/cluster.js';
import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR, MiB, MINUTE } from '../model/units.js';
import { gaugePanel } from '../promql/panels.js';
import { scrapedMemoryGrowth } from '../promql/scraped.js';
import { waitsIfMemoryIsSlow } from '../promql/urgency.js';
import { formatBytes, formatCount, listOf } from '../text/format.js';
import { NO_RESTARTS } from '../trend/runs.js';
import type { Growth } from '../trend/trend.js';
import { perSecondOf } from '../trend/window.js';
import { sh } from './advice/shell.js';
import { COMPARE_HEAPS, UPGRADE } from './advice/steps.js';
import { CLEAR, defineCause, unknown, type Context } from './cause.js';
import { option } from './option.js';
import { judgeGrowth, restartsOf } from './evidence/growth.js';
import { memoryCandidates, residentSeries } from './evidence/memory.js';
import { outlook, perHour } from './evidence/outlook.js';
import { growthOptions } from './evidence/thresholds.js';
import { blindToPods } from './evidence/visibility.js';
import { bytes, choice, count, rows, text, type Wording } from './wording.js';

const OWNERS_SHOWN = 5;
/** A rollout replaces a node's pod once; this many an hour is a loop. */
const LOOP_PER_HOUR = 10;
const QUEUE_GROWTH_PER_HOUR = 10;

const CATCH_ALLS = ['heap-leak', 'unexplained-growth'];

const STARTED = 'kubelet_started_pods_total';

interface Owner {
  /** Such as `CronJob batch/report`. */
  owner: string;
  deletedPerHour: number;
}

interface Facts {
  bytesPerDeletedPod?: number;
  deletedPodsPerHour: number;
  livePods?: number;
  replicas: { node: string; leader?: boolean; residentBytes?: number }[];
  /** Busiest first. `ownTolerations` is missing where the source does not tell. */
  owners: (Owner & Pick<OwnerChurn, 'namespace' | 'kind' | 'name'> & { ownTolerations?: boolean })[];
  loopingDaemonSets: (Owner & { node?: string })[];
  growingQueues: { name: string; depth: number; perHour: number }[];
}

const OWNER = { owner: text(''), deletedPerHour: count('pods deleted per hour') };

const wording: Wording<Facts> = {
  evidence: {
    bytesPerDeletedPod: bytes('memory per deleted pod'),
    deletedPodsPerHour: count('deleted pods per hour'),
    livePods: count('live pods'),
    replicas: rows('replicas', {
      node: text(''),
      leader: choice('', { true: 'the leader', false: 'a standby' }),
      residentBytes: bytes('holding'),
    }),
    owners: rows('owners', {
      ...OWNER,
      ownTolerations: choice('', {
        true: 'with tolerations of their own',
        false: 'with the default tolerations',
      }),
    }),
    loopingDaemonSets: rows('looping DaemonSets', { ...OWNER, node: text('on') }),
    growingQueues: rows('growing queues', {
      name: text(''),
      depth: count('depth'),
      perHour: count('per hour'),
    }),
  },
  summary(
    { bytesPerDeletedPod, deletedPodsPerHour, owners: [busiest], replicas, ...facts },
    { subject, functions },
  ) {
    const others = replicas.flatMap(({ node, residentBytes }) =>
      node !== subject.node && residentBytes ? [formatBytes(residentBytes)] : [],
    );
    const leads = replicas.some(({ node, leader }) => node === subject.node && leader);
    const tolerations =
      busiest?.ownTolerations === undefined
        ? ''
        : `, whose pods have ${busiest.ownTolerations ? '' : 'no '}tolerations of their own`;
    return [
      bytesPerDeletedPod === undefined
        ? 'The controller-manager grew with the pods deleted.'
        : `The controller-manager keeps about ${formatBytes(bytesPerDeletedPod)} for each deleted pod, and ${formatCount(deletedPodsPerHour)} are deleted an hour.`,
      busiest &&
        `The most come from ${busiest.owner} (${formatCount(busiest.deletedPerHour)} an hour)${tolerations}.`,
      ...facts.loopingDaemonSets.map(
        ({ owner, node = '' }) => `${owner} keeps replacing its pod on ${node}.`,
      ),
      ...facts.growingQueues.map(
        ({ name, depth }) => `The work queue ${name} grows too, to ${formatCount(depth)}.`,
      ),
      others.length > 0 &&
        `${leads ? 'This is the leader; the standbys' : 'The other replicas'} hold ${listOf(others)}.`,
      !functions &&
        'Any other leak of its heap during such churn looks the same, until a heap profile tells.',
    ];
  },
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakChurnLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'The controller-manager keeps memory for pods that were deleted.',
    description: 'keeps memory for every pod that is deleted.',
    culprit: 'The most come from',
    items: 'deleted pods',
    ...waitsIfMemoryIsSlow(),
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
      const trend = scrapedMemoryGrowth(
        query,
        'process_resident_memory_bytes',
        2 * HOUR,
        'controller-manager',
      );
      const churn = `sum by (${cluster}) (increase(${select('kubelet', STARTED)}[1h])) >= 100`;
      return { ...trend, when: `${trend.when}\nand on (${cluster}) ${churn}` };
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
        only: 'runbook',
        command: `kubectl get events -A --field-selector reason=SuccessfulCreate --no-headers \\\n  -o custom-columns=:.metadata.namespace,:.involvedObject.kind,:.involvedObject.name |\n  sed -E 's/-[0-9]+ *$//' | sort | uniq -c | sort -rn | head`,
      },
      {
        text: 'Find the leader.',
        only: 'runbook',
        command:
          "kubectl -n kube-system get lease kube-controller-manager -o jsonpath='{.spec.holderIdentity}'",
      },
      {
        text: 'Look at the owner that makes the most churn.',
        only: 'finding',
        when: ({ owners: [busiest] }) => busiest !== undefined && busiest.kind !== 'Pod',
        command(_names, facts) {
          const busiest = facts?.owners[0];
          return (
            busiest &&
            sh`kubectl -n ${busiest.namespace} describe ${[busiest.kind.toLowerCase(), '/', busiest.name]}`
          );
        },
      },
      COMPARE_HEAPS,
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

export const churnLeak = defineCause({
  id: 'churn-leak',
  description: 'The controller-manager keeps memory for pods that have been deleted.',
  wording,
  guide,
  options: {
    ...growthOptions('bytes', 'resident memory', {
      window: 6 * HOUR,
      minGrowth: 48 * MiB,
      fastWindow: 2 * HOUR,
      fastGrowth: 76 * MiB,
      minPerHour: MiB / 2,
      perPod: MiB,
    }),
    minDeletedPerHour: option('count', 100, 'The fewest deleted pods an hour that count as churn.'),
    maxPerDeletedPod: option('bytes', MiB, 'The most growth for each deleted pod that churn may explain.'),
  },
  counts: (_, { maxPerDeletedPod }, { cluster, open }) =>
    open
      ? [
          {
            series: cluster.churn.deletedSeries,
            usual: { bytes: maxPerDeletedPod },
            margin: 1,
            minPerSecond: 0,
          },
        ]
      : [],
  inProfiles: { kind: 'heap' },
  components: ['controller-manager'],
  judgeProcess(target, options, context) {
    const deletions = ({ from }: Growth): number =>
      perSecondOf(context.cluster.churn.deletedSeries, from, NO_RESTARTS) ?? 0;
    const accept = (growth: Growth): boolean => {
      const resident =
        perSecondOf(residentSeries(target), growth.from, restartsOf(target, options)) ?? growth.perSecond;
      const bytesPerSecond = Math.max(growth.perSecond, resident);
      // These thresholds are low, so growth in the heap must show in resident memory too.
      return (
        // Growth that was found before there was churn does not follow it.
        !context.others().some(({ cause }) => CATCH_ALLS.includes(cause)) &&
        resident >= 0.8 * growth.perSecond &&
        deletions(growth) * HOUR >= options.minDeletedPerHour &&
        bytesPerSecond <= deletions(growth) * options.maxPerDeletedPod
      );
    };
    const followed = context.open?.growth;
    // What goes on growing without the churn is another leak.
    if (
      followed &&
      !blindToPods(context.cluster) &&
      deletions(followed) * HOUR < options.minDeletedPerHour / 4
    )
      return CLEAR;
    const { heap, resident } = memoryCandidates(target, context);
    return (
      blindToPods(context.cluster) ??
      judgeGrowth(target, options, context, {
        candidates: [heap, resident].map((candidate) => ({ ...candidate, accept })),
        missing: 'The page has no process_resident_memory_bytes and no Go heap.',
        diagnose: (growth) => diagnose(target, growth, deletions(growth), context),
      })
    );
  },
  judgeCluster(cluster) {
    if (controllerManagers(cluster).length > 0) return CLEAR;
    const { problem } = cluster.sources.get('controller-managers') ?? {};
    return unknown(
      problem?.reason ?? 'no-signal',
      problem?.detail ?? 'No controller-manager was read. Name one with --controller-manager.',
    );
  },
});

/** The rate of pod churn, where there is enough of it to be a suspect for growth that another cause has taken. */
export function suspectedChurn(
  cause: string,
  target: TargetHistory,
  growth: Growth | undefined,
  { cluster }: Context,
): number | undefined {
  if (!growth || cause === churnLeak.id || !churnLeak.components.includes(target.component)) return undefined;
  const rate = perSecondOf(cluster.churn.deletedSeries, growth.from, NO_RESTARTS) ?? 0;
  return rate * HOUR >= churnLeak.options.minDeletedPerHour.default ? rate : undefined;
}

function diagnose(
  target: TargetHistory,
  growth: Growth,
  deletedPerSecond: number,
  context: Context,
): Diagnosis<Facts> {
  const memory = outlook(target, growth, context);
  const each =
    deletedPerSecond > 0
      ? Math.round((memory.bytesPerSecond ?? growth.perSecond) / deletedPerSecond)
      : undefined;
  const { since = context.now, owners } = busiestOwners(context.cluster.churn);
  const hourly = ({ deleted }: OwnerChurn): number =>
    Math.round((deleted * HOUR) / Math.max(10 * MINUTE, context.now - since));
  const [busiest] = owners;
  const looping = owners
    .filter((owner) => owner.node !== undefined && hourly(owner) >= LOOP_PER_HOUR)
    .slice(0, OWNERS_SHOWN);
  const queues = [...target.queues]
    .map(([name, depth]) => ({
      name,
      depth: depth.value,
      perHour: perHour(perSecondOf(depth, growth.from, NO_RESTARTS)) ?? 0,
    }))
    .filter((queue) => queue.perHour >= QUEUE_GROWTH_PER_HOUR && queue.depth >= QUEUE_GROWTH_PER_HOUR);
  const replicas = controllerManagers(context.cluster).map((replica) => ({
    node: replica.node,
    leader: replica.vitals.leader,
    residentBytes: residentSeries(replica)?.value,
  }));
  return {
    ...memory,
    facts: {
      bytesPerDeletedPod: each,
      deletedPodsPerHour: perHour(deletedPerSecond),
      livePods: context.cluster.churn.liveSeries?.value,
      replicas,
      owners: owners.slice(0, OWNERS_SHOWN).map((owner) => ({
        owner: nameOf(owner),
        namespace: owner.namespace,
        kind: owner.kind,
        name: owner.name,
        deletedPerHour: hourly(owner),
        ownTolerations: hasTolerations(owner),
      })),
      loopingDaemonSets: looping.map((owner) => ({
        owner: nameOf(owner),
        node: owner.node,
        deletedPerHour: hourly(owner),
      })),
      growingQueues: queues,
    },
    culprit: busiest && nameOf(busiest),
    signal: 'residentBytes',
    itemsPerSecond: deletedPerSecond,
  };
}

function nameOf({ kind, namespace, name }: OwnerChurn): string {
  return `${kind} ${namespace}/${name}`;
}

/** Of the pods whose tolerations are known. */
function hasTolerations({
  deleted,
  withTolerations,
  unknownTolerations = 0,
}: OwnerChurn): boolean | undefined {
  const known = deleted - unknownTolerations;
  return known > 0 ? withTolerations > known / 2 : undefined;
}
