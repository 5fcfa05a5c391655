/** A threshold that the config may set. A duration is in seconds. */
export interface Option {
  unit: 'duration' | 'bytes' | 'count' | 'ratio';
  default: number;
  description: string;
}

export function option(unit: Option['unit'], value: number, description: string): Option {
  return { unit, default: value, description };
}

export function defaultsOf<Key extends string>(options: Record<Key, Option>): Record<Key, number> {
  const entries = Object.entries<Option>(options).map(([key, option]) => [key, option.default]);
  return Object.fromEntries(entries) as Record<Key, number>;
}
