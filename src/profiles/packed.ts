import type { PackedProfile, Profile, Stack } from '../model/profile.js';
import { KiB } from '../model/units.js';
import { mergeStacks, Numbering } from './figures.js';
import { isHelper } from './names.js';

/** Stands for all the stacks that a reduced profile has no room for. */
const SMALL_STACKS = '[small stacks]';

/** A reduced profile takes at most about 300 KiB. */
const REDUCED = {
  stacks: 500,
  frames: 12_000,
  nameBytes: 160 * KiB,
  nameLength: 300,
  innermost: 48,
  outermost: 16,
};

function shortened({ functions, lines, value, waitMinutes }: Stack): Stack {
  const { innermost, outermost, nameLength } = REDUCED;
  const kept = <Frame>(frames: Frame[]): Frame[] =>
    frames.toSpliced(innermost, Math.max(0, frames.length - innermost - outermost));
  // A finding has the line of the innermost function that is no helper, so only those up to it are of use.
  const used = functions.findIndex((name) => !isHelper(name)) + 1 || innermost;
  return {
    functions: kept(functions).map((name) => name.slice(0, nameLength)),
    ...(lines && { lines: lines.slice(0, Math.min(used, innermost)).map((line) => line.slice(-nameLength)) }),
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
      const texts = [...stack.functions, ...(stack.lines ?? [])];
      frames += texts.length;
      for (const name of texts) if (names.size < names.add(name).size) nameBytes += name.length;
    } else rest += stack.value;
  }
  return {
    ...profile,
    stacks: rest === 0 ? stacks : [...stacks, { functions: [SMALL_STACKS], value: rest }],
  };
}

export function pack(profile: Profile): PackedProfile {
  const ids = new Numbering();
  const all = profile.stacks;
  const stacks = all.map(({ value, waitMinutes = 0, functions }) => [
    value,
    waitMinutes,
    ...functions.map(ids.of),
  ]);
  const lines = all.some((stack) => stack.lines) && {
    lines: all.map((stack) => stack.lines?.map(ids.of) ?? []),
  };
  const threads = profile.type === 'threads' && { threads: all.map((stack) => ids.of(stack.threads ?? '')) };
  // A name that was cut from a longer string would keep all of that alive.
  return {
    ...profile,
    names: [...ids.keys()].map((name) => Buffer.from(name).toString()),
    stacks,
    ...lines,
    ...threads,
  };
}

export function unpack({ names, stacks, lines, threads, ...rest }: PackedProfile): Profile {
  return {
    ...rest,
    stacks: stacks.map(([value = 0, waitMinutes = 0, ...indexes], at) => ({
      functions: indexes.flatMap((index) => names[index] ?? []),
      ...(lines?.[at]?.length ? { lines: lines[at].map((index) => names[index] ?? '') } : {}),
      ...(threads && { threads: names[threads[at] ?? 0] }),
      value,
      ...(waitMinutes > 0 && { waitMinutes }),
    })),
  };
}
