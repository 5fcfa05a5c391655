// The answer to a range query, as Prometheus sends it and as promtool and Grafana's inspector save it.
import type { TimeSeries } from '../../model/time-series.js';
import { ParseError } from '../errors.js';
import type { Reading } from '../format.js';
import { type Fields, isObject, objectOf, objectsOf, textOf } from '../json.js';
import { LIMITS } from '../limits.js';
import { forEachLine } from '../lines.js';
import { malformedWarning, type Warn } from '../page.js';
import type { Saved } from '../saved.js';
import { labelsOfLegend, textOfLabels, withPlace } from './names.js';
import { checkSize, inTimeOrder, Numbers } from './points.js';
import { epochSeconds } from './times.js';

const ASK = 'Ask /api/v1/query_range, with start, end and step.';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function labelsOf(json: unknown): Record<string, string> {
  const pairs = Object.entries(objectOf(json));
  return Object.fromEntries(pairs.filter((pair): pair is [string, string] => typeof pair[1] === 'string'));
}

function bytesOf(value: unknown): number {
  const bytes = typeof value === 'number' || textOf(value) ? Number(value) : NaN;
  return bytes >= 0 && bytes <= Number.MAX_SAFE_INTEGER ? bytes : NaN;
}

function seriesOf(
  name: string,
  labels: Record<string, string>,
  points: [time: unknown, value: unknown][],
): TimeSeries[] {
  const [times, values] = [new Numbers(), new Numbers()];
  for (const [stamp, value] of points) {
    const time = typeof stamp === 'number' ? epochSeconds(stamp) : NaN;
    if (Number.isNaN(time)) continue;
    times.push(time);
    values.push(bytesOf(value));
  }
  return inTimeOrder(times.all(), [{ name, labels: withPlace(labels), values: values.all() }]);
}

function fromMatrix(result: Fields[]): TimeSeries[] {
  if (result.some((each) => 'value' in each))
    throw new ParseError(`It is the answer to an instant query, which has one point a series. ${ASK}`);
  return result.flatMap(({ metric, values }) => {
    const labels = labelsOf(metric);
    return seriesOf(
      textOfLabels(labels),
      labels,
      listOf(values).filter(Array.isArray) as [unknown, unknown][],
    );
  });
}

/** Grafana's data frame: a list of values for each field. */
function fromFrame({ schema, data }: Fields): TimeSeries[] {
  const fields = objectsOf(objectOf(schema).fields);
  const columns = listOf(objectOf(data).values).map(listOf);
  const times = columns[fields.findIndex(({ type }) => type === 'time')] ?? [];
  return fields.flatMap((field, index) => {
    if (field.type !== 'number') return [];
    const labels = labelsOf(field.labels);
    const legend = textOf(objectOf(field.config).displayNameFromDS);
    const name = legend ?? (Object.keys(labels).length > 0 ? textOfLabels(labels) : textOf(field.name));
    return seriesOf(name ?? 'Value', labels, columns[index]?.map((value, row) => [times[row], value]) ?? []);
  });
}

/** Prometheus warns of a query's style too, which loses no data. */
const HARMLESS = /^PromQL (?:info|warning)/;

function seriesIn(json: unknown, unread: Warn): TimeSeries[] | undefined {
  const [first] = objectsOf(json);
  if (isObject(first?.metric)) return fromMatrix(objectsOf(json));
  if (isObject(first?.schema)) return objectsOf(json).flatMap(fromFrame);
  const outer = objectOf(json);
  const root = isObject(outer.response) ? outer.response : outer;
  if (root.status === 'error')
    throw new ParseError('It is an error from Prometheus. Its "error" says what failed.');
  const data = isObject(root.data) ? root.data : root;
  if (typeof data.resultType === 'string') {
    if (root.isPartial === true || listOf(root.warnings).some((text) => !HARMLESS.test(String(text))))
      unread('The reply is marked as partial, or has "warnings", so series may be missing. Query again.');
    return fromMatrix(objectsOf(data.result));
  }
  if (!isObject(root.results)) return undefined;
  const queries = Object.values(root.results).map(objectOf);
  if (queries.some(({ error }) => textOf(error)))
    unread('A query in it failed, and its "error" says why. Export the panel again.');
  return queries.flatMap(({ frames }) => objectsOf(frames).flatMap(fromFrame));
}

/** The series in one reply, or in several that were appended. `undefined` for JSON of another kind. */
export function rangeReplyOf(documents: unknown[], reading: Reading): TimeSeries[] | undefined {
  const replies = documents.map((json) => seriesIn(json, (detail) => reading.unread(detail)));
  if (!replies.every((series) => series !== undefined)) return undefined;
  checkSize(replies.flat().length, 0);
  return replies.flat();
}

/** What `promtool query range` prints: `name{labels} =>`, and then a line `value @[time]` for each point. */
export async function readPromtoolRange(saved: Saved, warn: Warn): Promise<TimeSeries[]> {
  const blocks: { name: string; times: Numbers; values: Numbers }[] = [];
  const malformed = { lines: 0, firstLine: 0 };
  let [line, points] = [0, 0];
  await forEachLine(saved.chunks, LIMITS.lineBytes, (raw) => {
    const text = raw.trim();
    checkSize(blocks.length, ++line);
    const [, value, stamp] = /^(\S+) @\[([\d.]+)\]$/.exec(text) ?? [];
    const time = epochSeconds(Number(stamp));
    const block = blocks.at(-1);
    if (text.endsWith('=>')) {
      blocks.push({ name: text.slice(0, -2).trim(), times: new Numbers(), values: new Numbers() });
    } else if (block && time > 0) {
      block.times.push(time);
      block.values.push(bytesOf(value));
      points++;
    } else if (text !== '') {
      if (malformed.lines++ === 0) malformed.firstLine = line;
      if (malformed.lines > points + LIMITS.hopelessLines)
        throw new ParseError(`It starts as promtool's output, but ${malformedWarning(malformed)}`);
    }
  });
  if (malformed.lines > 0) warn(malformedWarning(malformed));
  return blocks.flatMap(({ name, times, values }) =>
    inTimeOrder(times.all(), [{ name, labels: labelsOfLegend(name), values: values.all() }]),
  );
}
