import type { Flags } from '../config/from-flags.js';
import { WrongKind } from '../formats/errors.js';
import { requireFormat } from '../formats/formats.js';
import { refusal } from '../formats/unreadable.js';
import { UserError } from '../model/errors.js';
import { type Profile, profilePath } from '../model/profile.js';
import { difference } from '../profiles/figures.js';
import { compareObjects } from '../profiles/objects/compare.js';
import { differentPrograms, formOf } from '../profiles/program.js';
import { flawOf, inOrder } from '../profiles/saved.js';
import { type Compared, profileJson, profileReport, profileText } from '../report/profile-report.js';
import { readSaved } from '../sources/files/read.js';
import { EXIT } from '../system/exit.js';
import { checkOneStdin, nameOf, parseTop, readInput, withDefaultPath } from './input.js';

export interface ProfileFlags extends Flags {
  output: 'table' | 'json' | 'html';
  top?: string;
}

/** One profile, or the first and the last that the input holds. */
function read(input: string, flags: Flags, withSites: boolean): Promise<Profile[]> {
  return readInput(withDefaultPath(input, profilePath('heap')), flags, async (saved, warn) => {
    requireFormat(saved, 'profile');
    // Each profile says by itself whether it is whole.
    const ignore = (): void => undefined;
    const contents = await readSaved(saved, {
      warn,
      readAs: warn,
      unread: ignore,
      onSnapshot: ignore,
      withSites,
    }).catch((error: unknown) => {
      throw error instanceof WrongKind ? refusal(saved.head, 'profile') : error;
    });
    const profiles = contents.flatMap((content) => ('profile' in content ? content.profile : []));
    const last = profiles.at(-1);
    if (!last) throw refusal(saved.head, 'profile');
    for (const flaw of new Set(profiles.flatMap((profile) => flawOf(profile) ?? []))) warn(flaw);
    return profiles.filter((profile) => formOf(profile) === formOf(last));
  });
}

function checkComparable(earlier: Profile, later: Profile, inputs: string[]): void {
  const reason =
    formOf(earlier) === formOf(later)
      ? differentPrograms(earlier, later)
      : `of different types, ${formOf(earlier)} and ${formOf(later)}`;
  const [first = '', second = first] = inputs.map(nameOf);
  const names = `${first} and ${second}`;
  if (reason !== undefined)
    throw new UserError(
      `Cannot compare ${names}: they are ${reason}. Give two of one type from one process.`,
    );
  const { ordered, by } = inOrder([
    { name: first, profile: earlier },
    { name: second, profile: later },
  ]);
  if (ordered[0]?.profile === later)
    console.error(
      `kubeleak: ${names}: ${by ? `By ${by}, the` : 'The'} second was taken before the first, so growth shows as a fall.`,
    );
}

async function textOf(compared: Compared, output: ProfileFlags['output'], top: number): Promise<string> {
  if (output === 'json') return profileJson(compared, top);
  if (output === 'table') return profileText(compared, top);
  return (await import('../report/html/document.js')).profileHtml(profileReport(compared, top));
}

export async function run(inputs: string[], flags: ProfileFlags): Promise<number> {
  checkOneStdin(inputs);
  const json = flags.output === 'json';
  const top = parseTop(flags.top ?? (json ? 'all' : '10'));
  const isPair = inputs.length > 1;
  const profiles: Profile[] = [];
  for (const input of inputs)
    profiles.push(...(await read(input, flags, json && isPair)).slice(isPair ? -1 : 0));
  const [latest, earlier] = profiles.toReversed() as [Profile, Profile?];
  if (earlier) checkComparable(earlier, latest, inputs);
  const stacks = earlier ? difference(earlier.stacks, latest.stacks) : latest.stacks;
  const objects = latest.objects && compareObjects(latest.objects, earlier?.objects);
  process.stdout.write(`${await textOf({ latest, earlier, stacks, objects }, flags.output, top)}\n`);
  return profiles.some(({ cutShort }) => cutShort) ? EXIT.error : EXIT.done;
}
