export interface Random {
  /** Uniform in [low, high). */
  between(low: number, high: number): number;
  integer(low: number, high: number): number;
  chance(probability: number): boolean;
  /** Mean 0, deviation 1. */
  normal(): number;
  pick<T>(choices: readonly [T, ...T[]]): T;
  /** An independent stream, so that one part's draws do not shift another's. */
  fork(): Random;
}

/** A seeded generator: a counter passed through an integer hash. */
export function createRandom(seed: number): Random {
  let counter = mix(seed);
  const next = (): number => mix((counter = (counter + 0x9e3779b9) | 0)) / 2 ** 32;
  const integer = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    between: (low, high) => low + next() * (high - low),
    integer,
    chance: (probability) => next() < probability,
    normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
    pick: (choices) => choices[integer(0, choices.length - 1)] ?? choices[0],
    fork: () => createRandom(integer(0, 2 ** 31)),
  };
}

export function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
