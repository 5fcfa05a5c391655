// Two saved pages of one process have no times, so no trend. Only growth far beyond their load counts.
import { type Series, valuesAt } from '../history/series.js';
import { sum } from './statistics.js';

export interface Change {
  before: number;
  after: number;
}

function changeOf(series: Series | undefined): Change | undefined {
  return series?.samples === 2
    ? { before: valuesAt(series, [series.since])[0] ?? NaN, after: series.value }
    : undefined;
}

/** The change, if what `explainers` leave of it is at least `minGrowth`, and `minShare` of the earlier figure. */
export function growthBetween(
  series: Series | undefined,
  explainers: { series?: Series; each: number }[],
  { minGrowth, minShare }: Record<'minGrowth' | 'minShare', number>,
): Change | undefined {
  const change = changeOf(series);
  if (!change) return undefined;
  const explained = explainers.map(({ series: count, each }) => {
    const { before = 0, after = 0 } = changeOf(count) ?? {};
    return each * Math.max(0, after - before);
  });
  const left = change.after - change.before - sum(explained);
  return left >= Math.max(minGrowth, minShare * change.before) ? change : undefined;
}
