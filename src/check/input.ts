import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../model/errors.js';
import { KiB } from '../model/units.js';
import { ParseError } from '../formats/errors.js';
import type { Warn } from '../formats/page.js';
import { type Chunks, openSaved, type Saved } from '../formats/saved.js';
import { printable } from '../text/escape.js';
import type { Flags } from '../config/from-flags.js';

const FILE_PROBLEMS: Partial<Record<string, string>> = {
  ENOENT:
    'There is no such file. Give a file, a URL that starts with http:// or https://, or - for standard input.',
  EISDIR: 'It is a folder. Name the files in it.',
  EACCES: 'You have no permission to read it.',
};

export function isUrl(input: string): boolean {
  return /^https?:\/\//i.test(input);
}

/** How messages name an input. A URL loses its password and query, which may be secrets. */
export function nameOf(input: string): string {
  if (input === '-') return 'standard input';
  return printable(isUrl(input) ? input.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '') : input);
}

/** An address that names a server, or a node behind the API server's proxy, and no page of it. */
export function isBareAddress(input: string): boolean {
  return isUrl(input) && /^\/$|\/proxy\/?$/.test(URL.parse(input)?.pathname ?? '/');
}

/** A server's bare address stands for its page at `path`. */
export function withDefaultPath(input: string, path: string): string {
  const url = isBareAddress(input) && URL.parse(input);
  if (!url) return input;
  url.pathname = url.pathname.replace(/\/?$/, path);
  return url.href;
}

export function checkOneStdin(inputs: string[]): void {
  if (inputs.indexOf('-') !== inputs.lastIndexOf('-')) throw new UserError('Only one input can be -.');
}

/** The value of `--top`. */
export function parseTop(text: string): number {
  if (text === 'all') return Infinity;
  if (!/^[1-9]\d*$/.test(text)) throw new UserError('--top must be a whole number above 0, or "all".');
  return Number(text);
}

/** One buffer, reused: a stream's fresh buffer for each read would cost a third more time and memory. */
function* fileChunks(path: string): Generator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(128 * KiB);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (let length; (length = readSync(file, buffer)) > 0;) yield buffer.subarray(0, length);
  } catch (error) {
    throw new ParseError(FILE_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error));
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

async function chunksOf(input: string, flags: Flags): Promise<Chunks> {
  if (input === '-') return process.stdin;
  if (!isUrl(input)) return fileChunks(input);
  const { auth, timeout } = await (await import('../config/load.js')).loadSettings(flags);
  return (await import('../http/open-url.js')).openUrl(input, auth, timeout);
}

/** Opens a file, a URL or standard input for `read`, and puts its name before whatever is said of it. */
export async function readInput<Result>(
  input: string,
  flags: Flags,
  read: (saved: Saved, warn: Warn) => Promise<Result>,
): Promise<Result> {
  const warn: Warn = (message) => console.error(`kubeleak: ${nameOf(input)}: ${message}`);
  let saved: Saved | undefined;
  try {
    saved = await openSaved(await chunksOf(input, flags));
    return await read(saved, warn);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const named = new ParseError(`Cannot read ${nameOf(input)}. ${error.message}`, error.failure);
    throw Object.assign(named, { cause: error });
  } finally {
    await saved?.close();
  }
}
