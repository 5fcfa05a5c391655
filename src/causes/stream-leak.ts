import { lowest } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import { STREAM_KINDS } from '../model/census.js';
import type { Guide, Names } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR, KiB, MiB, MINUTE } from '../model/units.js';
import { topTen } from '../promql/panels.js';
import { scrapedGrowth } from '../promql/scraped.js';
import { own } from '../promql/series.js';
import { waitsIfSlower } from '../promql/urgency.js';
import { formatBytes, formatCount } from '../text/format.js';
import type { Restarts } from '../trend/runs.js';
import { sum } from '../trend/statistics.js';
import type { Growth } from '../trend/trend.js';
import { perSecondOf } from '../trend/window.js';
import { COMMONEST, inTurn, sh } from './advice/shell.js';
import { GROUP_GOROUTINES, NODE_AT_RISK, RESTART } from './advice/steps.js';
import { defineCause } from './cause.js';
import { judgeGrowth, restartsOf, slowest, type Candidate } from './evidence/growth.js';
import { bytesEach, outlook, perHour } from './evidence/outlook.js';
import { growthOptions } from './evidence/thresholds.js';
import {
  FIND_WATCHER,
  mostWatched,
  USUAL_FOR_WATCH,
  WATCH_SCALE,
  watchCandidate,
} from './evidence/watches.js';
import { bytes, choice, count, rows, text, type Wording } from './wording.js';

const FDS_PER_STREAM = 2;
/** Measured on a 1.25 kubelet. Part of a stream's state lives in the runtime, and old kubelets had a thread for each. */
const USUAL = { bytes: 190 * KiB, goroutines: 3, openFds: FDS_PER_STREAM, threads: 1, runtimeBytes: MiB };
const NAMES = { portForward: 'port-forward', exec: 'exec', attach: 'attach', containerLogs: 'log' };
const SUBRESOURCES = { portForward: 'portforward', exec: 'exec', attach: 'attach', containerLogs: 'log' };

/** A kind of stream with less of the growth than this is noise beside the fastest. */
const MIN_SHARE = 0.1;

// By path: the kubelet does not mark port-forwards as long-running.
const STREAMS = {
  metric: 'kubelet_http_inflight_requests',
  matchers: 'path=~"portForward|exec|attach|containerLogs"',
};

interface KindFacts {
  kind: keyof typeof NAMES;
  streams: number;
  streamsPerHour: number;
}

/** Of the kind that grows fastest. A kubelet that does not count its streams gives an estimate, and no kind. */
interface Facts extends Omit<KindFacts, 'kind'>, Partial<Pick<KindFacts, 'kind'>> {
  otherKinds?: KindFacts[];
  /** The streams are watches, most of them on `resource` if that is given. */
  watches?: true;
  resource?: string;
  bytesPerStream?: number;
  estimated?: true;
  openFds?: number;
  fdsPerHour?: number;
  goroutines?: number;
  goroutinesPerHour?: number;
}

const KIND_FIELDS = {
  kind: choice('kind', NAMES),
  streams: count('streams'),
  streamsPerHour: count('streams per hour'),
};

const wording: Wording<Facts> = {
  evidence: {
    ...KIND_FIELDS,
    otherKinds: rows('also leaking', KIND_FIELDS),
    resource: text('resource'),
    estimated: choice('counted', { true: 'by estimate' }),
    bytesPerStream: bytes('memory per stream'),
    openFds: count('open descriptors'),
    fdsPerHour: count('descriptors per hour'),
    goroutines: count('goroutines'),
    goroutinesPerHour: count('goroutines per hour'),
  },
  summary(facts, { process }) {
    const { kind, streams, streamsPerHour, otherKinds = [], bytesPerStream, watches, resource } = facts;
    const cost = bytesPerStream === undefined ? '' : `, at about ${formatBytes(bytesPerStream)} each`;
    if (watches) {
      return [
        `The ${process} holds ${formatCount(streams)} watches and gains ${formatRate(streamsPerHour)}${cost}.`,
        resource !== undefined && `Most of the new ones are on ${resource}.`,
      ];
    }
    if (kind) {
      return [
        `The kubelet holds ${held({ kind, streams, streamsPerHour })}${cost}.`,
        ...otherKinds.map((other) => `It also holds ${held(other)}.`),
      ];
    }
    return [
      `File descriptors (${formatCount(facts.openFds ?? 0)}) and goroutines (${formatCount(facts.goroutines ?? 0)}) rise together, as they would with about`,
      `${formatCount(streams)} streams left open and ${formatRate(streamsPerHour)} more${cost}.`,
      'This kubelet does not count its streams, so they may be plugin connections instead.',
    ];
  },
};

function held({ kind, streams, streamsPerHour }: KindFacts): string {
  return `${formatCount(streams)} ${NAMES[kind]} streams and gains ${formatRate(streamsPerHour)}`;
}

