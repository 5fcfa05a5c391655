/** `base` with the fields that `changes` defines. Unlike a spread, an undefined field changes nothing. */
export function overlay<T extends object>(base: T, changes: Partial<T> = {}): T {
  const defined = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(defined) };
}

export function ifGiven<T, U>(value: T | undefined, read: (value: T) => U): U | undefined {
  return value === undefined ? undefined : read(value);
}
