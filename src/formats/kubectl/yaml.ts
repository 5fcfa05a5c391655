import { parseAllDocuments } from 'yaml';
import { MiB } from '../../model/units.js';
import { formatBytes, formatCount } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import type { Reading } from '../format.js';
import { objectOf } from '../json.js';
import { LIMITS } from '../limits.js';
import { indentOf, pastedLines } from '../lines.js';
import { blankPreamble, isIdlePrompt } from '../preamble.js';
import type { Saved } from '../saved.js';
import type { ListingReader } from './listing.js';

/** Text of up to this size is parsed in one piece. The parser needs a hundred times a piece's size in memory. */
const PIECE_BYTES = MiB / 4;
const ALIASES = 100;

const KEY = /^ *(\w+):(?: |$)/;
/** The first line of a whole object or list, as against that of a fragment. */
const WHOLE = /^(?:---|(?:- )?(?:apiVersion|kind|items|metadata):)/;

const isPreamble = (line: string): boolean =>
  /^[^\s-]/.test(line) && !KEY.test(line) && blankPreamble(`${line}\n`).length > 0;
const isListItem = (line: string): boolean => /^\s*- /.test(line);

/** A fault is returned, so that a fragment can be tried in another way first. */
function parsed(lines: string[], firstLine: number): unknown[] | ParseError {
  const text = lines.join('\n');
  if (text.length > LIMITS.yamlObjectBytes)
    return pastLimit(`a YAML object of more than ${formatBytes(LIMITS.yamlObjectBytes)}`, 'Save it as JSON.');
  const broken = (offset = 0): ParseError =>
    new ParseError(
      `It starts as YAML but is cut short or broken at line ${formatCount(firstLine + text.slice(0, offset).split('\n').length)}. Save it again, keeping its indentation.`,
    );
  try {
    // The parser's own check for repeated keys takes quadratic time, and its messages may quote a secret.
    const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, logLevel: 'error' });
    const [fault] = documents.flatMap(({ errors }) => errors);
    return fault
      ? broken(fault.pos[0])
      : documents.map((document) => document.toJS({ maxAliasCount: ALIASES }) as unknown);
  } catch {
    return broken();
  }
}

/** A part of an object: it ends where its parent does. A selection often misses its first line's indentation. */
function fragment(lines: string[], start: number): unknown[] | ParseError {
  const [first = '', ...rest] = lines;
  const at = (indent: number): unknown[] | ParseError => {
    const isOutside = (line: string): boolean =>
      line.trim() !== '' && indentOf(line) < (isListItem(first) && !isListItem(line) ? indent + 1 : indent);
    const end = rest.findIndex((line) => line.startsWith('kind: List') || isOutside(line));
    return parsed([' '.repeat(indent) + first.trim(), ...(end < 0 ? rest : rest.slice(0, end))], start);
  };
  const asPasted = at(indentOf(first));
  if (Array.isArray(asPasted) || indentOf(first) > 0) return asPasted;
  const second = rest.find((line) => line.trim() !== '') ?? '';
  const opens = first.trimEnd().endsWith(':') && !isListItem(second);
  const restored = at(Math.max(0, indentOf(second) - (opens ? 2 : 0) - (isListItem(first) ? 2 : 0)));
  return Array.isArray(restored) ? restored : asPasted;
}

/** Cuts between documents, and between the items of a list as kubectl prints it. */
function* pieces(lines: string[], firstLine: number): Generator<unknown[] | ParseError> {
  let [start, bytes] = [0, 0];
  let inItems = false;
  /** The line that a piece needs above it, if it starts inside a list. */
  let above: string[] = [];
  for (const [at, line] of lines.entries()) {
    const isItem: boolean = inItems && line.startsWith('- ');
    if (bytes > PIECE_BYTES && (isItem || line.startsWith('---'))) {
      yield parsed([...above, ...lines.slice(start, at)], firstLine + start - above.length);
      [start, bytes, above] = [at, 0, isItem ? ['items:'] : []];
    }
    if (/^(?:\w|---)/.test(line)) inItems = line.trimEnd() === 'items:';
    bytes += line.length + 1;
  }
  yield parsed([...above, ...lines.slice(start)], firstLine + start - above.length);
}

/**
 * Splits what several commands wrote to one file, since `>>` puts no `---` between them. A part ends where one
 * of its outermost keys comes again, at a prompt, and at the `--` that grep puts between its matches.
 */
function* partsOf(lines: string[]): Generator<{ start: number; end: number }> {
  let part: { start: number; indent: number; keys: Set<string> } | undefined;
  for (const [at, line] of lines.entries()) {
    const isBetween = line.trimEnd() === '--' || line.startsWith('No resources found') || isPreamble(line);
    if (!isBetween && !/^\s*[^\s#]/.test(line)) continue;
    const key = indentOf(line) === part?.indent ? KEY.exec(line)?.[1] : undefined;
    const first = lines[part?.start ?? at] ?? '';
    // A paste from the middle of a list goes on with whole items, and then with the list's own keys.
    const resumes = first.startsWith('- ')
      ? key !== undefined
      : line.startsWith('- apiVersion:') && !WHOLE.test(first);
    if (part && (isBetween || resumes || part.keys.has(key ?? ''))) {
      yield { start: part.start, end: at };
      part = undefined;
    }
    if (isBetween) continue;
    part ??= { start: at, indent: indentOf(line), keys: new Set(KEY.exec(line)?.slice(1)) };
    if (key !== undefined) part.keys.add(key);
    if (line.startsWith('---')) part.keys.clear();
  }
  if (part) yield { start: part.start, end: lines.length };
}

/** YAML has no closing bracket. But kubectl sorts keys, so a list's `kind` follows its items, and a `phase` a pod's states. */
function isCut(lines: string[], last: unknown): boolean {
  if (lines[0] === 'apiVersion: v1' && lines[1] === 'items:')
    return !lines.some((line) => /^kind: \w*List/.test(line));
  const { kind, apiVersion, metadata, status } = objectOf(last);
  if (kind !== 'Pod') return apiVersion !== undefined && Object.keys(objectOf(last)).length <= (kind ? 2 : 1);
  const { phase, containerStatuses } = objectOf(status);
  // One that people have trimmed has lost its UID too.
  return phase === undefined && (objectOf(metadata).uid !== undefined || containerStatuses === undefined);
}

/** Hands each document to `reader`. A long list comes as several shorter ones. */
export async function readYaml(saved: Saved, reader: ListingReader, { unread }: Reading): Promise<void> {
  const pasted = await pastedLines(saved, 'YAML');
  for (const line of pasted) reader.mentions.read(line);
  // A copy may end in a prompt or a code fence, and have "..." where lines were left out.
  if (isIdlePrompt(pasted.at(-1) ?? '')) pasted.pop();
  const all = pasted.map((line) => (/^\s*(?:```\w*\s*|\.\.\.\s*|…\s*)$/.test(line) ? '' : line));
  let cutAt: number | undefined;
  for (const { start, end } of partsOf(all)) {
    const lines = all.slice(start, end);
    const isWhole = WHOLE.test(lines[0] ?? '');
    let last: unknown;
    for (const documents of isWhole ? pieces(lines, start) : [fragment(lines, start)]) {
      if (!Array.isArray(documents)) throw documents;
      for (const document of documents) reader.add((last = document));
    }
    if (isWhole && isCut(lines, last)) cutAt ??= start + 1;
  }
  if (cutAt !== undefined)
    unread(
      `The object at line ${formatCount(cutAt)} is cut short, or is a manifest with no status. Save it again: kubectl get pods -A -o yaml`,
    );
}
