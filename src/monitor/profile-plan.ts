// When a profile is worth its cost to the target.
import { type ClusterHistory, kubeletOf } from '../history/cluster.js';
import { type Captures, KEPT, type Size, sizeOf } from '../history/profiles.js';
import { isOverdue } from '../history/requests.js';
import type { TargetHistory } from '../history/target.js';
import type { CaptureReason, WantedProfile } from '../model/profile.js';
import type { Finding } from '../model/report.js';
import { idOf, PATHS, targetKey, targetOf } from '../model/target.js';
import { KiB, MiB, MINUTE } from '../model/units.js';

/** Growth that a heap profile's sampling cannot hide, and that is a tenth of what was there. */
const SHOWS: Size & { share: number } = { bytes: 8 * MiB, goroutines: 200, share: 0.1 };
/** A further pair is worth taking once it would show so many times more. */
const SHOWS_BETTER = 4;
const LITTLE_TIME = 30 * MINUTE;
/** Writing a goroutine profile takes about 0.8 KiB for each. */
const ROOM = { onNode: 256 * MiB, underLimit: 16 * MiB, perGoroutine: 2 * KiB };

function canBearIt(cluster: ClusterHistory, target: TargetHistory): boolean {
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

function hasGrown({ sizeAtBaseline: base, sizeAtLast: last }: Captures, size: Size): boolean {
  return (['bytes', 'goroutines'] as const).some(
    (key) =>
      size[key] - base[key] >=
      Math.max(SHOWS[key], SHOWS.share * base[key], SHOWS_BETTER * (last[key] - base[key])),
  );
}

function reasonFor(
  target: TargetHistory,
  findings: Finding[],
  captures: Captures | undefined,
  now: number,
): CaptureReason | undefined {
  const began = Math.max(
    Math.min(...findings.map(({ since }) => since)),
    target.starts.times.at(-1) ?? -Infinity,
  );
  if (!captures || captures.last < began) return 'finding';
  if (hasGrown(captures, sizeOf(target))) return 'growth';
  const late = findings.some(({ exhaustion = Infinity }) => exhaustion - now < LITTLE_TIME);
  return late && !captures.hadLastChance ? 'last-chance' : undefined;
}

/** The targets to profile now, in the order of `findings`, which are the open ones. */
export function wantedProfiles(cluster: ClusterHistory, findings: Finding[], now: number): WantedProfile[] {
  const byTarget = new Map<string, Finding[]>();
  for (const finding of findings) {
    // The container runtime is judged with its node's kubelet, but is another process.
    if (finding.subject.component === undefined || finding.signal === 'runtimeBytes') continue;
    const key = targetKey(targetOf(finding.subject));
    byTarget.set(key, [...(byTarget.get(key) ?? []), finding]);
  }
  // When a whole fleet leaks, a few tell all; profiling the others would only push these out.
  const full =
    [...byTarget.keys()].filter((key) => cluster.profiles.get(key)?.captures).length >= KEPT.targets;
  return [...byTarget].flatMap(([key, own]) => {
    const [target, captures] = [cluster.targets.get(key), cluster.profiles.get(key)?.captures];
    if (!target || (full && !captures) || own.some(({ cause }) => cause === 'stats-hang')) return [];
    const reason = canBearIt(cluster, target) && reasonFor(target, own, captures, now);
    return reason ? { ...idOf(target), reason, last: captures?.last } : [];
  });
}
