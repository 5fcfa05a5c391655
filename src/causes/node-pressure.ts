import type { Grower, Victim } from '../model/shortage.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import { HOUR } from '../model/units.js';
import { deathsOnShortNodes, nodesUnderPressure } from '../promql/deaths.js';
import { own } from '../promql/series.js';
import { formatBytes, formatDuration, listOf, plural } from '../text/format.js';
import { FULLEST_TMPFS, LARGEST_PROCESSES, LARGEST_SLAB_CACHES, REBOOT } from './advice/node.js';
import { sh } from './advice/shell.js';
import { CLEAR, defineCause, detected } from './cause.js';
import { option } from './option.js';
import {
  HOLDER_FIELDS,
  holderFacts,
  type HolderFacts,
  holderSentences,
  mainHolder,
} from './evidence/holders.js';
import { noKills } from './evidence/kills.js';
import { blindToPods } from './evidence/visibility.js';
import { bytes, count, duration, instant, rows, text, type Wording } from './wording.js';

interface Facts extends HolderFacts {
  victimCount: number;
  /** The latest. */
  victims: Victim[];
  nodeAvailableBytes?: number;
  lostBytes?: number;
  lostInSeconds?: number;
  growers?: Grower[];
}

function fateOf({ name, how, usedBytes, limitBytes, unlimited }: Victim): string {
  const held = usedBytes === undefined ? '' : ` at ${formatBytes(usedBytes)}`;
  const limit = limitBytes === undefined || !held ? '' : ` of its ${formatBytes(limitBytes)} limit`;
  return `${name} was ${how}${held}${unlimited ? ', with no limit of its own' : limit}`;
}

const wording: Wording<Facts> = {
  evidence: {
    victimCount: count('deaths'),
    victims: rows('victims', {
      name: text(''),
      how: text(''),
      time: instant('at'),
      usedBytes: bytes('holding'),
      limitBytes: bytes('with a limit of'),
    }),
    nodeAvailableBytes: bytes('left on the node'),
    lostBytes: bytes('lost beforehand'),
    lostInSeconds: duration('lost in'),
    growers: rows('what grew', { name: text(''), grewBytes: bytes('by') }),
    ...HOLDER_FIELDS,
  },
  summary(facts) {
    const { victimCount, victims, lostBytes, lostInSeconds = 0, growers = [] } = facts;
    const holders = holderSentences(facts);
    const last = victims.at(-1);
    const gains = growers.map(({ name, grewBytes }) => `${name} gained ${formatBytes(grewBytes)}`);
    return [
      last &&
        `The node ran out of memory, and ${fateOf(last)}${victimCount > 1 ? `, one of ${plural(victimCount, 'such death')}` : ''}.`,
      'A higher limit would not have saved it.',
      ...holders,
      lostBytes === undefined
        ? !holders.some(Boolean) && 'What took the memory was not seen.'
        : `In the ${formatDuration(lostInSeconds)} before, the node lost ${formatBytes(lostBytes)}, ` +
          (gains.length > 0
            ? `and ${listOf(gains)}.`
            : 'which no container or process that kubeleak watches accounts for.'),
    ];
  },
  involved: ({ victims, growers = [] }) => [
    ...growers.flatMap(({ subject }) => (subject ? { role: 'culprit' as const, subject } : [])),
    ...victims.flatMap(({ subject }) => (subject ? { role: 'victim' as const, subject } : [])),
  ],
};

/** The kubelet and the container runtimes, as a kernel's report names them. */
const NODE_DAEMONS = /^(?:kubelet|k3s(?:-\w+)?|containerd|crio|dockerd)$/;

/** Where the memory went. Nothing, if that is not known. */
function takersOf(facts: Facts): ('daemon' | 'container' | 'node')[] {
  const grown = (facts.growers ?? []).map(({ kind }) =>
    kind === 'kubelet' || kind === 'runtime' ? 'daemon' : kind,
  );
  if (facts.mainKind) return [...grown, 'node'];
  return NODE_DAEMONS.test(mainHolder(facts) ?? '') ? [...grown, 'daemon'] : grown;
}

