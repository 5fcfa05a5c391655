import type { FunctionFigures, Stack } from '../model/profile.js';

export function totalOf(stacks: Stack[]): number {
  return stacks.reduce((sum, { value }) => sum + value, 0);
}

/** Adds up stacks of the same functions and site, and drops those that come to nothing. Largest first. */
export function mergeStacks(stacks: Iterable<Stack>): Stack[] {
  // Numbers stand for the names, which would make keys a hundred times longer.
  const ids = new Map<string, number>();
  const idOf = (name: string): number => ids.get(name) ?? ids.set(name, ids.size).size - 1;
  const merged = new Map<string, Stack>();
  for (const stack of stacks) {
    const key = `${stack.functions.map(idOf).join()} ${stack.site ?? ''}`;
    const same = merged.get(key);
    if (same) same.value += stack.value;
    else merged.set(key, { ...stack });
    if (same && (stack.waitMinutes ?? 0) > (same.waitMinutes ?? 0)) same.waitMinutes = stack.waitMinutes;
  }
  return [...merged.values()].filter(({ value }) => value !== 0).sort((a, b) => b.value - a.value);
}

/** What `later` has more of. What it has less of is negative. */
export function difference(earlier: Stack[], later: Stack[]): Stack[] {
  const taken = earlier.map(({ functions, value, site }) => ({ functions, value: -value, site }));
  return mergeStacks([...later, ...taken]);
}

export function byFlat(a: FunctionFigures, b: FunctionFigures): number {
  return b.flat - a.flat || b.cum - a.cum || (a.name < b.name ? -1 : 1);
}

/** The figures of `go tool pprof -top`, largest `flat` first. */
export function functionFigures(stacks: Stack[]): FunctionFigures[] {
  const figures = new Map<string, FunctionFigures>();
  for (const { functions, value } of stacks) {
    // A recursive function counts once.
    for (const name of new Set(functions)) {
      let figure = figures.get(name);
      if (!figure) figures.set(name, (figure = { name, flat: 0, cum: 0 }));
      figure.cum += value;
      if (name === functions[0]) figure.flat += value;
    }
  }
  return [...figures.values()].filter(({ flat, cum }) => flat !== 0 || cum !== 0).sort(byFlat);
}
