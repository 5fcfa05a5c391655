import type { Census, FamilyCensus, LabelCensus } from '../model/census.js';
import { HOUR, MINUTE } from '../model/units.js';
import { record, type Series } from './series.js';

// Whatever a target sends, a page's history stays within these.
const MAX_FAMILIES = 2000;
const MAX_GROWN = 48;
const MAX_LABELLED = 64;
const LABELS_KEPT = 4;
const MIN_SERIES_FOR_LABELS = 100;

/** A family that has grown at least once. Most never do, and cost only their count. */
export interface GrownFamily {
  series: Series;
  lowest: number;
  /** Its labels when they were first counted, to tell which of them grows. */
  firstLabels?: LabelCensus[];
}

export interface PageHistory {
  total: Series;
  /** The latest page was read only in part. */
  truncated: boolean;
  /** Series by family, largest first. */
  counts: Map<string, number>;
  familyCount: number;
  /** Families that were not on the page before the latest. */
  newcomers: Set<string>;
  labels: Map<string, LabelCensus[]>;
  grown: Map<string, GrownFamily>;
  /** The families that have series of their own in kubeleak's metrics. */
  exported: string[];
}

export function recordPage(history: PageHistory | undefined, time: number, census: Census): PageHistory {
  // A page cut short is a lower bound: news when it is higher, and never a recovery.
  if (history && census.truncated && census.series <= history.total.value) return history;
  const total = record(history?.total, time, census.series);
  const page: PageHistory = history ?? {
    total,
    truncated: false,
    counts: new Map(),
    familyCount: 0,
    newcomers: new Set(),
    labels: new Map(),
    grown: new Map(),
    exported: [],
  };
  const families = census.families.slice(0, MAX_FAMILIES);
  page.truncated = census.truncated === true;
  page.familyCount = census.families.length;
  if (page.newcomers.size > 0) page.newcomers.clear();
  if (
    families.length !== page.counts.size ||
    families.some(({ name, series }) => page.counts.get(name) !== series)
  ) {
    takeCounts(page, time, families);
  }
  for (const [name, family] of page.grown) {
    const count = page.counts.get(name);
    if (count !== undefined) record(family.series, time, count);
    else if (time - family.series.time > HOUR) page.grown.delete(name);
  }
  return page;
}

function takeCounts(page: PageHistory, time: number, families: FamilyCensus[]): void {
  const before = page.counts;
  const labelsBefore = page.labels;
  page.counts = new Map();
  page.labels = new Map();
  for (const { name, series, labels } of families) {
    const previous = before.get(name);
    page.counts.set(name, series);
    if (previous === undefined && before.size > 0) page.newcomers.add(name);
    const grown =
      previous !== undefined && series > previous
        ? noteGrowth(page, name, time, previous)
        : page.grown.get(name);
    if (grown) grown.lowest = Math.min(grown.lowest, series);
    if (!grown && (series < MIN_SERIES_FOR_LABELS || page.labels.size >= MAX_LABELLED)) continue;
    // Labels are not counted on every page, and old counts say nothing of a family that has shrunk.
    const carried = series >= (previous ?? 0) ? labelsBefore.get(name) : undefined;
    const kept = labels.length > 0 ? labels.slice(0, LABELS_KEPT) : carried;
    if (!kept) continue;
    page.labels.set(name, kept);
    if (grown) grown.firstLabels ??= kept.map((label) => ({ ...label, examples: [] }));
  }
}

function noteGrowth(
  page: PageHistory,
  name: string,
  time: number,
  previous: number,
): GrownFamily | undefined {
  let family = page.grown.get(name);
  if (!family) {
    if (page.grown.size >= MAX_GROWN && !dropLeastGrown(page.grown, time)) return undefined;
    // At the time of the page before: a series takes its resolution from the gap between its first two samples.
    const series = record(undefined, page.total.previousTime, previous, 'small');
    family = { series, lowest: previous };
    page.grown.set(name, family);
  }
  return family;
}

function dropLeastGrown(grown: Map<string, GrownFamily>, time: number): boolean {
  const [least] = [...grown]
    .filter(([, family]) => time - family.series.since > 10 * MINUTE)
    .sort(([, a], [, b]) => gainOf(a) - gainOf(b));
  return least !== undefined && grown.delete(least[0]);
}

/** How far a family stands above its lowest count. */
export function gainOf(family: GrownFamily | undefined): number {
  return family ? family.series.value - family.lowest : 0;
}
