// Accounts for memory by its parts. Whatever the page or the node does not tell apart is one part.
import type { Life } from '../../history/container.js';
import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { MiB } from '../../model/units.js';
import { rateSince } from '../../trend/rate.js';
import { NO_RESTARTS, type Restarts } from '../../trend/runs.js';
import { bytes, choice, rows } from '../wording.js';
import { residentSeries } from './memory.js';
import { perHour } from './outlook.js';

export const PARTS = {
  liveHeap: 'live heap',
  garbage: 'garbage and free heap',
  heap: 'heap with its garbage',
  buffers: 'buffers',
  classes: 'loaded classes',
  native: 'native memory',
  other: 'all else',
  rss: 'RSS',
  swap: 'swap',
  kernel: 'page cache, tmpfs or slab',
};
export type Part = keyof typeof PARTS;

export interface PartFacts {
  part: Part;
  bytes: number;
  bytesPerHour: number;
}

export const PARTS_FIELD = rows('by part', {
  part: choice('', PARTS),
  bytes: bytes(''),
  bytesPerHour: bytes('per hour'),
});

/** A smaller part is not worth a row. */
const MIN_BYTES = MiB;

/** An amount of memory, and how fast it grows. */
export interface Amount {
  bytes: number;
  perSecond: number;
}

export function amountOf(series: Series | undefined, from: number, restarts: Restarts): Amount | undefined {
  return series && { bytes: series.value, perSecond: rateSince(series, from, restarts)?.perSecond ?? 0 };
}

/** The parts that are known, and as the part `rest` what they leave of the total. So the rows add up. */
function account(
  total: Amount | undefined,
  known: Partial<Record<Part, Amount | undefined>>,
  rest: Part,
): PartFacts[] | undefined {
  const parts = (Object.entries(known) as [Part, Amount | undefined][]).filter(
    (entry): entry is [Part, Amount] => (entry[1]?.bytes ?? 0) >= MIN_BYTES,
  );
  const left = (figure: keyof Amount): number =>
    parts.reduce((sum, [, amount]) => sum - amount[figure], total?.[figure] ?? 0);
  if (left('bytes') > 0) parts.push([rest, { bytes: left('bytes'), perSecond: left('perSecond') }]);
  if (parts.length < 2) return undefined;
  return parts.map(([part, amount]) => ({
    part,
    bytes: Math.round(amount.bytes),
    bytesPerHour: perHour(amount.perSecond),
  }));
}

/** `measured` holds the parts that the caller has a better figure for, such as the one that it found to grow. */
export function partsOfProcess(
  target: TargetHistory,
  from: number,
  restarts: Restarts,
  measured: Partial<Record<Part, Amount | undefined>>,
): PartFacts[] | undefined {
  const { bufferBytes, classBytes, nativeBytes } = target.signals;
  const amount = (series: Series | undefined): Amount | undefined => amountOf(series, from, restarts);
  const known = {
    liveHeap: measured.liveHeap,
    buffers: amount(bufferBytes),
    classes: amount(classBytes),
    native: amount(nativeBytes),
    ...measured,
  };
  const rest = !nativeBytes ? 'other' : measured.liveHeap ? 'garbage' : 'heap';
  return account(amount(residentSeries(target)), known, rest);
}

export function partsOfContainer({ memory, swap, workingSet }: Life, from: number): PartFacts[] | undefined {
  if (!swap && !workingSet) return undefined;
  const amount = (series: Series | undefined): Amount | undefined => amountOf(series, from, NO_RESTARTS);
  const [anonymous, swapped] = [amount(memory), amount(swap)];
  const without = (whole: Amount | undefined, part: Amount | undefined): Amount | undefined =>
    whole && {
      bytes: whole.bytes - (part?.bytes ?? 0),
      perSecond: whole.perSecond - (part?.perSecond ?? 0),
    };
  const rss = without(anonymous, swapped);
  return account(undefined, { rss, swap: swapped, kernel: without(amount(workingSet), rss) }, 'rss');
}
