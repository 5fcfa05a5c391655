import { resolve } from 'node:path';
import { isObject } from '../formats/json.js';
import { parseQuantity } from '../formats/quantity.js';
import { GiB, KiB, MiB } from '../model/units.js';
import { DURATION_PATTERN, parseDuration, spellDuration } from './duration.js';

/** The part of JSON Schema that the config uses. Helm reads it too, so patterns keep to RE2. */
export interface Schema {
  type?: string | string[];
  /** What a value must be, as it reads after "must be". */
  title?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  default?: unknown;
  examples?: unknown[];
  [DEFINITION]?: string;
  [READ]?: (text: string, folder: string) => unknown;
  [keyword: string]: unknown;
}

/** Under this key, the name by which the published schemas define a part once and refer to it. */
export const DEFINITION = Symbol('definition');

/** Under this key, what turns a value's text into a setting. */
const READ = Symbol('read');

/** A valid config with its durations in seconds, its sizes in bytes, and its paths resolved from its `folder`. */
export function readValues(value: unknown, schema: Schema | undefined, folder: string): unknown {
  const read = schema?.[READ];
  if (read && typeof value === 'string') return read(value, folder);
  if (Array.isArray(value)) return value.map((item) => readValues(item, schema?.items, folder));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, readValues(each, schema?.properties?.[key], folder)]),
  );
}

export function named(name: string, schema: Schema): Schema {
  return { ...schema, [DEFINITION]: name };
}

export function section(description: string, properties: Record<string, Schema>): Schema {
  return { type: 'object', description, additionalProperties: false, properties };
}

export function list(description: string, items: Schema, value?: unknown[]): Schema {
  return { type: 'array', description, items, default: value };
}

export function text(description?: string, value?: string): Schema {
  return { type: 'string', description, minLength: 1, default: value };
}

export function path(description: string): Schema {
  return { ...text(description), [READ]: (name, folder) => resolve(folder, name) };
}

export function choice(description: string | undefined, choices: string[], value?: string): Schema {
  return { type: 'string', description, enum: choices, default: value };
}

export function toggle(description: string, value: boolean): Schema {
  return { type: 'boolean', description, default: value };
}

export function integer(description: string, minimum: number, value: number): Schema {
  return { type: 'integer', description, minimum, default: value };
}

export function duration(description: string, seconds: number): Schema {
  const title = 'a duration with a unit, such as 30s, 15m or 1h30m';
  const shape = { pattern: DURATION_PATTERN, maxLength: 32, [READ]: (value: string) => parseDuration(value) };
  return named('duration', { type: 'string', title, description, ...shape, default: spellDuration(seconds) });
}

export function size(description: string, bytes: number): Schema {
  const unit = Object.entries({ Gi: GiB, Mi: MiB, Ki: KiB }).find(([, step]) => bytes % step === 0);
  return named('size', {
    type: ['string', 'integer'],
    title: 'a size, such as 512Ki, 64Mi or 1.5Gi',
    description,
    // No `m`: to Kubernetes that is a thousandth of a byte, which nobody means.
    pattern: '^[0-9]{1,15}(\\.[0-9]{1,9})?([KMGT]i|[kMGT])?$',
    minimum: 0,
    [READ]: (value) => parseQuantity(value),
    default: unit && bytes > 0 ? `${bytes / unit[1]}${unit[0]}` : bytes,
  });
}