function formatRate(hourly: number): string {
  return hourly >= 120 ? `${formatCount(hourly / 60)} a minute` : `${formatCount(hourly)} an hour`;
}

/** An audit event names the pod and not its node, so the node's pods are listed first. */
function countClients({ node }: Names, facts?: Facts): string {
  const kinds = facts?.kind
    ? [facts.kind, ...(facts.otherKinds ?? []).map(({ kind }) => kind)]
    : STREAM_KINDS;
  const filter = [
    '($pods[0].items | INDEX(.metadata.namespace + "/" + .metadata.name)) as $here',
    'inputs | select(.stage == "ResponseStarted")',
    `select(.objectRef.subresource | IN(${kinds.map((kind) => `"${SUBRESOURCES[kind]}"`).join(', ')}))`,
    '(.objectRef.namespace + "/" + .objectRef.name) as $pod | select($here[$pod])',
    '[.user.username, .objectRef.subresource, $pod] | @tsv',
  ];
  return inTurn(
    sh`kubectl get pods -A -o json --field-selector ${['spec.nodeName=', node]} > pods.json`,
    `jq -rn --slurpfile pods pods.json '${filter.join('\n  | ')}' audit.log | ${COMMONEST}`,
  );
}

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakStreamLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'Streams to a kubelet are opened and never closed.',
    description: 'holds ever more streams that are never closed.',
    culprit: 'Their kind is',
    items: 'streams',
    ...waitsIfSlower(15, 'streams'),
  },
  rulesOnly: {
    for: '10m',
    threshold: { default: 40, unit: 'streams an hour' },
    precedence: { rank: 20 },
    description: 'gains {{ $value | humanize }} open streams an hour.',
    method:
      'Streams in flight rise in three steps of 20 minutes. Kubelets without the in-flight gauge show up as a connection leak.',
    condition: (query) =>
      scrapedGrowth(query, {
        ...STREAMS,
        aggregate: 'sum',
        only: 'kubelet',
        step: 20 * MINUTE,
        perPod: 2,
      }),
    panels: [
      {
        title: 'Open streams',
        description: 'Port-forward, exec, attach and log streams, on the ten kubelets with the most.',
        unit: 'short',
        legend: '{{node}} {{path}}',
        query: ({ select }) =>
          topTen('sum by (node, path)', select('kubelet', STREAMS.metric, STREAMS.matchers)),
      },
    ],
  },
  panels: [
    {
      title: 'Requests in flight',
      description: 'A steady few dozen streams are normal. A line that only rises is a leak.',
      unit: 'short',
      views: ['node'],
      legend: '{{kind}}',
      query: (query) => `max by (kind) (${own(query, METRICS.inflight)})`,
    },
  ],
  runbook: {
    meaning:
      'A client keeps opening port-forward, exec, attach or log streams to pods on the node, or watches on the API server or etcd, and does not close them.',
    impact: `Each stream holds memory, goroutines and file descriptors in the kubelet, and more in the runtime. ${NODE_AT_RISK}`,
    diagnosis: [
      {
        ...GROUP_GOROUTINES,
        text: 'Save the goroutines and group them by stack. Stacks in `UpgradeAwareHandler` (`spdystream` before 1.11) are streams; stacks in `grpc` are plugin connections.',
        kinds: ['kubelet'],
        when: ({ estimated }) => estimated === true,
      },
      {
        text: "Find the client: count who opened streams to this node's pods in the API server's audit log, saved as `audit.log`.",
        needs: ['jq'],
        kinds: ['kubelet'],
        when: ({ watches }) => !watches,
        command: countClients,
      },
      ...FIND_WATCHER.map((step) => ({ ...step, when: ({ watches }: Facts) => watches === true })),
    ],
    mitigation: [
      {
        text: 'Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done.',
      },
      { text: '`streamingConnectionIdleTimeout` has no effect on current kubelets.', only: 'runbook' },
      {
        ...RESTART,
        text: 'If you cannot find the client, restarting the process ends every stream. Pods keep running.',
      },
    ],
  },
};

