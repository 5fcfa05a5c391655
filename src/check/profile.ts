import { requireFormat } from '../formats/formats.js';
import { readProfile } from '../formats/profile/read.js';
import { UserError } from '../model/errors.js';
import { type Profile, type Stack, unitOf } from '../model/profile.js';
import { difference, functionFigures } from '../profiles/figures.js';
import { differentPrograms, hasNames } from '../profiles/program.js';
import { printableJson } from '../text/layout.js';
import { EXIT } from '../system/exit.js';
import type { Flags } from '../config/from-flags.js';
import { checkOneStdin, isBareAddress, nameOf, readInput } from './input.js';
import { parseTop } from './top.js';

export interface ProfileFlags extends Flags {
  output: 'table' | 'json';
  top?: string;
}

/** A server's address stands for its heap profile. */
function profileAt(input: string): string {
  const url = isBareAddress(input) && URL.parse(input);
  if (!url) return input;
  url.pathname = url.pathname.replace(/\/?$/, '/debug/pprof/heap');
  return url.href;
}

function read(input: string, flags: Flags, withSites: boolean): Promise<Profile> {
  return readInput(profileAt(input), flags, async (saved, warn) => {
    requireFormat(saved, 'profile');
    const profile = await readProfile(saved, { withSites });
    if (profile.cutShort) warn('It is cut short, so these figures are not the whole. Take it again.');
    if (!hasNames(profile))
      warn(
        'It has addresses but no function names. Take it again from /debug/pprof/, or give "go tool pprof" its binary.',
      );
    return profile;
  });
}

function checkComparable(earlier: Profile, later: Profile, inputs: string[]): void {
  const reason =
    earlier.kind === later.kind
      ? differentPrograms(earlier, later)
      : `of different types, a ${earlier.kind} profile and a ${later.kind} profile`;
  const names = inputs.map(nameOf).join(' and ');
  if (reason !== undefined)
    throw new UserError(
      `Cannot compare ${names}: they are ${reason}. Give two of one type from one process.`,
    );
  if (earlier.time !== undefined && later.time !== undefined && earlier.time > later.time)
    console.error(`kubeleak: ${names}: The second was taken before the first, so growth shows as a fall.`);
}

function toJson({ type, kind }: Profile, stacks: Stack[], top: number): string {
  // As in pprof, a difference's total counts falls as well as rises.
  const total = stacks.reduce((sum, { value }) => sum + Math.abs(value), 0);
  return printableJson({ type, unit: unitOf(kind), total, functions: functionFigures(stacks).slice(0, top) });
}

export async function run(inputs: string[], flags: ProfileFlags): Promise<number> {
  checkOneStdin(inputs);
  const json = flags.output === 'json';
  const top = parseTop(flags.top ?? (json ? 'all' : '10'));
  const profiles: Profile[] = [];
  for (const input of inputs) profiles.push(await read(input, flags, json && inputs.length > 1));
  const [latest, earlier] = profiles.toReversed() as [Profile, Profile?];
  if (earlier) checkComparable(earlier, latest, inputs);
  const stacks = earlier ? difference(earlier.stacks, latest.stacks) : latest.stacks;
  const text = json
    ? toJson(latest, stacks, top)
    : (await import('../report/profile-table.js')).profileTable(stacks, latest, earlier, top).join('\n');
  process.stdout.write(`${text}\n`);
  return profiles.some(({ cutShort }) => cutShort) ? EXIT.error : EXIT.done;
}
