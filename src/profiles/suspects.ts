import { getOrMake } from '../model/collections.js';
import { type ProfileKind, type Stack, type Suspect, unitOf } from '../model/profile.js';
import { byFlat, Shares } from './figures.js';
import { isHelper, isNotableCaller, isRuntime, packageOf, UNNAMED } from './names.js';

const MAX_CALLERS = 3;
/** A caller with less of a function's figure than this is not worth a mention. */
const MIN_CALLER_SHARE = 0.1;

interface Group extends Pick<Suspect, 'name' | 'flat' | 'cum'> {
  /** Its name too, unless it is of threads, which go by their own. */
  function: string;
  stacks: Stack[];
}

/** The innermost function that is no helper. Among helpers alone, what allocates, or what a goroutine was started for. */
function functionOf({ functions }: Stack, kind: ProfileKind): string {
  const outsideRuntime = (name: string): boolean => !isRuntime(name);
  return (
    functions.find((name) => !isHelper(name)) ??
    (kind === 'heap' ? functions.find(outsideRuntime) : functions.findLast(outsideRuntime)) ??
    functions[0] ??
    UNNAMED
  );
}

/** The name of the suspect that a stack is put down to. */
export function suspectNameOf(stack: Stack, kind: ProfileKind): string {
  return stack.threads ?? functionOf(stack, kind);
}

function describe({ function: own, stacks, ...figures }: Group, kind: ProfileKind): Suspect {
  const [helpers, callers, sources] = [new Shares(), new Shares(), new Shares()];
  const home = packageOf(own);
  for (const { functions, lines, threads, value } of stacks) {
    const at = functions.indexOf(own);
    const outer = functions.slice(at + 1).filter((each) => each !== own && isNotableCaller(each));
    const helper = functions.slice(0, Math.max(0, at)).findLast((each) => !isRuntime(each));
    callers.add(outer.find((each) => packageOf(each) !== home) ?? outer.at(-1), value);
    helpers.add(threads === undefined ? helper : functions[at], value);
    sources.add(lines?.[at], value);
  }
  const { flat } = figures;
  const [through] = helpers.largest(flat, 0.5);
  const from = callers.largest(flat, MIN_CALLER_SHARE).slice(0, MAX_CALLERS);
  return {
    ...figures,
    unit: unitOf(kind),
    ...(through !== undefined && { through }),
    from,
    ...sources.source(flat),
  };
}

/** Puts each stack down to one function, or to one group of threads. Largest `flat` first. */
export function suspectsOf(stacks: Stack[], kind: ProfileKind, max = Infinity): Suspect[] {
  const groups = new Map<string, Group>();
  const keyOf = ({ threads }: Stack, name: string): string =>
    threads === undefined ? name : `${threads}\n${name}`;
  for (const stack of stacks) {
    const own = functionOf(stack, kind);
    const name = stack.threads ?? own;
    const group = getOrMake(groups, keyOf(stack, own), () => ({
      name,
      function: own,
      flat: 0,
      cum: 0,
      stacks: [],
    }));
    group.flat += stack.value;
    group.stacks.push(stack);
  }
  for (const stack of stacks) {
    for (const name of stack.functions.length > 0 ? new Set(stack.functions) : [UNNAMED]) {
      const group = groups.get(keyOf(stack, name));
      if (group) group.cum += stack.value;
    }
  }
  const ranked = [...groups.values()].filter(({ flat }) => flat !== 0).sort(byFlat);
  return ranked.slice(0, max).map((group) => describe(group, kind));
}
