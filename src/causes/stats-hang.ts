import { intervalOf, POLL_SLACK } from '../history/requests.js';
import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { Diagnosis, Outlook } from '../model/report.js';
import { PATHS, type Path } from '../model/target.js';
import { HOUR } from '../model/units.js';
import { topTen } from '../promql/panels.js';
import { own } from '../promql/series.js';
import { withLabel } from '../promql/text.js';
import { GROWTH_EVIDENCE } from '../promql/urgency.js';
import { formatBytes, formatDuration, plural } from '../text/format.js';
import { NO_RESTARTS } from '../trend/runs.js';
import { perSecondOf } from '../trend/window.js';
import { restart, runtimeTool } from './advice/process.js';
import { inTurn, sh } from './advice/shell.js';
import { CLEAR, defineCause, detected, unknown, type Context } from './cause.js';
import { option } from './option.js';
import { outlook, timeLeft } from './evidence/outlook.js';
import { blindTo } from './evidence/visibility.js';
import { bytes, count, instant, text, type Wording } from './wording.js';

const RUNTIME_PATHS = [PATHS.summary, PATHS.metrics];

interface Facts {
  hangingSince: number;
  hangingSeconds: number;
  paths: string[];
  stuckRequests?: number;
  goroutines?: number;
  /** While `/metrics` hangs too: what cAdvisor says of the kubelet's memory, or else the last reading. */
  cgroupBytes?: number;
  residentBytesBefore?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    hangingSince: instant('hanging since'),
    paths: text('paths'),
    stuckRequests: count('stuck requests'),
    goroutines: count('goroutines'),
    cgroupBytes: bytes('memory of its cgroup'),
    residentBytesBefore: bytes('memory before the hang'),
  },
  summary(
    { paths, hangingSeconds, stuckRequests = 0, cgroupBytes, residentBytesBefore },
    { bytesPerSecond },
  ) {
    const metricsHang = paths.includes(PATHS.metrics);
    const growth =
      bytesPerSecond === undefined ? '' : ` and grows by ${formatBytes(bytesPerSecond * HOUR)} an hour`;
    const earlier =
      residentBytesBefore === undefined ? '' : `; before the hang it was ${formatBytes(residentBytesBefore)}`;
    return [
      `${paths.join(' and ')} ${paths.length > 1 ? 'have' : 'has'} not answered in time for ${formatDuration(hangingSeconds)},`,
      `though the kubelet is alive${metricsHang ? '' : ' and still serves /metrics'}.`,
      stuckRequests > 0 && `It holds ${plural(stuckRequests, 'unanswered stats request')}.`,
      metricsHang &&
        (cgroupBytes === undefined
          ? `Its memory cannot be read now${earlier}.`
          : `By ${PATHS.cadvisor}, its cgroup holds ${formatBytes(cgroupBytes)}${growth}.`),
    ];
  },
};

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakStatsHang',
    severity: 'critical',
    for: '1m',
    scope: 'process',
    summary: 'Stats requests to a kubelet never return.',
    description: 'is alive, but its stats requests never return, and each one costs it memory.',
    culprit: 'No answer comes from',
    evidence: GROWTH_EVIDENCE,
  },
  rulesOnly: {
    for: '5m',
    threshold: { default: 10, unit: 'stuck requests' },
    precedence: { rank: 0 },
    description: 'is alive, but requests pile up in it or its /metrics times out.',
    method:
      'Stats requests stay in flight, or `/metrics` times out while `/metrics/cadvisor` answers. From Kubernetes 1.26, a hang of the summary alone leaves no trace.',
    condition: ({ cluster, select, threshold }) => {
      const labels = `${cluster}, node`;
      const stuck = select('kubelet', 'kubelet_http_inflight_requests', 'path=~"stats.*"');
      const silent = `${select('kubelet', 'up')} == 0`;
      const either = [
        `sum by (${labels}) (min_over_time(${stuck}[2m])) >= ${threshold}`,
        `or max by (${labels}) (${select('kubelet', 'scrape_duration_seconds')} > 5 and ${silent})`,
        `  and on (${labels}) ${select('cadvisor', 'up')} == 1`,
      ];
      const record = 'node:kubeleak_requests:stuck';
      return {
        steps: [{ record, expr: either.join('\n'), labels: { component: 'kubelet' } }],
        when: record,
        holdWhile: withLabel(silent, 'component', 'kubelet'),
      };
    },
    panels: [
      {
        title: 'Time to scrape /metrics',
        description: 'The ten slowest kubelets. A flat line at the scrape timeout is a hang or a dead node.',
        unit: 's',
        legend: '{{node}}',
        query: ({ select }) => topTen('max by (node)', select('kubelet', 'scrape_duration_seconds')),
      },
    ],
  },
  panels: [
    {
      title: 'Age of the outstanding request',
      description: 'kubeleak holds one request open for each path. A line that keeps rising is a hang.',
      unit: 's',
      views: ['node'],
      legend: '{{path}}',
      query: (query) => `max by (path) (${own(query, METRICS.requestPending)})`,
    },
  ],
  runbook: {
    meaning:
      'The kubelet accepts requests for stats and never answers them. Most often the container runtime is blocked on a container that it has lost track of.',
    impact:
      '`kubectl top` and autoscalers lose the node. Up to Kubernetes 1.28, requests that clients give up on stay in the kubelet, until the node runs out of memory.',
    diagnosis: [
      {
        text: 'Confirm it through metrics-server, which adds no request of your own.',
        only: 'runbook',
        command: ({ node }) => sh`kubectl top node ${node}`,
      },
      {
        text: 'The container runtime is most likely blocked on a container that it has lost track of. Look for a containerd task with PID 0 and the status UNKNOWN.',
        on: 'node',
        command: (names) => `${runtimeTool(names, 'ctr')} --namespace k8s.io task ls`,
      },
      {
        text: 'With any runtime: if this times out, the fault is below the kubelet.',
        on: 'node',
        command: (names) => `timeout 20 ${runtimeTool(names, 'crictl')} stats`,
      },
    ],
    mitigation: [
      {
        text: "Send SIGTERM to the main containerd process alone, provided that systemd will start it again. Containers keep running, and the kubelet's memory returns over about an hour. Restarting the kubelet would free the memory but leave the fault. On k3s, restarting its unit restarts containerd too.",
        on: 'node',
        needs: ['systemd'],
        restarts: true,
        // Not `kill` with the unit's MainPID: that is 0 for a unit that is down, and 0 means the reader's own shell.
        command: (names) =>
          names.traits.k3s
            ? restart(names)
            : inTurn(
                'systemctl show containerd --property=Restart | grep -x Restart=always',
                'systemctl kill --kill-who=main --signal=SIGTERM containerd',
              ),
      },
    ],
  },
};

