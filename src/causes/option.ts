/** A threshold that the config may set. A duration is in seconds. */
export interface Option {
  unit: 'duration' | 'bytes' | 'count' | 'ratio';
  default: number;
  description: string;
}

export function option(unit: Option['unit'], value: number, description: string): Option {
  return { unit, default: value, description };
}
