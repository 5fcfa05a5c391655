// The answer to a query over time, as Prometheus, Grafana, CloudWatch and Google Cloud send it in JSON.
import type { TimeSeries } from '../../model/time-series.js';
import { ParseError } from '../errors.js';
import type { Reading } from '../format.js';
import { type Fields, isObject, objectOf, objectsOf, textOf, timeOf } from '../json.js';
import { type Measurement, measurementOf } from './measurement.js';
import { labelsOfLegend, textOfLabels } from './names.js';
import { checkSize, epochSeconds } from './points.js';
import { memoryIn } from './select.js';
import { bytesIn } from './sizes.js';

type Labels = Record<string, string>;
type Point = [time: unknown, value: unknown];

/** What a reply holds, and why that is not all that was asked for. */
interface Reply {
  series: Measurement[];
  incomplete?: string | false;
}

const PARTIAL =
  'The reply is marked as partial, or has "warnings" or a next page, so series may be missing. Query again.';
/** Prometheus warns of a query's style too, which loses no data. */
const HARMLESS = /^PromQL (?:info|warning)/;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function labelsOf(json: unknown): Labels {
  const pairs = Object.entries(objectOf(json));
  return Object.fromEntries(pairs.filter((pair): pair is [string, string] => typeof pair[1] === 'string'));
}

/** Grafana's `kbytes` are KiB and its `deckbytes` kB. CloudWatch has `Megabytes`, and Google Cloud `By`. */
function unitOf(name = ''): Pick<Measurement, 'unit'> & { factor: number } {
  const [match, decimal, prefix = ''] = /^(dec)?(?:([kmgt])[a-z]{0,3})?(?:bytes|by)$/i.exec(name) ?? [];
  if (match) return { unit: 'bytes', factor: bytesIn(`${prefix}B`, !decimal) };
  if (/^(?:percent|10\^2\.%)/i.test(name))
    return { unit: 'percent', factor: /^percent$/i.test(name) ? 1 : 100 };
  return { unit: /^(?:m?s|seconds|count)$|[bs]ps$|\/s/i.test(name) ? 'other' : undefined, factor: 1 };
}

function fromPoints(name: string, labels: Labels, points: Point[], unitName?: string): Measurement {
  const { unit, factor } = unitOf(unitName);
  const timeOfPoint = ([time]: Point): number =>
    typeof time === 'number' ? epochSeconds(time) : (timeOf(time) ?? NaN);
  const timed = points.filter((point) => timeOfPoint(point) > 0);
  const values = Float64Array.from(timed, ([, value]) =>
    typeof value === 'number' || textOf(value) ? Number(value) * factor : NaN,
  );
  const measurement = measurementOf(name, labels, Float64Array.from(timed, timeOfPoint), values);
  return { ...measurement, unit, untimed: points.length - timed.length };
}

function fromMatrix(result: Fields[]): Measurement[] {
  if (result.some((each) => 'value' in each))
    throw new ParseError(
      'It is the answer to an instant query, which has one point a series. Ask /api/v1/query_range, with start, end and step.',
    );
  return result.map(({ metric, values }) => {
    const labels = labelsOf(metric);
    return fromPoints(textOfLabels(labels), labels, listOf(values).map(listOf) as Point[]);
  });
}

/** Grafana's data frame: a list of values for each field. */
function fromFrame({ schema, data }: Fields): Measurement[] {
  const fields = objectsOf(objectOf(schema).fields);
  const columns = listOf(objectOf(data).values).map(listOf);
  const times = columns[fields.findIndex(({ type }) => type === 'time')] ?? [];
  return fields.flatMap((field, index) => {
    if (field.type !== 'number') return [];
    const [labels, config] = [labelsOf(field.labels), objectOf(field.config)];
    const name =
      textOf(config.displayNameFromDS) ??
      (Object.keys(labels).length > 0 ? textOfLabels(labels) : textOf(field.name));
    const points = columns[index]?.map((value, row): Point => [times[row], value]) ?? [];
    return fromPoints(name ?? 'Value', labels, points, textOf(config.unit));
  });
}

