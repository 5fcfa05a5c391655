import type { Census, FamilyCensus, LabelCensus } from '../model/census.js';

type Grown<Counted> = Counted & { growth: number };

export type FamilyGrowth = Grown<Omit<FamilyCensus, 'labels'>> & { labels: Grown<LabelCensus>[] };

/** The later census, with what each count gained. Only families that changed are listed, most growth first. */
export interface CensusGrowth {
  series: number;
  /** Unknown if either page was read only in part. */
  growth?: number;
  truncated?: true;
  families: FamilyGrowth[];
}

const byGrowth = (a: { growth: number }, b: { growth: number }): number => b.growth - a.growth;

function familyGrowth(before: FamilyCensus | undefined, after: FamilyCensus): FamilyGrowth {
  const earlier = new Map(before?.labels.map(({ name, values }) => [name, values]));
  const labels = after.labels.map((label) => ({
    ...label,
    growth: label.values - (earlier.get(label.name) ?? 0),
  }));
  const { name, type, series } = after;
  return { name, type, series, growth: series - (before?.series ?? 0), labels: labels.sort(byGrowth) };
}

export function growthBetween(before: Census, after: Census): CensusGrowth {
  const earlier = new Map(before.families.map((family) => [family.name, family]));
  const remaining = new Set(after.families.map(({ name }) => name));
  const gone = before.families
    .filter(({ name }) => !remaining.has(name))
    .map((family) => ({ ...family, series: 0, labels: [] }));
  const families = [...after.families, ...gone].map((family) =>
    familyGrowth(earlier.get(family.name), family),
  );
  const truncated = before.truncated ?? after.truncated;
  return {
    series: after.series,
    growth: truncated ? undefined : after.series - before.series,
    truncated,
    // What a page cut short lacks is unknown, and must not read as a recovery.
    families: families.filter(({ growth }) => (after.truncated ? growth > 0 : growth !== 0)).sort(byGrowth),
  };
}
