// Sizes as dashboards and spreadsheets write them: `1.02 GiB`, `1,02 GiB`, `1,073,741,824`, `300Mi`.

export type DecimalMark = '.' | ',';

const UNIT = /^(?:([kmgtp])(i)?)?(?:b|bytes?)?$/i;
const SIZE = /^([-+]?[\d.,][\d.,'’\s]*(?:e[-+]?\d+)?)\s*([a-z]*)$/i;
const GAP = /^(?:|undefined|null|nan|none|n\/?a|#n\/a|no data|[-–—]|[-+]?inf(?:inity)?)$/i;
const GROUPED = {
  '.': /^[-+]?\d{1,3}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3}(?:\.\d*)?$/,
  ',': /^[-+]?\d{1,3}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};
/** Such as `1,024`: a thousand and more, or a little over one. */
const EITHER_WAY = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

const unitBytes = new Map<string, number>();

/** NaN for what is no unit of size. */
function bytesIn(unit: string): number {
  let bytes = unitBytes.get(unit);
  if (bytes !== undefined) return bytes;
  const match = UNIT.exec(unit);
  // A bare `m` is Kubernetes' thousandth, as in a column of CPU.
  if (!match || unit === 'm') return NaN;
  bytes = (match[2] ? 1024 : 1000) ** ' kmgtp'.indexOf(match[1]?.toLowerCase() ?? ' ');
  unitBytes.set(unit, bytes);
  return bytes;
}

/** The bytes in the unit that a header ends with, as `memory (MiB)` and `rss_kb` do. */
export function unitOfHeader(header: string): number | undefined {
  const unit = /(?:^|[\s_([,])([kmgt]i?b(?:ytes)?|[kmgt]i)[)\]]?$/i.exec(header)?.[1];
  return unit === undefined ? undefined : bytesIn(unit);
}

export function isGap(cell: string): boolean {
  return GAP.test(cell.trim());
}

/** NaN for a cell that is no size. `bareUnit` is the bytes in a number that has no unit. */
export function parseSize(cell: string, mark: DecimalMark = '.', bareUnit = 1): number {
  // Nearly every cell is `1073741824` or `1.07 GB`, and needs no pattern.
  if (mark === '.' && cell.charCodeAt(0) >= 48) {
    const space = cell.indexOf(' ');
    const bytes =
      space < 0
        ? Number(cell) * bareUnit
        : Number(cell.slice(0, space)) * bytesIn(cell.slice(space + 1) || '?');
    if (bytes < Infinity) return bytes;
  }
  const match = SIZE.exec(cell.trim());
  if (!match) return NaN;
  const [, digits = '', unit = ''] = match;
  const scale = unit === '' ? bareUnit : bytesIn(unit);
  const plain = mark === '.' ? Number(digits) : NaN;
  if (!Number.isNaN(plain)) return plain * scale;
  const grouped = GROUPED[mark].test(digits.trim());
  const bare = grouped ? digits.replace(mark === '.' ? /[,'’\s]/g : /[.'’\s]/g, '') : digits;
  return Number(mark === ',' ? bare.replace(',', '.') : bare) * scale;
}

/** The mark that a cell proves its file to use, or `either` for one that reads both ways. */
export function markOf(cell: string): DecimalMark | 'either' | undefined {
  const digits = SIZE.exec(cell.trim())?.[1]?.trim() ?? '';
  if (EITHER_WAY.test(digits)) return 'either';
  const last = /[.,](?=[^.,]*$)/.exec(digits)?.[0];
  if (last === undefined) return undefined;
  const repeats = digits.indexOf(last) < digits.lastIndexOf(last);
  return (last === '.') === repeats ? ',' : '.';
}
