import type { FunctionFigures, Profile, SourceLine, Stack } from '../model/profile.js';

export function totalOf(stacks: Stack[]): number {
  return stacks.reduce((sum, { value }) => sum + value, 0);
}

/** Its bytes, goroutines or threads. */
export function sizeOfProfile({ stacks, objects }: Profile): number {
  return objects?.bytes ?? totalOf(stacks);
}

/** Gives each different text a number, in order. */
export class Numbering extends Map<string, number> {
  readonly of = (text: string): number => this.get(text) ?? this.set(text, this.size).size - 1;
}

/** Adds up stacks that are the same, and drops those that come to nothing. Largest first. */
export function mergeStacks(stacks: Iterable<Stack>): Stack[] {
  // Numbers stand for the names, which would make keys a hundred times longer.
  const ids = new Numbering();
  const merged = new Map<string, Stack>();
  for (const stack of stacks) {
    const { functions, site, lines = [], threads } = stack;
    const key = `${functions.map(ids.of).join()} ${site ?? lines.map(ids.of).join()} ${threads ?? ''}`;
    const same = merged.get(key);
    if (same) same.value += stack.value;
    else merged.set(key, { ...stack });
    if (same && (stack.waitMinutes ?? 0) > (same.waitMinutes ?? 0)) same.waitMinutes = stack.waitMinutes;
  }
  return [...merged.values()].filter(({ value }) => value !== 0).sort((a, b) => b.value - a.value);
}

/** What `later` has more of. What it has less of is negative. */
export function difference(earlier: Stack[], later: Stack[]): Stack[] {
  const taken = earlier.map((stack) => ({ ...stack, value: -stack.value, waitMinutes: undefined }));
  return mergeStacks([...later, ...taken]);
}

export function byFlat(a: FunctionFigures, b: FunctionFigures): number {
  return b.flat - a.flat || b.cum - a.cum || (a.name < b.name ? -1 : 1);
}

/** How a figure divides among names, such as a function's among its callers or its lines. */
export class Shares extends Map<string, number> {
  add(name: string | undefined, value: number): void {
    if (name) this.set(name, (this.get(name) ?? 0) + value);
  }

  /** The names with at least `minShare` of `whole`, which may be a fall. The largest first. */
  largest(whole: number, minShare: number): string[] {
    return [...this]
      .filter(([, value]) => value / whole >= minShare)
      .sort(([, a], [, b]) => (b - a) * whole)
      .map(([name]) => name);
  }

  /** For shares of lines: the one with the most. */
  source(whole: number): SourceLine {
    const [, file, line] = /^(.*):(\d+)$/s.exec(this.largest(whole, 0)[0] ?? '') ?? [];
    // tracemalloc writes line 0 for a whole file.
    return file === undefined ? {} : line === '0' ? { file } : { file, line: Number(line) };
  }
}

/** The figures of `go tool pprof -top`, largest `flat` first. */
export function functionFigures(stacks: Stack[]): FunctionFigures[] {
  const figures = new Map<string, FunctionFigures & { own: Shares; calling: Shares }>();
  for (const { functions, lines, value } of stacks) {
    const seen = new Set<string>();
    functions.forEach((name, at) => {
      // A recursive function counts once.
      if (seen.size === seen.add(name).size) return;
      let figure = figures.get(name);
      if (!figure)
        figures.set(name, (figure = { name, flat: 0, cum: 0, own: new Shares(), calling: new Shares() }));
      figure.cum += value;
      if (at === 0) figure.flat += value;
      (at === 0 ? figure.own : figure.calling).add(lines?.[at], value);
    });
  }
  return [...figures.values()]
    .filter(({ flat, cum }) => flat !== 0 || cum !== 0)
    .map(({ own, calling, ...figure }) => ({
      ...figure,
      ...(figure.flat ? own.source(figure.flat) : calling.source(figure.cum)),
    }))
    .sort(byFlat);
}
