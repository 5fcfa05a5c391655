import { messageOf } from '../model/errors.js';
import { boundJson } from './bounded-json.js';
import { ParseError } from './errors.js';
import type { Content, Reading } from './format.js';
import { isObject, objectOf } from './json.js';
import { ListingReader } from './kubectl/listing.js';
import { LIMITS } from './limits.js';
import { plainText } from './preamble.js';
import { bytesOf, type Saved } from './saved.js';
import { parseSummary } from './summary.js';
import { seriesInJson } from './time-series/replies.js';
import { refusal } from './unreadable.js';

/** The values in a file: one, or those that several commands printed one below another. */
async function readJson(saved: Saved, reader: ListingReader): Promise<unknown[]> {
  if (/^\s*\{.*"time".*"path"/.test(saved.head)) {
    throw new ParseError(
      'It seems to be a recording without its first line, which is {"kubeleak": "recording", "version": 1}.',
    );
  }
  const isSummary = /^\s*\{\s*"node"/.test(saved.head);
  const fix = isSummary ? '' : 'Save less at a time, such as one namespace.';
  const bytes = await bytesOf(saved, isSummary ? LIMITS.summaryBytes : LIMITS.objectBytes, 'JSON', fix);
  // "kubectl cluster-info dump" prints each pod's log between its lists.
  const text = plainText(bytes.toString()).replace(
    /^==== START logs [^]*?(?:^==== END logs .*|$(?![^]))/gm,
    (log) => log.replace(/[^\n]+/g, ''),
  );
  boundJson(text, { maxValues: isSummary ? LIMITS.summaryValues : LIMITS.jsonValues, fix });
  // A copy from a terminal may end in the next prompt.
  const end =
    Math.max(text.lastIndexOf('}'), saved.head.trimStart().startsWith('[') ? text.lastIndexOf(']') : 0) + 1;
  reader.mentions.read(text);
  const below = text.slice(end);
  // Of several values, the last may break off before any of its objects closes.
  if (/^\s*(?:\{|\[\s*(?:\{|$))/.test(below)) saved.cutShort = true;
  for (const [line] of below.matchAll(/.+/g)) reader.addLogLine(line);
  try {
    return JSON.parse(`[${text.slice(0, end).replace(/[}\]](?=[ \t\r]*\n\s*[{[])/g, '$&,')}]`) as unknown[];
  } catch (error) {
    const position = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? NaN);
    const where = Number.isNaN(position) ? '' : ` at line ${text.slice(0, position).split('\n').length}`;
    throw new ParseError(`It starts as JSON but is cut short or broken${where}. Save it again.`);
  }
}

/** Reads a stats summary, the answer to a range query, or pods, nodes and events as kubectl prints them. */
export async function readObjects(
  saved: Saved,
  kind: 'json' | 'yaml' | 'describe',
  reading: Reading,
): Promise<Content> {
  const reader = new ListingReader();
  if (kind === 'yaml') await (await import('./kubectl/yaml.js')).readYaml(saved, reader, reading);
  else if (kind === 'describe')
    await (await import('./kubectl/describe.js')).readDescribed(saved, reader, reading);
  else {
    const values = await readJson(saved, reader);
    const [only] = values.length === 1 ? values : [];
    if (isObject(objectOf(only).node)) return { summary: parseSummary(only) };
    const series = await seriesInJson(values, reading);
    if (series) return { series };
    for (const value of values) reader.add(value);
  }
  const listing = reader.finish(reading.unread);
  if (!listing) throw refusal(saved.head);
  return { listing };
}
