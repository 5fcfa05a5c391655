import { UserError } from '../model/errors.js';
import { MATCH_FIELDS, type Ignore, type SubjectMatch } from '../model/settings.js';
import { listOf } from '../text/format.js';
import { named, section, text, type Schema } from './schema-parts.js';
import { showKey } from './yaml-file.js';

export type RawIgnore = Omit<Ignore, 'until'> & { until?: string };

const FIELDS: Record<string, Schema> = {
  ...Object.fromEntries(MATCH_FIELDS.map((field) => [field, text()])),
  labels: {
    type: 'object',
    description: 'By the keys in `ownerLabels`.',
    minProperties: 1,
    additionalProperties: text(),
  },
};

/** An entry that names nothing would match everything. */
function matching(name: string, more: Record<string, Schema> = {}): Schema {
  const title = `a mapping with at least one of ${listOf(Object.keys(FIELDS))}`;
  return named(name, {
    ...section('Every field that is given must match. `*` stands for any text.', { ...FIELDS, ...more }),
    title,
    not: { type: 'object', propertyNames: { not: { enum: Object.keys(FIELDS) } } },
  });
}

export const matchSchema = matching('match');

export const ignoreSchema = matching('ignore', {
  reason: text('Why, for the report.'),
  until: {
    type: 'string',
    description: 'When it stops being ignored. A date means its start, in UTC.',
    title: 'a date or a time, such as 2027-01-31 or 2027-01-31T18:00:00Z',
    pattern: '^[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}:[0-9]{2}(Z|[-+][0-9]{2}:[0-9]{2}))?$',
  },
});

/** `key` is where the config holds it. */
export function toMatch<Match extends SubjectMatch>(match: Match, key: string, ownerLabels: string[]): Match {
  const unknownKey = Object.keys(match.labels ?? {}).find((label) => !ownerLabels.includes(label));
  if (unknownKey === undefined) return match;
  throw new UserError(
    `${key}.labels has "${showKey(unknownKey)}", which kubeleak does not read. Add it to ownerLabels.`,
  );
}

export function toIgnore({ until, ...entry }: RawIgnore, key: string, ownerLabels: string[]): Ignore {
  const match = toMatch(entry, key, ownerLabels);
  if (until === undefined) return match;
  const [day, instant] = [until.slice(0, 10), Date.parse(until)];
  // JavaScript reads 30 February as a day in March.
  if (Number.isNaN(instant) || !new Date(day).toISOString().startsWith(day))
    throw new UserError(`${key}.until is no day or time of the calendar. Write it as YEAR-MONTH-DAY.`);
  return { ...match, until: instant / 1000 };
}
