// An object dominates another if every path from the root to the other leads through it.
// This is Lengauer and Tarjan's algorithm, without recursion, since a linked list may be millions deep.
import { type Numbers, release, type Sizes, sizes } from './arrays.js';
import { type References, ROOT } from './graph.js';

/** The objects that can be reached, numbered depth first from 1, which is the root. */
interface Dominators {
  count: number;
  objectAt: Numbers;
  /** By number: the number of its nearest dominator. */
  dominator: Numbers;
}

function numberDepthFirst({ firstReference, targets }: References): {
  count: number;
  objectAt: Numbers;
  numberOf: Numbers;
  parent: Numbers;
} {
  const room = firstReference.length;
  const [objectAt, numberOf, parent] = [new Uint32Array(room), new Uint32Array(room), new Uint32Array(room)];
  const resume = new Uint32Array(room);
  let depth = 0;
  let count = (numberOf[ROOT] = 1);
  let next = firstReference[ROOT] ?? 0;
  for (let at = 1; at !== 0;) {
    const end = firstReference[(objectAt[at] ?? 0) + 1] ?? 0;
    while (next < end && numberOf[targets[next] ?? 0] !== 0) next++;
    if (next < end) {
      const object = targets[next] ?? 0;
      resume[depth++] = next + 1;
      numberOf[object] = ++count;
      objectAt[count] = object;
      parent[count] = at;
      at = count;
      next = firstReference[object] ?? 0;
    } else {
      at = parent[at] ?? 0;
      if (at !== 0) next = resume[--depth] ?? 0;
    }
  }
  release(resume);
  return { count, objectAt, numberOf, parent };
}

/**
 * Lists for each number the higher ones that refer to it. Of the lower ones only the lowest matters, as a first
 * guess at its semidominator, so most references are never stored.
 */
function findReferrers(
  { firstReference, targets }: References,
  count: number,
  objectAt: Numbers,
  numberOf: Numbers,
): { semi: Numbers; firstReferrer: Numbers; referrers: Numbers } {
  const [semi, firstReferrer] = [new Uint32Array(count + 1), new Uint32Array(count + 1)];
  function scan(referrers?: Numbers): void {
    for (let from = 1; from <= count; from++) {
      const object = objectAt[from] ?? 0;
      const end = firstReference[object + 1] ?? 0;
      for (let reference = firstReference[object] ?? 0; reference < end; reference++) {
        const to = numberOf[targets[reference] ?? 0] ?? 0;
        if (from < to) semi[to] ||= from;
        else if (from > to && (semi[to] ?? 0) > 1) {
          const at = (firstReferrer[to] = (firstReferrer[to] ?? 0) + (referrers ? -1 : 1));
          if (referrers) referrers[at] = from;
        }
      }
    }
  }
  scan();
  let total = 0;
  for (let at = 1; at <= count; at++) firstReferrer[at] = total += firstReferrer[at] ?? 0;
  const referrers = new Uint32Array(total);
  scan(referrers);
  return { semi, firstReferrer, referrers };
}

function findDominators(graph: References): Dominators {
  const { count, objectAt, numberOf, parent: ancestor } = numberDepthFirst(graph);
  const { semi, firstReferrer, referrers } = findReferrers(graph, count, objectAt, numberOf);
  // Numbers are done from the highest down, and two arrays serve twice to keep the graph smaller than its file.
  // Before its turn, a number has here the first of those whose semidominator it is, and then its best ancestor.
  const [firstWaiting, best] = [numberOf.fill(0), numberOf];
  // After its turn, it has here the next that waits with it, and at last its dominator.
  const [nextWaiting, dominator] = [firstReferrer, firstReferrer];
  const path = new Uint32Array(count);

  /** Of `from` and its ancestors above `current`, the one with the lowest semidominator. Shortens the way there. */
  function bestAncestor(from: number, current: number): number {
    let top = from;
    let depth = 0;
    for (; (ancestor[top] ?? 0) > current; top = ancestor[top] ?? 0) path[depth++] = top;
    while (depth > 0) {
      const below = path[--depth] ?? 0;
      const better = best[top] ?? 0;
      if ((semi[better] ?? 0) < (semi[best[below] ?? 0] ?? 0)) best[below] = better;
      ancestor[below] = ancestor[top] ?? 0;
      top = below;
    }
    return best[from] ?? 0;
  }

  let end = referrers.length;
  for (let current = count; current >= 1; current--) {
    for (let waiting = firstWaiting[current] ?? 0; waiting !== 0;) {
      const next = nextWaiting[waiting] ?? 0;
      const found = bestAncestor(waiting, current);
      dominator[waiting] = (semi[found] ?? 0) < current ? found : current;
      waiting = next;
    }
    let lowest = semi[current] ?? 0;
    for (const start = firstReferrer[current] ?? 0; end > start;)
      lowest = Math.min(lowest, semi[bestAncestor(referrers[--end] ?? 0, current)] ?? 0);
    semi[current] = lowest;
    best[current] = current;
    nextWaiting[current] = firstWaiting[lowest] ?? 0;
    firstWaiting[lowest] = current;
  }
  for (let at = 2; at <= count; at++)
    if (dominator[at] !== semi[at]) dominator[at] = dominator[dominator[at] ?? 0] ?? 0;
  release(referrers, numberOf, ancestor, semi, path);
  return { count, objectAt, dominator };
}

/** By object: the bytes that would be freed with it. One that cannot be reached has none. */
export function retainedSizes(graph: References & { sizeOf: Numbers }, totalBytes: number): Sizes {
  const { count, objectAt, dominator } = findDominators(graph);
  const retained = sizes(graph.sizeOf.length, totalBytes);
  for (let at = count; at >= 1; at--) {
    const object = objectAt[at] ?? 0;
    const bytes = (retained[object] = (retained[object] ?? 0) + (graph.sizeOf[object] ?? 0));
    const above = objectAt[dominator[at] ?? 0] ?? 0;
    if (at > 1) retained[above] = (retained[above] ?? 0) + bytes;
  }
  release(objectAt, dominator);
  return retained;
}
