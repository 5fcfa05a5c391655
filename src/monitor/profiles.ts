// Which targets to profile, and what the pages may see of their profiles.
import { type ClusterHistory, kubeletOf } from '../history/cluster.js';
import { isOverdue } from '../history/requests.js';
import type { TargetHistory } from '../history/target.js';
import { groupBy } from '../model/collections.js';
import type { WantedProfile } from '../model/profile.js';
import type { Finding } from '../model/report.js';
import { isBesideKubelet } from '../model/signals.js';
import { idOf, PATHS, type TargetId, targetKey, targetOf } from '../model/target.js';
import { KiB, MiB } from '../model/units.js';
import type { ProfileView } from '../model/view.js';
import { KEPT, reasonToCapture } from '../profiles/captures.js';
import { comparisonsOf } from '../profiles/comparison.js';
import { difference } from '../profiles/figures.js';

/** Writing a goroutine profile takes about 0.8 KiB for each. */
const ROOM = { onNode: 256 * MiB, underLimit: 16 * MiB, perGoroutine: 2 * KiB };

function isSafeToProfile(cluster: ClusterHistory, target: TargetHistory): boolean {
  const { goroutines, residentBytes = 0 } = target.vitals;
  const answered = target.paths.get(PATHS.metrics)?.recent.at(-1);
  // Without goroutines it is no Go program.
  if (goroutines === undefined || !answered || answered.failure || isOverdue(target)) return false;
  const needed = goroutines * ROOM.perGoroutine;
  const available = kubeletOf(cluster, target.node)?.signals.availableBytes?.value ?? Infinity;
  return (
    available >= ROOM.onNode + needed &&
    (target.limitBytes ?? Infinity) - residentBytes >= ROOM.underLimit + needed
  );
}

/** The targets to profile now, in the order of `findings`, which are the open ones. */
export function wantedProfiles(cluster: ClusterHistory, findings: Finding[], now: number): WantedProfile[] {
  // The container runtime is judged with its node's kubelet, but is another process.
  const ofProcesses = findings.filter(({ subject, signal }) => subject.component && !isBesideKubelet(signal));
  const byTarget = groupBy(ofProcesses, ({ subject }) => targetKey(targetOf(subject)));
  // When a whole fleet leaks, a few tell all; profiling the others would only push these out.
  const full =
    [...byTarget.keys()].filter((key) => cluster.profiles.get(key)?.captures).length >= KEPT.targets;
  return [...byTarget].flatMap(([key, own]) => {
    const [target, captures] = [cluster.targets.get(key), cluster.profiles.get(key)?.captures];
    if (!target || (full && !captures) || own.some(({ cause }) => cause === 'stats-hang')) return [];
    const began = Math.max(
      Math.min(...own.map(({ since }) => since)),
      target.starts.times.at(-1) ?? -Infinity,
    );
    const secondsLeft = Math.min(...own.map(({ exhaustion = Infinity }) => exhaustion - now));
    const reason =
      isSafeToProfile(cluster, target) && reasonToCapture(captures, target.vitals, began, secondsLeft);
    return reason ? { ...idOf(target), reason, last: captures?.last } : [];
  });
}

export function viewProfiles(cluster: ClusterHistory, id: TargetId, since: number): ProfileView[] {
  const profiles = cluster.profiles.get(targetKey(id));
  return (profiles ? comparisonsOf(profiles, since) : []).map(
    ({ earlier, latest, kind, runtime, seconds }) => ({
      kind,
      runtime,
      isGrowth: earlier !== undefined,
      seconds,
      stacks: earlier ? difference(earlier, latest) : latest,
    }),
  );
}
