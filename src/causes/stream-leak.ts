import type { Growth } from '../history/growth.js';
import { extremes } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import { paceOf, type Lives } from '../history/window.js';
import { STREAM_KINDS } from '../model/census.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { HOUR, MINUTE } from '../model/units.js';
import { shellQuote } from '../text/escape.js';
import { formatBytes, formatCount } from '../text/format.js';
import { defineCause, type Context } from './cause.js';
import { groupGoroutines, nodeName } from './shared/commands.js';
import { growthOptions, judgeGrowth, livesOf, type Candidate } from './shared/growth.js';
import { bytesEach, outlook, perHour, withOutlook } from './shared/memory.js';
import { own, scrapedClimb, topTen } from '../promql/promql.js';
import { GROUP_GOROUTINES, LIST_PODS, NODE_AT_RISK, RESTART } from './shared/steps.js';

/** Measured on a 1.25 kubelet, where a stream also holds about 3 goroutines. */
const FDS_PER_STREAM = 2;
const NAMES = { portForward: 'port-forward', exec: 'exec', attach: 'attach', containerLogs: 'log' };
const SUBRESOURCES = { portForward: 'portforward', exec: 'exec', attach: 'attach', containerLogs: 'log' };

// By path: the kubelet does not mark port-forwards as long-running.
const STREAMS = {
  metric: 'kubelet_http_inflight_requests',
  matchers: 'path=~"portForward|exec|attach|containerLogs"',
};

