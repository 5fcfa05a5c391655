import { getOrMake } from '../model/collections.js';
import type { Pod } from '../model/pod.js';
import { HOUR } from '../model/units.js';
import { record, type Series } from './series.js';

const MAX_OWNERS = 500;
const TALLY_SECONDS = HOUR;

/** The deleted pods of one workload; for a DaemonSet, on one node. */
export interface OwnerChurn {
  namespace: string;
  kind: string;
  name: string;
  node?: string;
  deleted: number;
  withTolerations: number;
  /** Pods from a source that does not tell their tolerations. */
  unknownTolerations?: number;
}

interface Tally {
  since: number;
  owners: Map<string, OwnerChurn>;
}

export interface Churn {
  deleted: number;
  /** `deleted` and the number of live pods over time. */
  deletedSeries?: Series;
  liveSeries?: Series;
  /** The running hour and the one before it. */
  tallies: Tally[];
}

export function recordDeletion(churn: Churn, time: number, pod: Pod): void {
  churn.deleted++;
  let tally = churn.tallies.at(-1);
  if (!tally || time - tally.since >= TALLY_SECONDS) {
    tally = { since: time, owners: new Map() };
    churn.tallies = [...churn.tallies.filter(({ since }) => time - since < 2 * TALLY_SECONDS), tally].slice(
      -2,
    );
  }
  const { namespace, workload } = pod;
  const node = workload.kind === 'DaemonSet' ? pod.node : undefined;
  const owner = entryFor(tally.owners, { namespace, ...workload, node, deleted: 0, withTolerations: 0 });
  owner.deleted++;
  if (pod.ownTolerations) owner.withTolerations++;
  if (pod.ownTolerations === undefined) owner.unknownTolerations = (owner.unknownTolerations ?? 0) + 1;
  if (tally.owners.size > MAX_OWNERS) {
    // Pods with no lasting owner would crowd out the few owners that matter.
    tally.owners = new Map(
      [...tally.owners].sort(([, a], [, b]) => b.deleted - a.deleted).slice(0, MAX_OWNERS / 2),
    );
  }
}

export function sampleChurn(
  churn: Churn,
  time: number,
  livePods: number | undefined,
  watchingPods: boolean,
): void {
  if (livePods !== undefined) churn.liveSeries = record(churn.liveSeries, time, livePods);
  if (watchingPods) churn.deletedSeries = record(churn.deletedSeries, time, churn.deleted);
}

/** The owners of the pods deleted since `since` (one to two hours ago), busiest first. */
export function busiestOwners({ tallies }: Churn): { since: number | undefined; owners: OwnerChurn[] } {
  const owners = new Map<string, OwnerChurn>();
  for (const counted of tallies.flatMap((tally) => [...tally.owners.values()])) {
    const owner = entryFor(owners, { ...counted, deleted: 0, withTolerations: 0, unknownTolerations: 0 });
    owner.unknownTolerations = (owner.unknownTolerations ?? 0) + (counted.unknownTolerations ?? 0);
    owner.deleted += counted.deleted;
    owner.withTolerations += counted.withTolerations;
  }
  return { since: tallies[0]?.since, owners: [...owners.values()].sort((a, b) => b.deleted - a.deleted) };
}

function entryFor(owners: Map<string, OwnerChurn>, blank: OwnerChurn): OwnerChurn {
  const key = `${blank.namespace}/${blank.kind}/${blank.name}/${blank.node ?? ''}`;
  return getOrMake(owners, key, () => blank);
}
