import type { Census, FamilyCensus, LabelCensus } from '../model/census.js';
import { type Fields, numberOf, objectOf, objectsOf, textOf } from './json.js';

/** The JSON of `kubeleak census`, and the `census` field of a recording. */
export function censusToJson({ series, truncated, malformed, families }: Census): Fields {
  return {
    series,
    truncated,
    malformed,
    families: families.map((family) => ({
      name: family.name,
      type: family.type,
      series: family.series,
      labels: family.labels.map(({ name, values, estimated, examples }) => ({
        name,
        values,
        estimated,
        examples: examples.length > 0 ? examples : undefined,
      })),
    })),
  };
}

function labelFromJson({ name, values, estimated, examples }: Fields): LabelCensus {
  return {
    name: textOf(name) ?? '',
    values: numberOf(values) ?? 0,
    ...(estimated === true && { estimated }),
    examples: Array.isArray(examples) ? examples.filter((example) => typeof example === 'string') : [],
  };
}

function familyFromJson({ name, type, series, labels }: Fields): FamilyCensus {
  return {
    name: textOf(name) ?? '',
    type: textOf(type) ?? 'untyped',
    series: numberOf(series) ?? 0,
    labels: objectsOf(labels).map(labelFromJson),
  };
}

export function censusFromJson(json: unknown): Census | undefined {
  const fields = objectOf(json);
  const series = numberOf(fields.series);
  if (series === undefined) return undefined;
  const lines = numberOf(objectOf(fields.malformed).lines);
  const firstLine = numberOf(objectOf(fields.malformed).firstLine) ?? 0;
  return {
    series,
    families: objectsOf(fields.families).map(familyFromJson),
    ...(fields.truncated === true && { truncated: true }),
    ...(lines !== undefined && { malformed: { lines, firstLine } }),
  };
}
