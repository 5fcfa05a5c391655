// Sorts saved profiles into the processes that they come from.
import { COMPONENTS, KINDS } from '../model/kinds.js';
import type { Outcome } from '../model/outcome.js';
import type { Profile } from '../model/profile.js';
import type { Component } from '../model/target.js';
import { mergeStacks, totalOf } from './figures.js';
import { differentPrograms, hasNames, programOf } from './program.js';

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

function componentOf(profiles: Profile[]): Component {
  const program = profiles.map(programOf).find((name) => name !== undefined);
  if (program !== undefined) return COMPONENTS.find((each) => KINDS[each].program === program) ?? 'process';
  const stacks = profiles.flatMap((profile) => profile.stacks);
  return stacks.some(({ functions }) => functions.some((name) => KUBELET_CODE.test(name)))
    ? 'kubelet'
    : 'process';
}

/** One that has lost half is of another node, or of the time after a restart, and each is then judged alone. */
function continues({ profiles }: ProfiledProcess, profile: Profile): boolean {
  const last = profiles.findLast(({ kind }) => kind === profile.kind);
  const kept = !last || totalOf(profile.stacks) >= totalOf(last.stacks) / 2;
  return kept && profiles.every((other) => differentPrograms(other, profile) === undefined);
}

export function processesOf(saved: SavedProfile[]): ProfiledProcess[] {
  const timed = saved.every(({ profile }) => profile.time !== undefined);
  const ordered = timed ? saved.toSorted((a, b) => (a.profile.time ?? 0) - (b.profile.time ?? 0)) : saved;
  const processes: ProfiledProcess[] = [];
  for (const { name, profile } of ordered) {
    const process = processes.findLast((each) => continues(each, profile));
    if (process) Object.assign(process, { name, profiles: [...process.profiles, profile] });
    else processes.push({ name, component: 'process', profiles: [profile] });
  }
  return processes.map((process) => ({ ...process, component: componentOf(process.profiles) }));
}

/** What the files add to an outcome besides findings. One that cannot show a fault must not read as healthy. */
export function describeProfiles(saved: SavedProfile[]): Pick<Outcome, 'unread' | 'goroutineDumps'> {
  const unread = saved.flatMap(({ name, profile }) => {
    if (profile.cutShort)
      return { name, detail: 'It is cut short, so what it lacks may be the fault. Take it again.' };
    return hasNames(profile)
      ? []
      : { name, detail: 'It has addresses but no function names. Take it again from /debug/pprof/.' };
  });
  const goroutineDumps = saved
    .filter(({ profile }) => profile.kind === 'goroutine')
    .map(({ name, profile }) => ({
      name,
      goroutines: totalOf(profile.stacks),
      stacks: mergeStacks(profile.stacks).map(({ value, ...rest }) => ({ goroutines: value, ...rest })),
    }));
  return { unread, goroutineDumps };
}
