// Puts saved profiles in order, and sorts them into the processes that they come from.
import { COMPONENTS, KINDS } from '../model/kinds.js';
import type { Outcome, Remark } from '../model/outcome.js';
import { type Profile, PROFILE_KINDS, unitOf } from '../model/profile.js';
import type { Component } from '../model/target.js';
import { mergeStacks, sizeOfProfile, totalOf } from './figures.js';
import { differentPrograms, formOf, hasNames, programOf } from './program.js';
import { formatAmount } from './words.js';

export interface SavedProfile {
  name: string;
  profile: Profile;
}

/** The profiles of one process, the earlier first. `name` is that of the last file. */
export interface ProfiledProcess {
  name: string;
  component: Component;
  profiles: Profile[];
}

/** Code that, with no word on the program, points to a kubelet. */
const KUBELET_CODE =
  /k8s\.io\/(?:kubernetes\/pkg\/kubelet|kubelet|cri-api|cri-client)\b|\/cadvisor\/|spdystream/;
/** Words in a file's name that say when it was taken, from the earliest. */
const WHEN = [
  'before|pre|baseline|old|older|start|first|earl(?:y|ier)',
  'during|mid|middle|second',
  'after|post|new|newer|end|last|later?',
].map((words) => new RegExp(`(?<![a-z])(?:${words})(?![a-z])`, 'i'));

/** By their times, or else by their names, or else as they were given. Says which, if that is a guess. */
export function inOrder<Saved extends SavedProfile>(saved: Saved[]): { ordered: Saved[]; by?: string } {
  const sortedBy = (rank: (each: Saved) => number): Saved[] => saved.toSorted((a, b) => rank(a) - rank(b));
  if (saved.every(({ profile }) => profile.time !== undefined))
    return { ordered: sortedBy(({ profile }) => profile.time ?? 0) };
  const when = ({ name }: Saved): number => WHEN.findIndex((words) => words.test(name));
  if (saved.every((each) => when(each) >= 0) && new Set(saved.map(when)).size > 1)
    return { ordered: sortedBy(when), by: 'their names' };
  return { ordered: saved, by: 'the order that they came in' };
}

function componentOf(profiles: Profile[]): Component {
  const program = profiles.map(programOf).find((name) => name !== undefined);
  if (program !== undefined) return COMPONENTS.find((each) => KINDS[each].program === program) ?? 'process';
  const stacks = profiles.flatMap((profile) => profile.stacks);
  return stacks.some(({ functions }) => functions.some((name) => KUBELET_CODE.test(name)))
    ? 'kubelet'
    : 'process';
}

function continues({ profiles }: ProfiledProcess, profile: Profile): boolean {
  const last = profiles.findLast(({ kind }) => kind === profile.kind);
  if (last && formOf(last) !== formOf(profile)) return false;
  // A kubelet's that has lost half is of another node, or of the time after a restart, and each is judged alone.
  const kept = !last || profile.runtime !== undefined || sizeOfProfile(profile) >= sizeOfProfile(last) / 2;
  return kept && profiles.every((other) => differentPrograms(other, profile) === undefined);
}

/** `readAs` has the orders that were guessed. */
export function processesOf(saved: SavedProfile[]): { processes: ProfiledProcess[]; readAs: Remark[] } {
  const processes: ProfiledProcess[] = [];
  const readAs: Remark[] = [];
  for (const form of new Set(saved.map(({ profile }) => formOf(profile)))) {
    const { ordered, by } = inOrder(saved.filter(({ profile }) => formOf(profile) === form));
    const [first, last] = [ordered[0]?.name ?? '', ordered.at(-1)?.name ?? ''];
    if (by !== undefined && first !== last)
      readAs.push({
        name: first,
        detail: `taken to be earlier than ${last}, by ${by}, since not all of them have a time`,
      });
    for (const { name, profile } of ordered) {
      const process = processes.findLast((each) => continues(each, profile));
      if (process) Object.assign(process, { name, profiles: [...process.profiles, profile] });
      else processes.push({ name, component: 'process', profiles: [profile] });
    }
  }
  return {
    processes: processes.map((process) => ({ ...process, component: componentOf(process.profiles) })),
    readAs,
  };
}

/** For each kind of which a process has two, what a pass rests on. */
export function describePairs({ name, profiles }: ProfiledProcess): string[] {
  return PROFILE_KINDS.flatMap((kind) => {
    const amounts = profiles
      .filter((profile) => profile.kind === kind && !profile.cutShort)
      .map((profile) => formatAmount(sizeOfProfile(profile), unitOf(kind), profile.runtime));
    const change = `${name}: from ${amounts[0]} to ${amounts.at(-1)}`;
    return amounts.length < 2
      ? []
      : `${change}, which is too little growth for a leak. A slow one needs more time between the two.`;
  });
}

/** Why a profile may not show a fault that is there, if so. */
export function flawOf(profile: Profile): string | undefined {
  if (profile.cutShort) return 'It is cut short, so what it lacks may be the fault. Take it again.';
  return hasNames(profile)
    ? undefined
    : 'It has addresses but no function names. Take it again from /debug/pprof/, or give "go tool pprof" its binary.';
}

/** Of each file, the last dump of goroutines. */
export function goroutineDumpsOf(saved: SavedProfile[]): Outcome['goroutineDumps'] {
  const dumps = saved.filter(({ profile }) => profile.kind === 'goroutine' && profile.runtime === undefined);
  return [...new Map(dumps.map(({ name, profile }) => [name, profile.stacks]))].map(([name, stacks]) => ({
    name,
    goroutines: totalOf(stacks),
    stacks: mergeStacks(stacks.map((stack) => ({ ...stack, lines: undefined }))).map(
      ({ value, functions, waitMinutes }) => ({
        goroutines: value,
        functions,
        ...(waitMinutes !== undefined && { waitMinutes }),
      }),
    ),
  }));
}