const guide: Guide = {
  alert: {
    name: 'KubeleakStreamLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'Streams to a kubelet are opened and never closed.',
    description: 'holds ever more streams that are never closed.',
    culprit: 'Their kind is',
    items: 'streams',
  },
  rulesOnly: {
    for: '10m',
    threshold: { default: 40, unit: 'streams an hour' },
    precedence: { rank: 20 },
    description: 'gains {{ $value | humanize }} open streams an hour.',
    method:
      'Streams in flight rise in three steps of 20 minutes. Kubelets without the in-flight gauge show up as a connection leak.',
    condition: (query) =>
      scrapedClimb(query, {
        ...STREAMS,
        aggregate: 'sum',
        components: ['kubelet'],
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
      'A client keeps opening port-forward, exec, attach or log streams to pods on the node, and does not close them.',
    impact: `Each stream holds memory, goroutines and file descriptors in the kubelet, and more in the runtime. ${NODE_AT_RISK}`,
    diagnosis: [
      { ...LIST_PODS, text: 'List the pods on the node: the streams lead to one of them.' },
      {
        text: "Count who opens streams, and to which pod, in the API server's audit log.",
        command: `jq -r 'select(.objectRef.subresource | IN("portforward", "exec", "attach", "log"))\n  | [.user.username, .objectRef.subresource, .objectRef.name] | @tsv' audit.log | sort | uniq -c | sort -rn | head`,
      },
      {
        ...GROUP_GOROUTINES,
        text: `${GROUP_GOROUTINES.text} Stacks in \`spdystream\` are streams; stacks in \`grpc\` are plugin connections.`,
      },
    ],
    mitigation: [
      {
        text: 'Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done. `streamingConnectionIdleTimeout` has no effect on current kubelets.',
      },
      RESTART,
    ],
  },
};

export const streamLeak = defineCause({
  id: 'stream-leak',
  description: 'A client opens port-forward, exec, attach or log streams and never closes them.',
  guide,
  options: growthOptions('count', 'streams', {
    window: 2 * HOUR,
    minGrowth: 50,
    fastWindow: 12 * MINUTE,
    fastGrowth: 100,
    minPerHour: 5,
    // A log shipper may follow each container through the kubelet.
    perPod: 3,
    warmUp: 0,
  }),
  yieldsTo: ['stats-hang'],
  components: ['kubelet'],
  judgeProcess(target, options, context) {
    const { streams, openFds, goroutines } = target.signals;
    const lives = livesOf(target, options);
    const byDescriptors = (signal: string, warmUp: number, margin: number): Candidate => ({
      signal,
      series: goroutines && openFds,
      lives: livesOf(target, { warmUp }),
      scale: margin * FDS_PER_STREAM,
      perPod: 10,
      accept({ from, perSecond }) {
        const ratio = (paceOf(goroutines, from, lives) ?? 0) / perSecond;
        return ratio >= 0.4 && ratio <= 12;
      },
    });
    return judgeGrowth(target, options, context, {
      // A kubelet that has just started opens descriptors of its own, so it then takes more to tell.
      candidates: target.vitals.inflight
        ? [{ signal: 'streams', series: streams }]
        : [byDescriptors('openFds', 30 * MINUTE, 1), byDescriptors('earlyFds', options.warmUp, 1.7)],
      missing:
        'The page has neither kubelet_http_inflight_requests nor both process_open_fds and go_goroutines.',
      describe: (growth, signal) =>
        (signal === 'streams' ? describeCounted : describeInferred)(target, growth, lives, context),
    });
  },
});

function describeCounted(target: TargetHistory, growth: Growth, lives: Lives, context: Context): Diagnosis {
  const paces = STREAM_KINDS.map((kind) => ({
    kind,
    pace: paceOf(target.signals[kind], growth.from, lives) ?? 0,
  }));
  const { kind } = paces.reduce((fastest, other) => (other.pace > fastest.pace ? other : fastest));
  const streams = target.signals[kind]?.value ?? 0;
  const memory = outlook(target, growth.from, context);
  const each = bytesEach(memory, growth);
  return withOutlook(memory, {
    summary:
      `The kubelet holds ${formatCount(streams)} ${NAMES[kind]} streams and gains ${rate(growth.perSecond)}` +
      `${each === undefined ? '' : `, at about ${formatBytes(each)} each`}.`,
    evidence: { kind, streams, streamsPerHour: perHour(growth.perSecond), bytesPerStream: each },
    remedy:
      `Find the client that holds them and restart it, then fix it to close its streams. The API server's audit log names it: ` +
      `look for requests to pods/${SUBRESOURCES[kind]} for the pods on this node.`,
    commands: [
      podsOn(target.node),
      `jq -r 'select(.objectRef.subresource == "${SUBRESOURCES[kind]}") | .user.username' audit.log | sort | uniq -c | sort -rn`,
    ],
    culprit: kind,
    signal: 'streams',
    itemsPerSecond: growth.perSecond,
  });
}

function describeInferred(
  target: TargetHistory,
  fdGrowth: Growth,
  lives: Lives,
  context: Context,
): Diagnosis {
  const growth = { ...fdGrowth, perSecond: fdGrowth.perSecond / FDS_PER_STREAM };
  const { openFds = 0, goroutines = 0 } = target.vitals;
  const fds = target.signals.openFds;
  const gained = fds ? Math.round((openFds - extremes(fds, -Infinity).lowest) / FDS_PER_STREAM) : 0;
  const memory = outlook(target, growth.from, context);
  const each = bytesEach(memory, growth);
  return withOutlook(memory, {
    summary:
      `File descriptors (${formatCount(openFds)}) and goroutines (${formatCount(goroutines)}) rise together, as they would with about ` +
      `${formatCount(gained)} streams left open and ${rate(growth.perSecond)} more${each === undefined ? '' : `, at about ${formatBytes(each)} each`}. ` +
      'This kubelet does not count its streams, so they may be plugin connections instead.',
    evidence: {
      streams: gained,
      estimated: true,
      streamsPerHour: perHour(growth.perSecond),
      bytesPerStream: each,
      openFds,
      fdsPerHour: perHour(fdGrowth.perSecond),
      goroutines,
      goroutinesPerHour: perHour(paceOf(target.signals.goroutines, growth.from, lives)),
    },
    remedy:
      'A goroutine dump tells the two apart: stacks in spdystream are streams, and stacks in grpc are plugin connections. For streams, ' +
      "find the client in the API server's audit log (pods/portforward, pods/exec), restart it, and fix it to close them.",
    commands: [...groupGoroutines(target), podsOn(target.node)],
    culprit: 'streams or plugin connections',
    signal: 'openFds',
    itemsPerSecond: growth.perSecond,
  });
}

function rate(perSecond: number): string {
  return perSecond * MINUTE >= 2
    ? `${formatCount(perSecond * MINUTE)} a minute`
    : `${formatCount(perSecond * HOUR)} an hour`;
}

function podsOn(node: string): string {
  return `kubectl get pods --all-namespaces --field-selector ${shellQuote(`spec.nodeName=${nodeName(node)}`)}`;
}
