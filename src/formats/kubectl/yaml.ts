import { parseAllDocuments } from 'yaml';
import { MiB } from '../../model/units.js';
import { formatBytes, formatCount } from '../../text/format.js';
import { ParseError, pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import { isIdlePrompt } from '../preamble.js';
import { bytesOf, type Saved } from '../saved.js';

/** Text of up to this size is parsed in one piece. The parser needs a hundred times a piece's size in memory. */
const PIECE_BYTES = MiB / 4;
const ALIASES = 100;

const indentOf = (line: string): number => line.search(/\S/);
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
  const [first = '', ...rest] = lines.slice(start);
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
function* pieces(lines: string[]): Generator<unknown[] | ParseError> {
  let [start, bytes] = [0, 0];
  let inItems = false;
  /** The line that a piece needs above it, if it starts inside a list. */
  let above: string[] = [];
  for (const [at, line] of lines.entries()) {
    const isItem: boolean = inItems && line.startsWith('- ');
    if (bytes > PIECE_BYTES && (isItem || line.startsWith('---'))) {
      yield parsed([...above, ...lines.slice(start, at)], start - above.length);
      [start, bytes, above] = [at, 0, isItem ? ['items:'] : []];
    }
    if (/^(?:\w|---)/.test(line)) inItems = line.trimEnd() === 'items:';
    bytes += line.length + 1;
  }
  yield parsed([...above, ...lines.slice(start)], start - above.length);
}

/** Calls back with each document. A long list comes as several shorter ones. */
export async function readYaml(saved: Saved, onDocument: (document: unknown) => void): Promise<void> {
  const bytes = await bytesOf(
    saved,
    LIMITS.yamlBytes,
    'YAML',
    'Save it as JSON: kubectl get pods -A -o json',
  );
  if (saved.cutShort) throw new ParseError('It starts as YAML but is cut short. Save it again.');
  const text = bytes.toString().replaceAll('\u00a0', ' ');
  const lines = text.split(/\r?\n/, LIMITS.yamlLines + 1);
  if (lines.length > LIMITS.yamlLines)
    throw pastLimit(`more than ${formatCount(LIMITS.yamlLines)} lines of YAML`, 'Save it as JSON.');
  // A copy may end in a prompt or a code fence, and have "..." where lines were left out.
  if (isIdlePrompt(lines.at(-1) ?? '')) lines.pop();
  const kept = lines.map((line) => (/^\s*(?:```\s*|\.\.\.\s*|…\s*)$/.test(line) ? '' : line));
  const start = kept.findIndex((line) => /^\s*[^\s#]/.test(line));
  const whole = /^(?:---|(?:- )?(?:apiVersion|kind|items|metadata):)/.test(kept[start] ?? '');
  for (const documents of whole ? pieces(kept) : [fragment(kept, start)]) {
    if (!Array.isArray(documents)) throw documents;
    documents.forEach(onDocument);
  }
}
