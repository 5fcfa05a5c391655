import { type PackedProfile, PROFILE_KINDS, type ProfileKind } from '../model/profile.js';
import type { ProfileSnapshot } from '../model/snapshot.js';
import { idOf, type TargetId, targetKey } from '../model/target.js';
import { DAY, MiB } from '../model/units.js';
import { type Comparison, compare } from '../profiles/leads.js';
import { pack } from '../profiles/packed.js';
import type { TargetHistory } from './target.js';

/** What is kept of captured profiles, in memory and so in the checkpoint. */
export const KEPT = { targets: 20, fileBytes: 24 * MiB, seconds: 30 * DAY } as const;

export interface Take {
  time: number;
  profile: PackedProfile;
  /** As the target sent it, while there is room. */
  file?: Uint8Array;
}

/** A pair outlasts its process: a new baseline replaces it only once that has a later profile to go with it. */
export interface Takes {
  baseline: Take;
  pair?: [earlier: Take, later: Take];
}

/** By the process's own page. */
export interface Size {
  bytes: number;
  goroutines: number;
}

/** The captures since the last baseline. */
export interface Captures {
  began: number;
  last: number;
  sizeAtBaseline: Size;
  sizeAtLast: Size;
  hadLastChance: boolean;
}

/** Apart from its target's history, so that it outlasts the target. */
export interface TargetProfiles extends TargetId, Partial<Record<ProfileKind, Takes>> {
  time: number;
  /** Missing where the profiles are saved files. */
  captures?: Captures;
  /** Why the last capture failed, and the fix. */
  refusal?: string;
}

export function sizeOf(target: TargetHistory | undefined): Size {
  const { heapBytes, residentBytes, goroutines = 0 } = target?.vitals ?? {};
  return { bytes: heapBytes ?? residentBytes ?? 0, goroutines };
}

export function takesOf(profiles: TargetProfiles): Take[] {
  const all = PROFILE_KINDS.flatMap((kind) => profiles[kind] ?? []);
  return [...new Set(all.flatMap(({ baseline, pair = [] }) => [...pair, baseline]))];
}

const compared = new WeakMap<Take | Take[], Comparison>();

/** Of each kind, the latest pair or else the one profile. What was captured before `since` is of another episode. */
export function comparisonsOf(profiles: TargetProfiles, since: number): Comparison[] {
  const isCurrent = ({ time }: Take): boolean => !profiles.captures || time >= since;
  return PROFILE_KINDS.flatMap((kind) => {
    const { baseline, pair } = profiles[kind] ?? {};
    const source = pair && isCurrent(pair[1]) ? pair : baseline && isCurrent(baseline) && baseline;
    if (!source) return [];
    const comparison =
      compared.get(source) ?? (Array.isArray(source) ? compare(source[1], source[0]) : compare(source));
    compared.set(source, comparison);
    return comparison;
  });
}

export function addProfile(
  cluster: { profiles: Map<string, TargetProfiles>; targets: Map<string, TargetHistory> },
  snapshot: ProfileSnapshot,
): void {
  const { time, reason, profile, file, refusal } = snapshot;
  const key = targetKey(snapshot);
  const all = cluster.profiles;
  const profiles: TargetProfiles = { ...all.get(key), ...idOf(snapshot), time, refusal };
  // The order of the map is that of the latest news.
  all.delete(key);
  all.set(key, profiles);
  if (profile) {
    const take = { time: reason ? time : (profile.time ?? time), profile: pack(profile), file };
    const takes = profiles[profile.kind];
    // Against part of a profile, anything would seem to have grown.
    if (!takes || reason === 'finding' || takes.baseline.profile.cutShort)
      profiles[profile.kind] = { ...takes, baseline: take };
    else profiles[profile.kind] = { ...takes, pair: [takes.baseline, take] };
  }
  if (profile && reason) {
    const size = sizeOf(cluster.targets.get(key));
    const earlier = reason === 'finding' ? undefined : profiles.captures;
    profiles.captures = {
      ...(earlier ?? { began: time, sizeAtBaseline: size }),
      last: time,
      sizeAtLast: size,
      hadLastChance: reason === 'last-chance' || earlier?.hadLastChance === true,
    };
  }
  if (reason) makeRoom(all, time);
}

/** Drops first refusals, which are cheap to learn again, and then what has had no news for longest. */
function makeRoom(all: Map<string, TargetProfiles>, now: number): void {
  const expendable = [...all].sort(([, a], [, b]) => Number(!b.captures) - Number(!a.captures));
  for (const [key, { time }] of expendable)
    if (time < now - KEPT.seconds || (time < now && all.size > KEPT.targets)) all.delete(key);
  let bytes = 0;
  for (const take of [...all.values()].flatMap(takesOf).sort((a, b) => b.time - a.time))
    if ((bytes += take.file?.length ?? 0) > KEPT.fileBytes) take.file = undefined;
}
