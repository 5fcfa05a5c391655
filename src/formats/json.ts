// Readers for JSON of unknown shape. A field of the wrong type reads as missing.

const YEAR_3000 = Date.UTC(3000) / 1000;
const RFC_3339 = /^\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)$/i;

export type Fields = Partial<Record<string, unknown>>;

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function objectsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** A count, a size or a duration. None is negative, or so large that arithmetic on it overflows. */
export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

/** A whole number, which a tool that converts JSON may have written as text. */
export function countOf(value: unknown): number | undefined {
  return numberOf(typeof value === 'string' && /^\s*\d+(?:\.0+)?\s*$/.test(value) ? Number(value) : value);
}

/** Whether a field has this value, such as `OOMKilled` or `false`, however it was retyped. */
export function isWord(value: unknown, word: string): boolean {
  const text = typeof value === 'boolean' ? String(value) : value;
  return (
    typeof text === 'string' &&
    text
      .normalize('NFKC')
      .replace(/[\s._-]/g, '')
      .toLowerCase() === word.toLowerCase()
  );
}

/** Seconds since the epoch. Go writes an unset time as the year 1, and some runtimes as 1970. */
export function instantOf(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 && value < YEAR_3000 ? value : undefined;
}

/** An RFC 3339 time. One with no zone would depend on the reader's, so it is none. */
export function timeOf(value: unknown): number | undefined {
  return typeof value === 'string' && RFC_3339.test(value) ? instantOf(Date.parse(value) / 1000) : undefined;
}

/** `undefined` for text that is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
