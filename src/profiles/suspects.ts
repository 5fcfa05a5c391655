import { type ProfileKind, type Stack, type Suspect, unitOf } from '../model/profile.js';
import { byFlat } from './figures.js';
import { isHelper, isRuntime, isNotableCaller, packageOf, UNNAMED } from './names.js';

const MAX_CALLERS = 3;
/** A caller with less of a function's figure than this is not worth a mention. */
const MIN_CALLER_SHARE = 0.1;

/** The innermost function that is no helper. Among helpers alone, what allocates, or what a goroutine was started for. */
function suspectIn(functions: string[], kind: ProfileKind): string {
  const outsideRuntime = (name: string): boolean => !isRuntime(name);
  return (
    functions.find((name) => !isHelper(name)) ??
    (kind === 'heap' ? functions.find(outsideRuntime) : functions.findLast(outsideRuntime)) ??
    functions[0] ??
    UNNAMED
  );
}

function add(shares: Map<string, number>, name: string | undefined, value: number): void {
  if (name !== undefined) shares.set(name, (shares.get(name) ?? 0) + value);
}

function chief(shares: Map<string, number>, whole: number, minShare: number): string[] {
  return [...shares]
    .filter(([, value]) => value / whole >= minShare)
    .sort(([, a], [, b]) => (b - a) * whole)
    .map(([name]) => name);
}

/** Puts each stack down to one function, largest `flat` first. */
export function suspectsOf(stacks: Stack[], kind: ProfileKind, most = Infinity): Suspect[] {
  const groups = new Map<string, { name: string; flat: number; cum: number; stacks: Stack[] }>();
  for (const stack of stacks) {
    const name = suspectIn(stack.functions, kind);
    let group = groups.get(name);
    if (!group) groups.set(name, (group = { name, flat: 0, cum: 0, stacks: [] }));
    group.flat += stack.value;
    group.stacks.push(stack);
  }
  for (const { functions, value } of stacks) {
    for (const name of functions.length > 0 ? new Set(functions) : [UNNAMED]) {
      const group = groups.get(name);
      if (group) group.cum += value;
    }
  }
  const ranked = [...groups.values()].filter(({ flat }) => flat !== 0).sort(byFlat);
  return ranked.slice(0, most).map(({ name, flat, cum, stacks: own }) => {
    const [helpers, callers] = [new Map<string, number>(), new Map<string, number>()];
    const home = packageOf(name);
    for (const { functions, value } of own) {
      const at = functions.indexOf(name);
      const outer = functions.slice(at + 1).filter((each) => each !== name && isNotableCaller(each));
      add(callers, outer.find((each) => packageOf(each) !== home) ?? outer.at(-1), value);
      add(
        helpers,
        functions.slice(0, Math.max(0, at)).findLast((each) => !isRuntime(each)),
        value,
      );
    }
    const [through] = chief(helpers, flat, 0.5);
    const from = chief(callers, flat, MIN_CALLER_SHARE).slice(0, MAX_CALLERS);
    return { name, flat, cum, unit: unitOf(kind), ...(through !== undefined && { through }), from };
  });
}
