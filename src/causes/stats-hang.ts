import { POLL_SLACK } from '../history/requests.js';
import type { TargetHistory } from '../history/target.js';
import { ONE_LIFE, paceOf } from '../history/window.js';
import type { Diagnosis } from '../model/report.js';
import { PATHS, type Path } from '../model/target.js';
import { HOUR } from '../model/units.js';
import { formatBytes, formatDuration, formatTime, plural } from '../text/format.js';
import { CLEAR, defineCause, detected, unknown, type Context } from './cause.js';
import { enterNode } from './commands.js';
import { outlook, timeLeft, withOutlook, type Outlook } from './memory.js';
import { option } from './option.js';
import { blindTo } from './visibility.js';

const RUNTIME_PATHS = [PATHS.summary, PATHS.metrics];

export const statsHang = defineCause({
  id: 'stats-hang',
  description:
    'Stats requests never return, though the kubelet is alive, and each one leaves goroutines behind.',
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
    const waits = overdue.flatMap((path) => {
      const { wait, interval = 0 } = target.paths.get(path) ?? {};
      // A single lost request is made good by the next poll, so that poll must have had its turn.
      return wait ? [{ ...wait, nextPoll: interval + POLL_SLACK }] : [];
    });
    const alive = waits.every(
      ({ aliveSince, nextPoll }) =>
        aliveSince !== undefined && now - (target.lastAnswer ?? 0) <= nextPoll + POLL_SLACK,
    );
    const long = waits.some(
      ({ aliveSince = now, nextPoll }) => now - aliveSince >= Math.max(minDuration, nextPoll),
    );
    if (waits.length > 0 && alive && (long || open)) {
      return detected(describe(target, overdue, Math.min(...waits.map(({ since }) => since)), context));
    }
    const failure = target.paths.get(overdue[0] ?? PATHS.summary)?.recent.at(-1)?.failure ?? 'timeout';
    const doubt =
      waits.length > 0 && alive
        ? 'It is too early to call it a hang.'
        : 'The node may be slow, down or cut off, which is not a hang.';
    return unknown(failure, `${overdue.join(' and ')} did not answer in time. ${doubt}`);
  },
});

function describe(target: TargetHistory, paths: Path[], since: number, context: Context): Diagnosis {
  const metricsHang = paths.includes(PATHS.metrics);
  const stuck = metricsHang ? undefined : target.vitals.inflight?.find(([path]) => path === 'stats')?.[1];
  const diagnosis: Diagnosis = {
    summary:
      `${paths.join(' and ')} ${paths.length > 1 ? 'have' : 'has'} not answered in time for ${formatDuration(context.now - since)}, ` +
      `though the kubelet is alive${paths.length === 1 && !metricsHang ? ' and still serves /metrics' : ''}.` +
      (stuck ? ` It holds ${plural(stuck, 'unanswered stats request')}.` : ''),
    evidence: {
      hangingSince: formatTime(since),
      paths,
      stuckRequests: stuck,
      goroutines: metricsHang ? undefined : target.vitals.goroutines,
    },
    remedy:
      'The container runtime is most likely blocked on a container that it has lost track of. On the node, look for a containerd task ' +
      'whose status is UNKNOWN. SIGTERM to the main containerd process clears it without stopping containers, provided that systemd ' +
      'restarts containerd. Restarting the kubelet frees the memory but leaves the fault.',
    commands: [
      enterNode(target.node),
      'ctr --namespace k8s.io task ls',
      'systemctl show containerd --property=Restart',
      'systemctl kill --kill-who=main --signal=SIGTERM containerd',
    ],
    culprit: paths.join(' and '),
    signal: 'statsSeconds',
  };
  return withOutlook(
    metricsHang ? outlookByCadvisor(target, since, context) : outlook(target, since, context),
    diagnosis,
  );
}

function outlookByCadvisor({ node, signals }: TargetHistory, since: number, context: Context): Outlook {
  const { cadvisorBytes: cgroup, residentBytes: before } = signals;
  if (!cgroup || cgroup.time < since) {
    const earlier = before ? `; before the hang it was ${formatBytes(before.value)}` : '';
    return {
      sentence: `Its memory cannot be read now${earlier}.`,
      evidence: { residentBytesBefore: before?.value },
    };
  }
  const pace = paceOf(cgroup, since, ONE_LIFE) ?? 0;
  const left = pace > 0 ? timeLeft(node, pace, context) : undefined;
  return {
    ...left,
    sentence: `By ${PATHS.cadvisor}, its cgroup holds ${formatBytes(cgroup.value)}${left ? ` and grows by ${formatBytes(pace * HOUR)} an hour. ${left.sentence}` : '.'}`,
    evidence: { cgroupBytes: cgroup.value, ...left?.evidence },
  };
}
