import { judgeByProfiles } from '../causes/by-profiles.js';
import { detected, type Cause, type Counted, type Verdict } from '../causes/cause.js';
import { causes } from '../causes/index.js';
import { versionOf } from '../causes/known-bugs.js';
import { verdictOnProcess } from '../causes/verdicts.js';
import { podBehind } from '../history/cluster.js';
import { containerSubject } from '../history/pods.js';
import type { TargetHistory } from '../history/target.js';
import { isBesideKubelet } from '../model/signals.js';
import { containerBehind, subjectOf, targetKey } from '../model/target.js';
import { judge, type Tracker } from './judge.js';
import { openOn } from './status.js';
import { tuningOf } from './tuning.js';

export function judgeTarget(tracker: Tracker, target: TargetHistory, now: number, sampleTime?: number): void {
  const { cluster, statuses, today = now } = tracker;
  const tuned = tracker.tuned.filter(({ cause }) => cause.components.includes(target.component));
  const behind = containerBehind(target);
  const pod = behind && podBehind(cluster, target);
  const key = targetKey(target);
  const subject = behind
    ? { ...behind, ...(pod && containerSubject(pod, behind.container)), ...subjectOf(target) }
    : subjectOf(target);

  function countedBefore(later: Cause, isOpen: boolean): Counted[] {
    const index = tuned.findIndex(({ cause }) => cause === later);
    return tuned.slice(0, index).flatMap((tuning) => {
      const open = statuses.get(key)?.byCause.get(tuning.cause.id)?.open?.followUp;
      // A finding that is open gives way only to another finding, not to mere growth in what that cause counts.
      if ((isOpen && !open) || tuning.ignoredBy(subject, today)) return [];
      const options = tuning.optionsFor(subject);
      return (options && tuning.cause.counts?.(target, options, { cluster, open })) ?? [];
    });
  }

  const about = { subject, workloadKind: pod?.workload?.kind };
  judge(tracker, tuned, key, about, now, sampleTime, (cause, options, context) => {
    context.counted = () =>
      countedBefore(
        cause,
        context.open !== undefined && !context.policy.steadyLoad && !context.policy.timeless,
      );
    const verdict = verdictOnProcess(cause, target, options, context);
    return cluster.profiles.size > 0 ? withProfiles(tracker, target, cause, verdict) : verdict;
  });
}

function withProfiles(
  { cluster, statuses, tuned }: Tracker,
  target: TargetHistory,
  cause: Cause,
  verdict: Verdict<unknown>,
): Verdict<unknown> {
  const profiles = cluster.profiles.get(targetKey(target));
  // The runtime and the node are judged with their kubelet, whose profiles say nothing of them.
  if (!profiles || (verdict.state === 'detected' && isBesideKubelet(verdict.diagnosis.signal)))
    return verdict;
  const open = openOn(statuses, targetKey(target)).filter(({ followUp }) => !followUp.fromProfiles);
  return judgeByProfiles(cause, verdict, {
    target,
    profiles,
    version: versionOf(target, cluster),
    found: open.map(({ finding }) => finding.cause),
    since: Math.min(...open.map(({ finding }) => finding.since)),
    optionsOf: (id) => tuningOf(tuned, id)?.optionsFor(subjectOf(target)),
  });
}

/** The last step of the upgrade from checkpoint format 2, which holds findings apart from what their profiles say. */
export function joinStoredProfiles(tracker: Tracker): void {
  for (const key of tracker.cluster.profiles.keys()) {
    const target = tracker.cluster.targets.get(key);
    for (const cause of causes) {
      const open = tracker.statuses.get(key)?.byCause.get(cause.id)?.open;
      if (!target || !open || open.finding.profiled) continue;
      const verdict = withProfiles(tracker, target, cause, detected(open.finding));
      if (verdict.state === 'detected')
        Object.assign(open.finding, verdict.diagnosis, { cause: verdict.cause ?? cause.id });
    }
  }
}
