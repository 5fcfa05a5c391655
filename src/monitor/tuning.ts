import type { Cause } from '../causes/cause.js';
import { causes } from '../causes/index.js';
import { defaultsOf } from '../causes/option.js';
import type { Subject } from '../model/report.js';
import { MATCH_FIELDS, type CauseSettings, type Ignore, type SubjectMatch } from '../model/settings.js';
import { escapeRegex } from '../text/escape.js';
import type { Owners } from './owners.js';

/** A cause as the user has tuned it. */
export interface TunedCause {
  cause: Cause;
  /** The options for a subject, or nothing if the cause is off. */
  optionsFor(subject: Subject): Record<string, number> | undefined;
  ignores: Ignore[];
  /** The first of those that holds for a subject. */
  ignoredBy(subject: Subject, today: number): Ignore | undefined;
}

export function hasExpired({ until = Infinity }: Ignore, today: number): boolean {
  return today >= until;
}

export function tuningOf(tuned: TunedCause[], id: string): TunedCause | undefined {
  return tuned.find(({ cause }) => cause.id === id);
}

export function ignoredBy(
  tuned: TunedCause[],
  { cause, subject }: { cause: string; subject: Subject },
  today: number,
): Ignore | undefined {
  return tuningOf(tuned, cause)?.ignoredBy(subject, today);
}

export function tuneCauses(settings: Record<string, CauseSettings>, owners: Owners): TunedCause[] {
  return causes.map((cause) => {
    const { enabled = true, options, ignore = [], overrides = [] } = settings[cause.id] ?? {};
    const base = { ...defaultsOf(cause.options), ...options };
    const forSeries = cause.seriesOptions ? { ...defaultsOf(cause.seriesOptions), ...options } : base;
    const ignored = ignore.map((entry) => ({ entry, matches: matcher(entry, owners) }));
    const special = overrides.map((override) => ({ ...override, matches: matcher(override.match, owners) }));
    return {
      cause,
      optionsFor(subject) {
        if (!enabled) return undefined;
        return special.reduce(
          (merged, override) => (override.matches(subject) ? { ...merged, ...override.options } : merged),
          subject.series === undefined ? base : forSeries,
        );
      },
      ignores: ignore,
      ignoredBy: (subject, today) =>
        ignored.find(({ entry, matches }) => !hasExpired(entry, today) && matches(subject))?.entry,
    };
  });
}

function matcher(match: SubjectMatch, owners: Owners): (subject: Subject) => boolean {
  const test = (
    pattern: string,
    read: (subject: Subject) => string | undefined,
  ): ((subject: Subject) => boolean) => {
    const regex = new RegExp(`^${pattern.split('*').map(escapeRegex).join('.*')}$`, 's');
    return (subject) => {
      const value = read(subject);
      return value !== undefined && regex.test(value);
    };
  };
  const tests = [
    ...MATCH_FIELDS.flatMap((field) =>
      match[field] === undefined ? [] : test(match[field], (subject) => subject[field]),
    ),
    ...Object.entries(match.labels ?? {}).map(([key, pattern]) =>
      test(pattern, (subject) => owners.of(subject)?.[key]),
    ),
  ];
  return (subject) => tests.every((passes) => passes(subject));
}
