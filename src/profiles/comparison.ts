// One profile, or two of one process, with their stacks sorted by signature.
import { getOrMake } from '../model/collections.js';
import { PROFILE_KINDS, type ProfileKind, type Stack, type Suspect } from '../model/profile.js';
import type { Runtime } from '../model/signals.js';
import type { Capture, TargetProfiles } from './captures.js';
import { difference, mergeStacks, totalOf } from './figures.js';
import { isHelper } from './names.js';
import { type ComparedObjects, compareObjects } from './objects/compare.js';
import { unpack } from './packed.js';
import { type Signature, signatureFinder } from './signatures.js';
import { suspectsOf } from './suspects.js';

const MAX_SUSPECTS = 10;

export interface Comparison {
  kind: ProfileKind;
  runtime?: Runtime;
  /** Of dumps of objects, which have no stacks. */
  objects?: ComparedObjects;
  earlier?: Stack[];
  latest: Stack[];
  seconds?: number;
  signatureOf: (stack: Stack) => Signature | undefined;
  /** A group for each signature that the latest profile shows, largest first. */
  known: StackGroup[];
}

/** Some of a comparison's stacks: those of one signature, or of none. */
export interface StackGroup extends Pick<Comparison, 'earlier' | 'latest'> {
  signature?: Signature;
  whole: Comparison;
  /** The growth, where there are two profiles. Largest first. */
  stacks: Stack[];
  amount: number;
  suspects: Suspect[];
}

export function groupOf(
  whole: Comparison,
  keep: (stack: Stack) => boolean,
  signature?: Signature,
): StackGroup {
  const [earlier, latest] = [whole.earlier?.filter(keep), whole.latest.filter(keep)];
  const stacks = earlier ? difference(earlier, latest) : mergeStacks(latest);
  const suspects = suspectsOf(stacks, whole.kind, MAX_SUSPECTS).filter(({ flat }) => flat > 0);
  return { signature, whole, earlier, latest, stacks, amount: totalOf(stacks), suspects };
}

function compare({ component, captures }: TargetProfiles, latest: Capture, earlier?: Capture): Comparison {
  const { kind, runtime, objects, stacks } = unpack(latest.profile);
  // A saved file has only the time that it states, if any.
  const timeOf = (capture?: Capture): number => (captures ? capture?.time : capture?.profile.time) ?? NaN;
  const seconds = Math.round(timeOf(latest) - timeOf(earlier));
  const signatureOf = signatureFinder(kind, component);
  const whole: Comparison = {
    kind,
    runtime,
    objects: objects && compareObjects(objects, earlier?.profile.objects),
    latest: stacks,
    earlier: earlier && unpack(earlier.profile).stacks,
    seconds: seconds > 0 ? seconds : undefined,
    signatureOf,
    known: [],
  };
  whole.known = [...new Set(stacks.flatMap((stack) => signatureOf(stack) ?? []))]
    .map((signature) => groupOf(whole, (stack) => signatureOf(stack) === signature, signature))
    .sort((a, b) => b.amount - a.amount);
  return whole;
}

/** They are asked for at every poll. */
const compared = new WeakMap<Capture | Capture[], Comparison>();

/** Of each kind, the latest pair or else the one profile. What was captured before `since` is of another episode. */
export function comparisonsOf(profiles: TargetProfiles, since: number): Comparison[] {
  const isCurrent = ({ time }: Capture): boolean => !profiles.captures || time >= since;
  return PROFILE_KINDS.flatMap((kind) => {
    const { baseline, pair } = profiles[kind] ?? {};
    const source = pair && isCurrent(pair[1]) ? pair : baseline && isCurrent(baseline) && baseline;
    if (!source) return [];
    const [latest, earlier] = Array.isArray(source) ? [source[1], source[0]] : [source];
    return getOrMake(compared, source, () => compare(profiles, latest, earlier));
  });
}

/** Whether the goroutines of one group are what holds the heap of the other. */
export function isSameFault(goroutines: StackGroup, heap: StackGroup): boolean {
  if (goroutines.signature ?? heap.signature) return goroutines.signature === heap.signature;
  const enclosing = (name: string): string => name.replace(/(?:\.(?:func|gowrap)?\d+)+$/, '');
  const waiting = goroutines.stacks[0]?.functions.filter((name) => !isHelper(name)).map(enclosing) ?? [];
  const allocating = heap.suspects[0]?.name ?? '';
  return allocating === 'runtime.malg' || waiting.includes(enclosing(allocating));
}

export function longestWaitMinutes(stacks: Stack[]): number {
  return stacks.reduce((max, { waitMinutes = 0 }) => Math.max(max, waitMinutes), 0);
}
