import { type Fields, isObject } from '../formats/json.js';

export type Changes<T> = {
  [Key in keyof T]?: NonNullable<T[Key]> extends unknown[] ? T[Key] : Changes<T[Key]>;
};

/** `base` with the fields that `changes` defines, at any depth. A list is replaced whole. */
export function overlay<T extends object>(base: T, changes: Changes<T> = {}): T {
  const changed = Object.entries<unknown>(changes).flatMap(([key, value]): [string, unknown][] => {
    const own = (base as Fields)[key];
    return value === undefined
      ? []
      : [[key, isObject(own) && isObject(value) ? overlay(own, value as object) : value]];
  });
  return { ...base, ...Object.fromEntries(changed) };
}

export function ifGiven<T, U>(value: T | undefined, read: (value: T) => U): U | undefined {
  return value === undefined ? undefined : read(value);
}