export const streamLeak = defineCause({
  id: 'stream-leak',
  description: 'A client opens port-forward, exec, attach or log streams, or watches, and never closes them.',
  wording,
  guide,
  options: growthOptions('count', 'streams', {
    window: 2 * HOUR,
    minGrowth: 50,
    fastWindow: 12 * MINUTE,
    fastGrowth: 100,
    minPerHour: 1,
    // A log shipper may follow each container through the kubelet.
    perPod: 3,
    warmUp: 0,
  }),
  yieldsTo: ['stats-hang'],
  counts({ signals, vitals }, options, { open }) {
    const watches = {
      series: signals.watches,
      usual: USUAL_FOR_WATCH,
      minPerSecond: slowest(options) * WATCH_SCALE,
    };
    if (vitals.inflight ?? signals.watches)
      return [{ series: signals.streams, usual: USUAL, minPerSecond: slowest(options) }, watches];
    // Without the gauge, the descriptors are this cause's once it has taken them for streams.
    const usual = { openFds: 1, runtimeBytes: USUAL.runtimeBytes / FDS_PER_STREAM };
    return open ? [{ series: signals.openFds, usual, minPerSecond: 0 }] : [];
  },
  components: ['kubelet', 'apiserver', 'etcd'],
  judgeProcess(target, options, context) {
    const { streams, openFds, goroutines } = target.signals;
    const restarts = restartsOf(target, options);
    const byDescriptors = (signal: string, warmUp: number, margin: number): Candidate => ({
      signal,
      series: goroutines && openFds,
      cost: 'openFds',
      restarts: restartsOf(target, { warmUp }),
      scale: margin * FDS_PER_STREAM,
      perPod: 10,
      accept({ from, perSecond }) {
        const ratio = (perSecondOf(goroutines, from, restarts) ?? 0) / perSecond;
        return (
          ratio >= 0.4 && ratio <= 12 && !context.others().some(({ cause }) => cause === 'connection-leak')
        );
      },
    });
    const isKubelet = target.component === 'kubelet';
    // A kubelet that has just started opens descriptors of its own, so it then takes more to tell.
    const ofKubelet: Candidate[] = target.vitals.inflight
      ? [{ signal: 'streams', series: streams, cost: 'streams' }]
      : [byDescriptors('openFds', 30 * MINUTE, 1), byDescriptors('earlyFds', options.warmUp, 1.7)];
    return judgeGrowth<Facts>(target, options, context, {
      candidates: [...(isKubelet ? ofKubelet : []), watchCandidate(target)],
      missing: isKubelet
        ? 'The page has neither kubelet_http_inflight_requests nor both process_open_fds and go_goroutines.'
        : 'The page does not count its watches.',
      needs: (growth, signal) =>
        (signal === 'watches' ? USUAL_FOR_WATCH : USUAL).bytes * streamsPerSecond(growth, signal),
      diagnose(growth, signal) {
        const describe =
          signal === 'watches' ? fromWatches : signal === 'streams' ? fromGauge : fromDescriptors;
        const { facts, ...named } = describe(target, growth, restarts);
        const perSecond = streamsPerSecond(growth, signal);
        const memory = outlook(target, growth, context);
        const bytesPerStream = bytesEach(memory, { ...growth, perSecond });
        return {
          ...memory,
          ...named,
          facts: { streamsPerHour: perHour(perSecond), bytesPerStream, ...facts },
          itemsPerSecond: perSecond,
        };
      },
    });
  },
});

/** What one way of counting streams adds to the diagnosis. */
interface Streams extends Pick<Diagnosis, 'culprit' | 'signal'> {
  facts: Partial<Facts> & Pick<Facts, 'streams'>;
}

function streamsPerSecond({ perSecond }: Growth, signal: string): number {
  return signal === 'watches' || signal === 'streams' ? perSecond : perSecond / FDS_PER_STREAM;
}

function fromWatches(target: TargetHistory, growth: Growth): Streams {
  const resource = mostWatched(target, growth);
  return {
    facts: { watches: true, resource, streams: target.signals.watches?.value ?? 0 },
    culprit: resource === undefined ? 'watches' : `watches on ${resource}`,
    signal: 'watches',
  };
}

function fromGauge(target: TargetHistory, growth: Growth, restarts: Restarts): Streams {
  const rates = STREAM_KINDS.map((kind) => ({
    kind,
    rate: Math.max(0, perSecondOf(target.signals[kind], growth.from, restarts) ?? 0),
  }));
  const total = sum(rates.map(({ rate }) => rate));
  // The rate that was judged is shared out, so that the kinds add up to it.
  const factsOf = ({ kind, rate }: (typeof rates)[number]): KindFacts => ({
    kind,
    streams: target.signals[kind]?.value ?? 0,
    streamsPerHour: perHour(growth.perSecond * (total > 0 ? rate / total : 1)),
  });
  const fastest = rates.reduce((best, other) => (other.rate > best.rate ? other : best));
  const others = rates.filter((other) => other !== fastest && other.rate > MIN_SHARE * total);
  return {
    facts: { ...factsOf(fastest), otherKinds: others.length > 0 ? others.map(factsOf) : undefined },
    culprit: fastest.kind,
    signal: fastest.kind,
  };
}

function fromDescriptors({ vitals, signals }: TargetHistory, growth: Growth, restarts: Restarts): Streams {
  const { openFds = 0, goroutines = 0 } = vitals;
  const gained = signals.openFds ? openFds - lowest(signals.openFds, -Infinity) : 0;
  return {
    facts: {
      streams: Math.round(gained / FDS_PER_STREAM),
      estimated: true,
      openFds,
      fdsPerHour: perHour(growth.perSecond),
      goroutines,
      goroutinesPerHour: perHour(perSecondOf(signals.goroutines, growth.from, restarts)),
    },
    culprit: 'streams or plugin connections',
    signal: 'openFds',
  };
}