export const statsHang = defineCause({
  id: 'stats-hang',
  description:
    'Stats requests never return, though the kubelet is alive, and each one leaves goroutines behind.',
  wording,
  guide,
  options: {
    minDuration: option(
      'duration',
      65,
      'How long a path must go unanswered while the kubelet answers on another.',
    ),
  },
  blinds: true,
  components: ['kubelet'],
  judgeProcess(target, { minDuration }, context) {
    const { now, open } = context;
    const overdue = RUNTIME_PATHS.filter((path) => target.paths.get(path)?.overdue);
    if (overdue.length === 0) {
      const asked =
        target.paths.has(PATHS.summary) || !target.paths.has(PATHS.metrics) ? PATHS.summary : PATHS.metrics;
      if (asked === PATHS.metrics && !open)
        return unknown('no-signal', `${PATHS.summary} has not been read.`);
      return blindTo(target, asked, now) ?? CLEAR;
    }
    const slowest = slowestAnswer(target, overdue, now);
    if (slowest !== undefined) {
      if (!open)
        return unknown(
          'timeout',
          `${overdue.join(' and ')} answered only after ${formatDuration(slowest)}. That is slow, not hung.`,
        );
      // The first slow answer cannot be foreseen, so the wait for it was taken for a hang.
      return slowest <= 2 * minDuration && open.brief ? { state: 'clear', mistaken: true } : CLEAR;
    }
    const waits = overdue.flatMap((path) => {
      const wait = target.paths.get(path)?.wait;
      // A single lost request is made good by the next poll, so wait for that poll.
      return wait ? [{ ...wait, nextPoll: intervalOf(target, path) + POLL_SLACK }] : [];
    });
    const alive = waits.every(
      ({ aliveSince, nextPoll }) =>
        aliveSince !== undefined && now - (target.lastAnswer ?? 0) <= nextPoll + POLL_SLACK,
    );
    const long = waits.some(
      ({ aliveSince = now, nextPoll }) => now - aliveSince >= Math.max(minDuration, nextPoll),
    );
    if (waits.length > 0 && alive && (long || open)) {
      // The paths recover one poll apart, which must not rewrite what hung.
      const widest = [overdue.join(), open?.signal ?? ''].reduce((a, b) => (b.length > a.length ? b : a));
      const since = Math.min(...waits.map((wait) => wait.since));
      const brief = open?.brief !== false && now - since < HOUR / 4;
      const diagnosis = diagnose(target, overdue, since, context);
      return detected(diagnosis, { signal: widest, fading: widest !== overdue.join(), brief });
    }
    const failure = target.paths.get(overdue[0] ?? PATHS.summary)?.recent.at(-1)?.failure ?? 'timeout';
    const doubt =
      waits.length > 0 && alive
        ? 'It is too early to call it a hang.'
        : 'The node may be slow, down or cut off, which is not a hang.';
    return unknown(failure, `${overdue.join(' and ')} did not answer in time. ${doubt}`);
  },
});

/** If each of the paths last gave a whole answer, late, and has not kept us waiting twice as long since. */
function slowestAnswer({ paths }: TargetHistory, overdue: Path[], now: number): number | undefined {
  const answers = overdue.map((path) => {
    const { slowSeconds = NaN, wait } = paths.get(path) ?? {};
    return now - (wait?.since ?? now) <= 2 * slowSeconds ? slowSeconds : NaN;
  });
  return answers.some(Number.isNaN) ? undefined : Math.max(...answers);
}

function diagnose(target: TargetHistory, paths: Path[], since: number, context: Context): Diagnosis<Facts> {
  const facts = { hangingSince: since, hangingSeconds: context.now - since, paths };
  const hang = { culprit: paths.join(' and '), signal: 'statsSeconds' } as const;
  if (!paths.includes(PATHS.metrics)) {
    const { inflight, goroutines } = target.vitals;
    const stuckRequests = inflight?.find(([path]) => path === 'stats')?.[1];
    return {
      ...hang,
      ...outlook(target, { from: since }, context),
      facts: { ...facts, stuckRequests, goroutines },
    };
  }
  const { cadvisorBytes: cgroup, residentBytes: before } = target.signals;
  if (!cgroup || cgroup.time < since)
    return { ...hang, facts: { ...facts, residentBytesBefore: before?.value } };
  const rate = perSecondOf(cgroup, since, NO_RESTARTS) ?? 0;
  const left: Outlook = rate > 0 ? timeLeft(target.node, rate, context, Infinity, cgroup) : {};
  return { ...hang, ...left, facts: { ...facts, cgroupBytes: cgroup.value } };
}
