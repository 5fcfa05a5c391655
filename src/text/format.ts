import { DAY, HOUR, MiB, MINUTE } from '../model/units.js';

/** Groups thousands, and keeps a decimal only where it says something. */
export function formatCount(count: number): string {
  const rounded = Math.abs(count) < 10 ? Number(count.toPrecision(2)) : Math.round(count);
  // Not Intl: loading its data costs a tenth of the start-up.
  return Math.abs(rounded) < 1000 ? String(rounded) : String(rounded).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  const text = formatCount(count);
  return `${text} ${text === '1' ? one : many}`;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log2(Math.abs(bytes)) / 10)));
  return `${formatCount(bytes / 1024 ** power)} ${units[power] ?? ''}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return plural(seconds, 'second');
  if (seconds < 90 * MINUTE && seconds !== HOUR) return plural(Math.round(seconds / MINUTE), 'minute');
  if (seconds < 2 * DAY) return plural(seconds / HOUR, 'hour');
  return plural(seconds / DAY, 'day');
}

/** RFC 3339 in UTC, to the second. */
export function formatTime(time: number): string {
  return new Date(Math.floor(time) * 1000).toISOString().replace('.000Z', 'Z');
}

/** A size as Kubernetes writes it, rounded up to a whole MiB. */
export function formatQuantity(bytes: number): string {
  return `${Math.ceil(bytes / MiB)}Mi`;
}

/** As in "a, b and c". */
export function listOf(items: string[], conjunction = 'and'): string {
  return items.length < 2
    ? items.join('')
    : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1) ?? ''}`;
}

/** The first few names, and how many more there are. */
export function someOf(names: string[], max: number): string {
  const rest = names.length > max + 1 ? names.length - max : 0;
  return rest > 0 ? `${names.slice(0, max).join(', ')} and ${formatCount(rest)} more` : names.join(', ');
}
