// Reads the .heapprofile of V8's sampling profiler: a tree of calls, with the bytes of each that are still in use.
import { basename } from 'node:path/posix';
import type { Profile, Stack } from '../../../model/profile.js';
import { parseJson } from '../../bounded-json.js';
import { ParseError } from '../../errors.js';
import { numberOf, objectOf, textOf } from '../../json.js';
import { bytesOf, type Saved } from '../../saved.js';
import { PROFILE_LIMITS, tooDeep, tooManyFrames } from '../limits.js';

type Frames = Required<Pick<Stack, 'functions' | 'lines'>>;

/** The engine's own functions have no script, and count as their caller. Node's are named with their module. */
function withFrame(callers: Frames, callFrame: unknown): Frames {
  const { functionName, scriptId, url, lineNumber } = objectOf(callFrame);
  // A script from a data: address has its source for a name.
  const file = textOf(url)
    ?.slice(0, PROFILE_LIMITS.nameBytes)
    .replace(/^file:\/\/|(?<=^data:).*|\?.*/gs, '');
  const given = textOf(functionName)?.slice(0, PROFILE_LIMITS.nameBytes);
  if (!file) {
    // A script that has been collected leaves only the names of its functions.
    const isUsers = given && Number(scriptId) > 0;
    return isUsers ? { functions: [given, ...callers.functions], lines: ['', ...callers.lines] } : callers;
  }
  const line = (numberOf(lineNumber) ?? 0) + 1;
  const own = given || `(anonymous, ${basename(file)}:${line})`;
  const name = file.startsWith('node:') ? `${file.replaceAll('/', '.')}.${own}` : own;
  return { functions: [name, ...callers.functions], lines: [`${file}:${line}`, ...callers.lines] };
}

export async function readHeapProfile(saved: Saved): Promise<Profile> {
  const json = objectOf(parseJson((await bytesOf(saved, PROFILE_LIMITS.bytes, 'profile')).toString()));
  // The inspector's reply has it one level down.
  const head = json.head ?? objectOf(json.profile).head;
  if (head === undefined)
    throw new ParseError('It is a .heapprofile that is damaged or cut short. Take or copy it again.');
  const stacks: Stack[] = [];
  const pending: [node: unknown, callers: Frames][] = [[head, { functions: [], lines: [] }]];
  for (let next, frames = 0; (next = pending.pop());) {
    const { callFrame, selfSize, children } = objectOf(next[0]);
    const own = withFrame(next[1], callFrame);
    if (own.functions.length > PROFILE_LIMITS.depth) throw tooDeep();
    if ((frames += own.functions.length) > PROFILE_LIMITS.frames) throw tooManyFrames();
    const value = numberOf(selfSize) ?? 0;
    if (value > 0)
      stacks.push(own.functions.length > 0 ? { ...own, value } : { functions: ['(the engine)'], value });
    for (const child of Array.isArray(children) ? (children as unknown[]) : []) pending.push([child, own]);
  }
  return { kind: 'heap', runtime: 'node', type: 'inuse_space', stacks };
}