const mayBePod = (facts: Facts): boolean =>
  takersOf(facts).includes('container') || takersOf(facts).length === 0;

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakNodePressure',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A node ran out of memory, and containers were killed or evicted.',
    about: 'node',
    description: 'has lost containers because it ran out of memory, so higher limits would not help.',
    culprit: 'What grew most is',
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 1, unit: 'deaths in an hour' },
    description: 'has lost {{ $value }} container(s) or pod(s) within the hour because it ran out of memory.',
    method:
      'An eviction or OOM kill on a node that had `MemoryPressure` in the last hour. It misses a node that ran out too fast to report pressure, and does not say what grew.',
    condition: (query) => ({ when: `${deathsOnShortNodes(query)} >= ${query.threshold}` }),
    panels: [
      {
        title: 'Nodes under memory pressure',
        description: 'The kubelet reports MemoryPressure while it evicts pods to free memory.',
        unit: 'short',
        legend: '{{node}}',
        query: (query) => `topk(10, max by (node) (${nodesUnderPressure(query)}))`,
      },
    ],
  },
  panels: [
    {
      title: 'Deaths because the node ran out',
      description:
        '1 from the eviction or kill of a container for the memory of its node, until an hour after the last.',
      unit: 'short',
      views: ['node'],
      legend: '{{node}}',
      query: (query) =>
        `max by (node) (${own(query, METRICS.finding, 'cause="node-pressure"')}) or 0 * max by (node) (${own(query, METRICS.availableMemory)})`,
    },
  ],
  runbook: {
    meaning:
      'The node as a whole ran out of memory. The kubelet evicted pods, or the kernel killed containers that were under their own limits.',
    impact:
      'The victims are seldom the cause. More will die for as long as the node is short, and evicted pods may crowd other nodes.',
    diagnosis: [
      {
        text: "See the node's conditions and events, and how much its pods request and may take.",
        command: ({ node }) => sh`kubectl describe node ${node}`,
      },
      {
        text: "List the node's pods. Those with no memory limit, or one far above their request, can take what others were promised.",
        when: mayBePod,
        command: ({ node }) =>
          sh`kubectl get pods -A --field-selector ${['spec.nodeName=', node]} -o ${'custom-columns=NAMESPACE:.metadata.namespace,POD:.metadata.name,REQUESTS:..containers[*].resources.requests.memory,LIMITS:..containers[*].resources.limits.memory'}`,
      },
      {
        ...LARGEST_PROCESSES,
        when: ({ growers }) => growers?.every(({ kind }) => kind === 'node') === true,
      },
      { ...LARGEST_SLAB_CACHES, when: ({ mainKind }) => mainKind === 'slab' },
      { ...FULLEST_TMPFS, when: ({ mainKind }) => mainKind === 'tmpfs' },
      {
        text: "The kernel's report of an OOM kill lists what held the memory. Give it to `kubeleak check`.",
        when: ({ totalBytes, lostBytes, victims }) =>
          (totalBytes ?? lostBytes) === undefined && victims.some(({ how }) => how === 'OOM-killed'),
        on: 'node',
        needs: ['systemd'],
        command: 'journalctl -k --since -7d > kernel.log',
      },
    ],
    mitigation: [
      {
        text: 'If the kubelet or the container runtime took the memory, a restart of that process frees it for now. Watching the node with kubeleak names its leak.',
        when: (facts) => takersOf(facts).includes('daemon'),
      },
      {
        text: 'If a pod grew, give it a memory limit, and a request near its real use, so that it dies alone and the scheduler counts it.',
        when: mayBePod,
      },
      { ...REBOOT, when: ({ mainKind }) => mainKind === 'slab' || mainKind === 'kernel' },
      {
        text: "Do not raise the victims' limits. A request that covers a pod's use makes it among the last to be chosen.",
      },
    ],
  },
};

export const nodePressure = defineCause({
  id: 'node-pressure',
  description: 'A container was killed or evicted because its node ran out of memory.',
  wording,
  guide,
  options: {
    clearAfter: option('duration', HOUR, 'The time without a death after which the finding clears.'),
  },
  components: [],
  judgeNode({ victims, count: victimCount, availableBytes, runUp, breakdown }, { clearAfter }, context) {
    const isRecent = ({ noticedAt, leaked }: Victim): boolean =>
      !leaked && context.now - noticedAt < clearAfter;
    if (!victims.some(isRecent)) return noKills(context);
    const holders = holderFacts(breakdown);
    return detected({
      facts: {
        ...holders,
        victimCount,
        victims,
        nodeAvailableBytes: availableBytes,
        lostBytes: runUp?.lostBytes,
        lostInSeconds: runUp?.seconds,
        growers: runUp?.growers,
      },
      culprit: runUp?.growers[0]?.name ?? mainHolder(holders),
      signal: 'availableBytes',
    });
  },
  judgeCluster: (cluster) => blindToPods(cluster) ?? CLEAR,
});
