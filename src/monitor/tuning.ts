import type { Cause } from '../causes/cause.js';
import { causes } from '../causes/index.js';
import type { Subject } from '../model/report.js';
import type { CauseSettings, SubjectMatch } from '../model/settings.js';
import { escapeRegex } from '../text/escape.js';

/** A cause as the user has tuned it. */
export interface TunedCause {
  cause: Cause;
  /** The options for a subject, or nothing if the cause is off for it. */
  optionsFor(subject: Subject): Record<string, number> | undefined;
}

export function tuneCauses(settings: Record<string, CauseSettings>): TunedCause[] {
  return causes.map((cause) => {
    const { enabled = true, options, ignore = [], overrides = [] } = settings[cause.id] ?? {};
    const defaults = Object.fromEntries(
      Object.entries(cause.options).map(([key, option]) => [key, option.default]),
    );
    const base = { ...defaults, ...options };
    const ignored = ignore.map(matcher);
    const special = overrides.map((override) => ({ ...override, matches: matcher(override.match) }));
    return {
      cause,
      optionsFor(subject) {
        if (!enabled || ignored.some((matches) => matches(subject))) return undefined;
        return special.reduce(
          (merged, override) => (override.matches(subject) ? { ...merged, ...override.options } : merged),
          base,
        );
      },
    };
  });
}

function matcher(match: SubjectMatch): (subject: Subject) => boolean {
  const tests = (['node', 'namespace', 'workload', 'container'] as const).flatMap((field) => {
    const pattern = match[field];
    return pattern === undefined
      ? []
      : [{ field, regex: new RegExp(`^${pattern.split('*').map(escapeRegex).join('.*')}$`, 's') }];
  });
  return (subject) =>
    tests.every(({ field, regex }) => {
      const value = subject[field];
      return value !== undefined && regex.test(value);
    });
}
