// Upgrades a checkpoint of release 0.2 to format 3. Names here are the stored ones, so they are written as text.
import type { Fields, State } from './state.js';

/** Changes the state in place. Marks that 0.2 left in the history, such as `retired`, are no longer read. */
export function fromFormat2({ cluster, statuses }: State): void {
  for (const { pages } of cluster.targets.values())
    for (const page of pages.values()) rename(page, 'risen', 'grown');
  for (const { byCause } of statuses.values() as Iterable<{ byCause: Map<string, { open?: Fields }> }>) {
    for (const { open } of byCause.values()) {
      rename(open, 'atFullPace', 'atPeak');
      rename(open?.followUp as Fields | undefined, 'borrowed', 'inferredFromReplicas');
    }
  }
}

function rename(object: object | undefined, from: string, to: string): void {
  if (!object || !(from in object)) return;
  (object as Fields)[to] = (object as Fields)[from];
  Reflect.deleteProperty(object, from);
}
