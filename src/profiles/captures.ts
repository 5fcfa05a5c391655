// The profiles that are kept of a target, and when another is worth its cost.
import type { Vitals } from '../model/census.js';
import {
  type CaptureReason,
  type PackedProfile,
  PROFILE_KINDS,
  type ProfileFile,
  type ProfileKind,
} from '../model/profile.js';
import type { ProfileSnapshot } from '../model/snapshot.js';
import { idOf, type TargetId, targetKey } from '../model/target.js';
import { DAY, MiB, MINUTE } from '../model/units.js';
import { pack } from './packed.js';

/** What is kept of captured profiles, in memory and so in the checkpoint. */
export const KEPT = { targets: 20, fileBytes: 24 * MiB, seconds: 30 * DAY } as const;

/** Growth that a heap profile's sampling cannot hide, and that is a tenth of what was there. */
const MIN_GROWTH: Size & { share: number } = { bytes: 8 * MiB, goroutines: 200, share: 0.1 };
/** A further pair is worth taking once it would show so many times more. */
const FURTHER_GROWTH = 4;
const LAST_CHANCE_SECONDS = 30 * MINUTE;

export interface Capture {
  time: number;
  profile: PackedProfile;
  /** As the target sent it, while there is room. */
  file?: Uint8Array;
}

/** A pair outlasts its process: a new baseline replaces it only once that has a later profile to go with it. */
export interface CapturePair {
  baseline: Capture;
  pair?: [earlier: Capture, later: Capture];
}

/** By the process's own page. */
export interface Size {
  bytes: number;
  goroutines: number;
}

/** The captures since the last baseline. */
export interface CaptureRound {
  began: number;
  last: number;
  sizeAtBaseline: Size;
  sizeAtLast: Size;
  hadLastChance: boolean;
}

/** Apart from its target's history, so that it outlasts the target. */
export interface TargetProfiles extends TargetId, Partial<Record<ProfileKind, CapturePair>> {
  time: number;
  /** Missing where the profiles are saved files. */
  captures?: CaptureRound;
  /** Why the last capture failed, and the fix. */
  refusal?: string;
}

function sizeOf({ heapBytes, residentBytes, goroutines = 0 }: Vitals = {}): Size {
  return { bytes: heapBytes ?? residentBytes ?? 0, goroutines };
}

function capturesOf(profiles: TargetProfiles): Capture[] {
  const all = PROFILE_KINDS.flatMap((kind) => profiles[kind] ?? []);
  return [...new Set(all.flatMap(({ baseline, pair = [] }) => [...pair, baseline]))];
}

export function addProfile(
  cluster: { profiles: Map<string, TargetProfiles>; targets: Map<string, { vitals: Vitals }> },
  snapshot: ProfileSnapshot,
): void {
  const { time, reason, profile, file, refusal } = snapshot;
  const key = targetKey(snapshot);
  const all = cluster.profiles;
  const profiles: TargetProfiles = { ...all.get(key), ...idOf(snapshot), time, refusal };
  // The order of the map is that of the latest capture.
  all.delete(key);
  all.set(key, profiles);
  if (profile) {
    const capture = { time, profile: pack(profile), file };
    const kept = profiles[profile.kind];
    // Against part of a profile, anything would seem to have grown. A list of types says how much it may lack.
    if (!kept || reason === 'finding' || (kept.baseline.profile.cutShort && !profile.objects))
      profiles[profile.kind] = { ...kept, baseline: capture };
    else profiles[profile.kind] = { ...kept, pair: [kept.baseline, capture] };
  }
  if (profile && reason) {
    const size = sizeOf(cluster.targets.get(key)?.vitals);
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

/** Drops first refusals, which are cheap to learn again, and then what was captured longest ago. */
function makeRoom(all: Map<string, TargetProfiles>, now: number): void {
  const expendable = [...all].sort(([, a], [, b]) => Number(!b.captures) - Number(!a.captures));
  for (const [key, { time }] of expendable)
    if (time < now - KEPT.seconds || (time < now && all.size > KEPT.targets)) all.delete(key);
  let bytes = 0;
  for (const capture of [...all.values()].flatMap(capturesOf).sort((a, b) => b.time - a.time))
    if ((bytes += capture.file?.length ?? 0) > KEPT.fileBytes) capture.file = undefined;
}

/** Why to profile a process now whose fault `began` then, and which has `secondsLeft`. */
export function reasonToCapture(
  round: CaptureRound | undefined,
  vitals: Vitals,
  began: number,
  secondsLeft: number,
): CaptureReason | undefined {
  if (!round || round.last < began) return 'finding';
  const [base, last, size] = [round.sizeAtBaseline, round.sizeAtLast, sizeOf(vitals)];
  const hasGrown = (key: keyof Size): boolean =>
    size[key] - base[key] >=
    Math.max(MIN_GROWTH[key], MIN_GROWTH.share * base[key], FURTHER_GROWTH * (last[key] - base[key]));
  if (hasGrown('bytes') || hasGrown('goroutines')) return 'growth';
  return secondsLeft < LAST_CHANCE_SECONDS && !round.hadLastChance ? 'last-chance' : undefined;
}

/** One capture runs at a time, so its kind and its millisecond name a file. */
export function filesOf(profiles: TargetProfiles): (ProfileFile & TargetId)[] {
  return capturesOf(profiles).flatMap(({ time, file, profile: { kind } }) => {
    const stamp = new Date(Math.floor(time * 1000)).toISOString().replace(/[-:]/g, '');
    return file ? { ...idOf(profiles), name: `${kind}-${stamp}.pb.gz`, kind, time, bytes: file } : [];
  });
}
