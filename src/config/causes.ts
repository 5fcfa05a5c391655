import { causes } from '../causes/index.js';
import type { Option } from '../causes/option.js';
import type { CauseSettings, SubjectMatch } from '../model/settings.js';
import { ignoreSchema, matchSchema, toIgnore, toMatch, type RawIgnore } from './match.js';
import { duration, list, named, section, size, toggle, type Schema } from './schema-parts.js';

/** One entry of the config's `causes` key, once it has passed `causesSchema` and its values have been read. */
export interface RawCause {
  enabled?: boolean;
  thresholds?: Record<string, number>;
  ignore?: RawIgnore[];
  overrides?: { match: SubjectMatch; thresholds: Record<string, number> }[];
}

function thresholdSchema({ unit, description, default: value }: Option): Schema {
  if (unit === 'duration') return duration(description, value);
  if (unit === 'bytes') return size(description, value);
  return { type: 'number', description, minimum: 0, default: value };
}

function causeSchema(id: string, description: string, options: Record<string, Option>): Schema {
  const keys = Object.entries(options).map(([key, option]) => [key, thresholdSchema(option)] as const);
  const thresholds = named(
    `${id}-thresholds`,
    section('What counts as a finding.', Object.fromEntries(keys)),
  );
  return section(description, {
    enabled: toggle('Whether the cause is judged.', true),
    thresholds,
    ignore: list('Subjects on which its findings are only counted.', ignoreSchema),
    overrides: list('Other thresholds for some subjects. A later entry wins.', {
      ...section('One override.', { match: matchSchema, thresholds }),
      required: ['match', 'thresholds'],
    }),
  });
}

export const causesSchema = section(
  'Tuning by cause.',
  Object.fromEntries(
    causes.map(({ id, description, options }) => [id, causeSchema(id, description, options)]),
  ),
);

export function toCauseSettings(
  raw: Record<string, RawCause> = {},
  ownerLabels: string[] = [],
): Record<string, CauseSettings> {
  const settings: Record<string, CauseSettings> = {};
  for (const [id, { enabled = true, thresholds = {}, ignore = [], overrides = [] }] of Object.entries(raw)) {
    settings[id] = {
      enabled,
      options: thresholds,
      ignore: ignore.map((entry, index) => toIgnore(entry, `causes.${id}.ignore[${index}]`, ownerLabels)),
      overrides: overrides.map((entry, index) => ({
        match: toMatch(entry.match, `causes.${id}.overrides[${index}].match`, ownerLabels),
        options: entry.thresholds,
      })),
    };
  }
  return settings;
}
