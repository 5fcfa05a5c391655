// Numbers as tools and spreadsheets write them: `1.02 GiB`, `1,02 GiB`, `1,073,741,824`, `300Mi`, `19.6%`.

export type DecimalMark = '.' | ',';

export interface Quantity {
  /** A `number` has no unit. `other` has one that is no size, such as `5m` of CPU. */
  kind: 'number' | 'bytes' | 'percent' | 'other';
  value: number;
  /** The second half of `200MiB / 1GiB`. */
  limitBytes?: number;
}

const UNIT = /^(?:([kmgtp])(i)?)?(?:b|bytes?)?$/i;
const QUANTITY = /^([-+]?\.?\d(?:[\d.,'’\s]{0,30}\d)?\.?(?:e[-+]?\d+)?)\s*(%|[a-zµ/]{0,9})$/i;
const GROUPED = {
  '.': /^[-+]?\d{1,3}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3}(?:\.\d*)?$/,
  ',': /^[-+]?\d{1,3}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};
/** Such as `1,024`: a thousand and more, or a little over one. */
const EITHER_WAY = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
/** How Grafana shortens a number when its panel has no unit. */
const SHORT = new Map([
  ['', 1],
  ['Mil', 1e6],
  ['Bil', 1e9],
  ['Tri', 1e12],
]);

/** NaN for what is no unit of size. With `binary`, an MB is a MiB. Linux's kB always is a KiB. */
export function bytesIn(unit: string, binary = false): number {
  const [match, prefix = ' ', i] = UNIT.exec(unit) ?? [];
  // A bare `m` is Kubernetes' thousandth, as in a column of CPU.
  if (!match || unit === 'm') return NaN;
  return (i || binary || /^kb/i.test(unit) ? 1024 : 1000) ** ' kmgtp'.indexOf(prefix.toLowerCase());
}

/** The decimal mark that a number proves its file to use, or `either` for one that reads both ways. */
export function markOf(text: string): DecimalMark | 'either' | undefined {
  const digits = QUANTITY.exec(text.split('/', 1).join().trim())?.[1] ?? '';
  if (EITHER_WAY.test(digits)) return 'either';
  const last = /[.,](?=[^.,]*$)/.exec(digits)?.[0];
  if (last === undefined) return undefined;
  const repeats = digits.indexOf(last) < digits.lastIndexOf(last);
  return (last === '.') === repeats ? ',' : '.';
}

/** `mark` is needed only for a number that reads both ways. */
export function parseQuantity(text: string, mark: DecimalMark = '.', binary = false): Quantity | undefined {
  const halves = text.split(/\s*\/\s*(?=\d)/, 3);
  if (halves.length === 2) {
    const [used, limit] = halves.map((half) => parseQuantity(half, mark, binary));
    return used?.kind === 'bytes' && limit?.kind === 'bytes'
      ? { ...used, limitBytes: limit.value }
      : undefined;
  }
  const [, digits, unit = ''] = QUANTITY.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const own = markOf(text);
  const decimal = own === '.' || own === ',' ? own : mark;
  const separators = decimal === '.' ? /[,'’\s]/g : /[.'’\s]/g;
  const value = Number(
    (GROUPED[decimal].test(digits) ? digits.replace(separators, '') : digits).replace(decimal, '.'),
  );
  if (!Number.isFinite(value)) return undefined;
  if (unit === '%') return { kind: 'percent', value };
  const factor = SHORT.get(unit);
  if (factor) return { kind: 'number', value: value * factor };
  const bytes = bytesIn(unit, binary);
  return bytes > 0 ? { kind: 'bytes', value: value * bytes } : { kind: 'other', value };
}

/** Bytes, or NaN for text that is no size. */
export function parseSize(text: string): number {
  const quantity = parseQuantity(text.trim());
  return quantity?.kind === 'bytes' || quantity?.kind === 'number' ? quantity.value : NaN;
}
