import { UserError } from '../model/errors.js';
import { DAY, HOUR, MINUTE } from '../model/units.js';

const UNITS = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE, s: 1, ms: 0.001 };
const PART = String.raw`(\d+(?:\.\d+)?)(ms|[smhdw])`;

export const DURATION_PATTERN = `^(0|(${PART})+)$`;

/** Reads a duration such as `500ms`, `30s` or `1h30m` as seconds. `name` is the flag or key, for the error. */
export function parseDuration(text: string, name = 'A duration'): number {
  let seconds = 0;
  for (const [, count, unit] of text.slice(0, 100).matchAll(new RegExp(PART, 'g'))) {
    seconds += Number(count) * UNITS[unit as keyof typeof UNITS];
  }
  if (text.length > 100 || !new RegExp(DURATION_PATTERN).test(text)) {
    throw new UserError(`${name} must be a number with a unit, such as 500ms, 30s, 1h30m or 7d.`);
  }
  return Math.round(seconds * 1e6) / 1e6;
}

/** The shortest exact spelling in one unit, which `parseDuration` reads back. */
export function spellDuration(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([unit, size]) => unit !== 'w' && seconds % size === 0) ?? [
    's',
    1,
  ];
  return seconds === 0 ? '0s' : `${seconds / size}${unit}`;
}
