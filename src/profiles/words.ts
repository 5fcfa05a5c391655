import type { Suspect } from '../model/profile.js';
import type { Runtime } from '../model/signals.js';
import { formatBytes, formatCount, plural } from '../text/format.js';
import { shortName } from './names.js';

export const WHO_ALLOCATED =
  'A heap profile shows who allocated the memory, not who holds on to it. It is a sample, so figures under a few MiB are rough.';

/** For a column: `38 MiB` or `1,760`. */
export function formatFigure(value: number, unit: Suspect['unit'], signed = false): string {
  return (signed && value > 0 ? '+' : '') + (unit === 'bytes' ? formatBytes(value) : formatCount(value));
}

/** For a sentence: `38 MiB` or `1,760 goroutines`. */
export function formatAmount(value: number, unit: Suspect['unit'], runtime?: Runtime): string {
  return unit === 'bytes' ? formatBytes(value) : plural(value, runtime === 'jvm' ? 'thread' : 'goroutine');
}

/** What lies on either side of a function, such as `through buffer.NewRing; reached from a.B and c.D`. */
export function pathOf({ name, unit, through, from }: Suspect): string {
  if (name === 'runtime.malg')
    return 'one record for each goroutine: a goroutine profile says whose they are';
  const parts = [
    through !== undefined && `${unit === 'bytes' ? 'allocates through' : 'waits in'} ${shortName(through)}`,
    from.length > 0 && `reached from ${from.map(shortName).join(', ')}`,
  ];
  return parts.filter(Boolean).join('; ');
}
