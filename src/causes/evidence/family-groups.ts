import type { PageHistory } from '../../history/page.js';
import { isStructural, type LabelCensus } from '../../model/census.js';

/** Families whose size is driven by one label. */
export interface FamilyGroup {
  /** Largest first. */
  families: string[];
  series: number;
  weight: number;
  label?: LabelCensus;
}

/** The heaviest group among the weighted families. Weights are sizes or rates of growth. */
export function heaviestGroup(
  page: PageHistory,
  weights: Iterable<[family: string, weight: number]>,
): FamilyGroup | undefined {
  const groups: FamilyGroup[] = [];
  for (const [family, weight] of weights) {
    const label = drivingLabel(page, family);
    let group = groups.find(
      (other) => label && other.label?.name === label.name && isAlike(other.label.values, label.values),
    );
    if (!group) groups.push((group = { families: [], series: 0, weight: 0, label }));
    group.families.push(family);
    group.series += page.counts.get(family) ?? 0;
    group.weight += weight;
  }
  return groups.sort((a, b) => b.weight - a.weight)[0];
}

/** The label that gained the most values; failing that, the one that has the most. One value drives nothing. */
function drivingLabel(page: PageHistory, family: string): LabelCensus | undefined {
  const first = page.grown.get(family)?.firstLabels;
  const gain = ({ name, values }: LabelCensus): number =>
    first ? values - (first.find((label) => label.name === name)?.values ?? 0) : 0;
  return page.labels
    .get(family)
    ?.filter((label) => !isStructural(label) && label.values > 1)
    .sort((a, b) => gain(b) - gain(a) || b.values - a.values)[0];
}

// Unrelated families may both have a label called `name`, but hardly with as many values.
function isAlike(a: number, b: number): boolean {
  return Math.max(a, b) <= 3 * Math.min(a, b);
}

/** One family's name, or the prefix that several share, as in `reflector_*`. */
export function groupName(families: string[]): string {
  const [first = '', ...others] = families.toSorted();
  if (others.length === 0) return first;
  const words = first.split('_');
  const shared = words.findIndex((word, index) => others.some((other) => other.split('_')[index] !== word));
  if (shared === 0) return `${first} and others`;
  return shared < 0 ? `${first}*` : `${words.slice(0, shared).join('_')}_*`;
}
