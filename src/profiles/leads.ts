// Sorts the stacks of a target's profiles by signature, and measures each group.
import type { PackedProfile, ProfileKind, Stack, Suspect } from '../model/profile.js';
import type { Component } from '../model/target.js';
import { difference, mergeStacks, totalOf } from './figures.js';
import { isHelper } from './names.js';
import { unpack } from './packed.js';
import { suspectsOf } from './suspects.js';
import { type Signature, SIGNATURES } from './signatures.js';

const MOST_SUSPECTS = 10;

/** One profile, or two of one process. */
export interface Comparison {
  kind: ProfileKind;
  earlier?: Stack[];
  latest: Stack[];
  seconds?: number;
}

/** Some of a comparison's stacks: those of one signature, or of none. */
export interface Lead {
  signature?: Signature;
  whole: Comparison;
  part: Comparison;
  /** The growth, where there are two profiles. Largest first. */
  stacks: Stack[];
  amount: number;
  suspects: Suspect[];
}

interface Timed {
  time: number;
  profile: PackedProfile;
}

export function compare(latest: Timed, earlier?: Timed): Comparison {
  const [now, before] = [unpack(latest.profile), earlier && unpack(earlier.profile)];
  const seconds = Math.round(latest.time - (earlier?.time ?? Infinity));
  return { kind: now.kind, latest: now.stacks, earlier: before?.stacks, ...(seconds > 0 && { seconds }) };
}

export function leadOf(whole: Comparison, part: Comparison, signature?: Signature): Lead {
  const stacks = part.earlier ? difference(part.earlier, part.latest) : mergeStacks(part.latest);
  const suspects = suspectsOf(stacks, whole.kind, MOST_SUSPECTS).filter(({ flat }) => flat > 0);
  return { signature, whole, part, stacks, amount: totalOf(stacks), suspects };
}

export function only(comparison: Comparison, keep: (stack: Stack) => boolean): Comparison {
  return { ...comparison, earlier: comparison.earlier?.filter(keep), latest: comparison.latest.filter(keep) };
}

export function signatureFinder(
  kind: ProfileKind,
  component: Component,
): (stack: Stack) => Signature | undefined {
  const signatures = SIGNATURES.filter((each) => each[kind] && (each.only ?? component) === component);
  const matchesByName = new Map<string, Signature[]>();
  const matchesOf = (name: string): Signature[] => {
    const matches = matchesByName.get(name) ?? signatures.filter((each) => each[kind]?.pattern.test(name));
    matchesByName.set(name, matches);
    return matches;
  };
  const found = new Map<Stack, Signature | undefined>();
  return (stack) => {
    if (!found.has(stack)) {
      const matches = stack.functions.flatMap(matchesOf);
      const innermost = (): string => stack.functions.find((name) => !isHelper(name)) ?? '';
      found.set(
        stack,
        signatures.find((each) => matches.includes(each) && each[kind]?.within?.test(innermost()) !== false),
      );
    }
    return found.get(stack);
  };
}

/** A lead for each signature that the latest profile shows, largest first. */
export function signedLeads(whole: Comparison, signatureOf: (stack: Stack) => Signature | undefined): Lead[] {
  return [...new Set(whole.latest.flatMap((stack) => signatureOf(stack) ?? []))]
    .map((signature) =>
      leadOf(
        whole,
        only(whole, (stack) => signatureOf(stack) === signature),
        signature,
      ),
    )
    .sort((a, b) => b.amount - a.amount);
}

export function longestWaitMinutes({ part }: Lead): number {
  return part.latest.reduce((most, { waitMinutes = 0 }) => Math.max(most, waitMinutes), 0);
}

/** Whether the goroutines of one lead are what holds the heap of the other. */
export function isSameFault(goroutines: Lead, heap: Lead): boolean {
  if (goroutines.signature ?? heap.signature) return goroutines.signature === heap.signature;
  const enclosing = (name: string): string => name.replace(/(?:\.(?:func|gowrap)?\d+)+$/, '');
  const waiting = goroutines.stacks[0]?.functions.filter((name) => !isHelper(name)).map(enclosing) ?? [];
  const allocating = heap.suspects[0]?.name ?? '';
  return allocating === 'runtime.malg' || waiting.includes(enclosing(allocating));
}
