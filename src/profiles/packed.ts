import type { PackedProfile, Profile, Stack } from '../model/profile.js';
import { KiB } from '../model/units.js';
import { mergeStacks } from './figures.js';

/** Stands for all the stacks that a reduced profile has no room for. */
export const SMALL_STACKS = '[small stacks]';

/** A reduced profile takes at most about 300 KiB. */
const REDUCED = {
  stacks: 500,
  frames: 12_000,
  nameBytes: 160 * KiB,
  nameLength: 300,
  innermost: 48,
  outermost: 16,
};

function shortened({ functions, value, waitMinutes }: Stack): Stack {
  const { innermost, outermost, nameLength } = REDUCED;
  const kept = functions.toSpliced(innermost, Math.max(0, functions.length - innermost - outermost));
  return {
    functions: kept.map((name) => name.slice(0, nameLength)),
    value,
    ...(waitMinutes !== undefined && { waitMinutes }),
  };
}

/** The largest stacks of a profile, with the same total. */
export function reduce(profile: Profile): Profile {
  const stacks: Stack[] = [];
  const names = new Set<string>();
  let [frames, nameBytes, rest] = [0, 0, 0];
  for (const stack of mergeStacks(profile.stacks.map(shortened))) {
    if (stacks.length < REDUCED.stacks && frames < REDUCED.frames && nameBytes < REDUCED.nameBytes) {
      stacks.push(stack);
      frames += stack.functions.length;
      for (const name of stack.functions) if (names.size < names.add(name).size) nameBytes += name.length;
    } else rest += stack.value;
  }
  return {
    ...profile,
    stacks: rest === 0 ? stacks : [...stacks, { functions: [SMALL_STACKS], value: rest }],
  };
}

export function pack(profile: Profile): PackedProfile {
  const indexes = new Map<string, number>();
  const indexOf = (name: string): number => indexes.get(name) ?? indexes.set(name, indexes.size).size - 1;
  const stacks = profile.stacks.map(({ value, waitMinutes = 0, functions }) => [
    value,
    waitMinutes,
    ...functions.map(indexOf),
  ]);
  // A name that was cut from a longer string would keep all of that alive.
  return { ...profile, names: [...indexes.keys()].map((name) => Buffer.from(name).toString()), stacks };
}

export function unpack({ names, stacks, ...rest }: PackedProfile): Profile {
  return {
    ...rest,
    stacks: stacks.map(([value = 0, waitMinutes = 0, ...indexes]) => ({
      functions: indexes.flatMap((index) => names[index] ?? []),
      value,
      ...(waitMinutes > 0 && { waitMinutes }),
    })),
  };
}
