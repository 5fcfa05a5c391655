import { objectOf, objectsOf, textOf } from '../../formats/json.js';
import { RequestFailure } from '../../http/failure.js';

export type Labels = Partial<Record<string, string>>;

export interface Result {
  labels: Labels;
  points: [time: number, value: number][];
}

function labelsOf(metric: unknown): Labels {
  const pairs = Object.entries(objectOf(metric));
  return Object.fromEntries(pairs.filter((pair): pair is [string, string] => textOf(pair[1]) !== undefined));
}

/** Turns each `[time, "value"]` into numbers in place, as there may be a million. */
function isPoint(point: unknown): point is [number, number] {
  if (!Array.isArray(point) || typeof point[0] !== 'number' || !textOf(point[1])) return false;
  return Number.isFinite((point[1] = Number(point[1])));
}

/** The series in an answer of the query API. A label or a point of the wrong type reads as missing. */
export function readAnswer(answer: unknown): { results: Result[]; warning?: string } {
  const { status, data, warnings } = objectOf(answer);
  const { result } = objectOf(data);
  if (status !== 'success' || !Array.isArray(result))
    throw new RequestFailure('bad-response', "The answer is not from Prometheus's query API.");
  const results = objectsOf(result).flatMap(({ metric, values, value }) => {
    const points = (Array.isArray(values) ? values : [value]).filter(isPoint);
    return points.length > 0 ? { labels: labelsOf(metric), points } : [];
  });
  return { results, warning: Array.isArray(warnings) ? textOf(warnings[0])?.slice(0, 200) : undefined };
}