/** `aws cloudwatch get-metric-data`. */
function fromCloudWatch({ Id, Label, Timestamps, Values }: Fields): Measurement {
  const [name, values] = [textOf(Label) ?? textOf(Id) ?? 'Value', listOf(Values)];
  return fromPoints(
    name,
    labelsOfLegend(name),
    listOf(Timestamps).map((time, at) => [time, values[at]]),
  );
}

/** Cloud Monitoring's `timeSeries.list`. */
function fromGoogle({ metric, resource, points }: Fields, unit: unknown): Measurement {
  const { type, labels: own } = objectOf(metric);
  const labels = {
    __name__: textOf(type) ?? 'value',
    ...labelsOf(objectOf(resource).labels),
    ...labelsOf(own),
  };
  const pairs = objectsOf(points).map(({ interval, value }): Point => [
    objectOf(interval).endTime,
    Object.values(objectOf(value))[0],
  ]);
  return fromPoints(textOfLabels(labels), labels, pairs, textOf(unit));
}

function replyOf(json: unknown): Reply | undefined {
  const list = objectsOf(json);
  if (isObject(list[0]?.metric)) return { series: fromMatrix(list) };
  if (isObject(list[0]?.schema)) return { series: list.flatMap(fromFrame) };
  const outer = objectOf(json);
  const root = isObject(outer.response) ? outer.response : outer;
  if (root.status === 'error')
    throw new ParseError('It is an error from Prometheus. Its "error" says what failed.');
  const data = isObject(root.data) ? root.data : root;
  if (typeof data.resultType === 'string') {
    const partial =
      root.isPartial === true || listOf(root.warnings).some((text) => !HARMLESS.test(String(text)));
    return { series: fromMatrix(objectsOf(data.result)), incomplete: partial && PARTIAL };
  }
  if (isObject(root.results)) {
    const queries = Object.values(root.results).map(objectOf);
    const failed = queries.some(({ error }) => textOf(error));
    const series = queries.flatMap(({ frames }) => objectsOf(frames).flatMap(fromFrame));
    return {
      series,
      incomplete: failed && 'A query in it failed, and its "error" says why. Export the panel again.',
    };
  }
  if (Array.isArray(root.MetricDataResults)) {
    const results = objectsOf(root.MetricDataResults);
    const partial =
      'NextToken' in root || results.some(({ StatusCode = 'Complete' }) => StatusCode !== 'Complete');
    return { series: results.map(fromCloudWatch), incomplete: partial && PARTIAL };
  }
  if (Array.isArray(root.Datapoints)) {
    const points = objectsOf(root.Datapoints);
    const pairs = points.map((point): Point => [
      point.Timestamp,
      point.Average ?? point.Minimum ?? point.Maximum,
    ]);
    return { series: [fromPoints(textOf(root.Label) ?? 'Value', {}, pairs, textOf(points[0]?.Unit))] };
  }
  if (!Array.isArray(root.timeSeries)) return undefined;
  const series = objectsOf(root.timeSeries).map((each) => fromGoogle(each, each.unit ?? root.unit));
  return { series, incomplete: Boolean(root.nextPageToken ?? root.executionErrors) && PARTIAL };
}

/** The series in one reply, in several that were appended, or in a row of objects. `undefined` for other JSON. */
export async function seriesInJson(
  documents: unknown[],
  reading: Reading,
): Promise<TimeSeries[] | undefined> {
  const replies = documents.map(replyOf);
  if (!replies.every((reply) => reply !== undefined))
    return (await import('../table/read.js')).readRecords(objectsOf(documents.flat()), reading);
  const series = replies.flatMap((reply) => reply.series);
  checkSize(series.length, 0);
  const incomplete = replies.find((reply) => reply.incomplete)?.incomplete;
  if (incomplete && series.length === 0) throw new ParseError(incomplete);
  if (incomplete) reading.unread(incomplete);
  if (series.some(({ untimed }) => untimed))
    reading.unread('Some of its points have no time that kubeleak can read. Save it again, unchanged.');
  return memoryIn(series, reading);
}
