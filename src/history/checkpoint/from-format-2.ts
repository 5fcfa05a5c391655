// Upgrades a checkpoint of release 0.2 to format 3. Names here are the stored ones, so they are written as text.
import type { Fields, State } from './state.js';

/** One step for each stored field that has changed, run in this order. Each changes the state in place. */
const STEPS: ((state: State) => void)[] = [
  ({ cluster }) => {
    for (const { pages } of cluster.targets.values())
      for (const page of pages.values()) rename(page, 'risen', 'grown');
  },
  (state) => openEntries(state).forEach((open) => rename(open, 'atFullPace', 'atPeak')),
  (state) =>
    openEntries(state).forEach((open) => rename(open.followUp as Fields, 'borrowed', 'inferredFromReplicas')),
];

export function fromFormat2(state: State): void {
  for (const step of STEPS) step(state);
}

function rename(object: object | undefined, from: string, to: string): void {
  if (!object || !(from in object)) return;
  (object as Fields)[to] = (object as Fields)[from];
  Reflect.deleteProperty(object, from);
}

/** What is kept of each open finding: `finding`, `atPeak` and `followUp`. */
function openEntries({ statuses }: State): Fields[] {
  const all = [...statuses.values()] as { byCause: Map<string, { open?: Fields }> }[];
  return all.flatMap(({ byCause }) => [...byCause.values()].flatMap(({ open }) => (open ? [open] : [])));
}
