// The shortest path from the root to each object, with as few detours as there can be.
import { type Numbers, type Sizes, sizes } from './arrays.js';
import { type ObjectGraph, ROOT } from './graph.js';

export interface Paths {
  /** The first `count` are the objects that can be reached, each after the one that its path comes from. */
  order: Numbers;
  count: number;
  /** By object: one more than the index of the reference that its path ends with. */
  arrival: Numbers;
  /** By object: its own bytes, and those of all whose path leads through it. */
  reached: Sizes;
}

export function findPaths(graph: ObjectGraph, totalBytes: number): Paths {
  const { firstReference, targets, stepOf, sizeOf } = graph;
  const isDetour = Uint8Array.from(graph.steps, (step) => Number(step.isDetour === true));
  const [order, arrival] = [new Uint32Array(sizeOf.length), new Uint32Array(sizeOf.length)];
  let count = 1;
  function follow(object: number, takesDetours: boolean): void {
    const end = firstReference[object + 1] ?? 0;
    for (let reference = firstReference[object] ?? 0; reference < end; reference++) {
      if ((isDetour[stepOf[reference] ?? 0] === 1) !== takesDetours) continue;
      const target = targets[reference] ?? 0;
      if (arrival[target] !== 0 || target === ROOT) continue;
      arrival[target] = reference + 1;
      order[count++] = target;
    }
  }
  // Each round reaches all that it can without a detour, and then takes one.
  for (let start = 0, at = 0; start < count;) {
    for (; at < count; at++) follow(order[at] ?? 0, false);
    for (; start < at; start++) follow(order[start] ?? 0, true);
  }

  const reached = sizes(sizeOf.length, totalBytes);
  for (let at = count - 1; at >= 0; at--) {
    const object = order[at] ?? 0;
    const end = firstReference[object + 1] ?? 0;
    let bytes = sizeOf[object] ?? 0;
    for (let reference = firstReference[object] ?? 0; reference < end; reference++) {
      const target = targets[reference] ?? 0;
      if (arrival[target] === reference + 1) bytes += reached[target] ?? 0;
    }
    reached[object] = bytes;
  }
  return { order, count, arrival, reached };
}
