import type { Field, Sentences } from '../causes/wording.js';
import type { Json } from '../model/report.js';
import { formatBytes, formatCount, formatDuration, formatQuantity, formatTime } from '../text/format.js';

/** One piece of evidence: `key` and `value` for programs, `label` and `shown` for people. */
export interface Evidence {
  key: string;
  value: Json;
  label: string;
  /** A line for each row of a table, and otherwise one. */
  shown: string[];
}

/** What some facts add to a finding. */
export interface Part {
  summary: Sentences;
  evidence: Evidence[];
}

const FORMATS = {
  bytes: formatBytes,
  quantity: formatQuantity,
  count: formatCount,
  duration: formatDuration,
  instant: formatTime,
};

/** The facts that have a field and a value. */
export function evidenceOf(fields: Partial<Record<string, Field>>, facts: unknown): Evidence[] {
  return Object.entries(fields).flatMap(([key, field]) => {
    const value = (facts as Record<string, Json>)[key];
    return field && value !== undefined ? { key, label: field.label, ...read(field, value) } : [];
  });
}

export function evidenceToJson(evidence: Evidence[]): Record<string, Json> {
  return Object.fromEntries(evidence.map(({ key, value }) => [key, value]));
}

function read(field: Field, value: Json): Pick<Evidence, 'value' | 'shown'> {
  if (field.unit === 'rows') {
    const rows = (value as Json[]).map((row) => evidenceOf(field.fields, row));
    const line = (row: Evidence[]): string =>
      row.map(({ label, shown }) => [label, ...shown].join(' ').trim()).join(', ');
    return { value: rows.map(evidenceToJson), shown: rows.map(line) };
  }
  if (field.unit === 'choice') {
    const name = (value as string | boolean).toString();
    return { value, shown: [field.words[name] ?? name] };
  }
  if (typeof value === 'number' && field.unit !== 'text') {
    const shown = FORMATS[field.unit](value);
    return { value: field.unit === 'instant' ? shown : value, shown: [shown] };
  }
  const text = typeof value === 'boolean' ? (value ? 'yes' : 'no') : [value as string].flat().join(', ');
  return { value, shown: text === '' ? [] : [text] };
}
