import type { FamilyCensus, LabelCensus } from '../../model/census.js';
import { DAY, MINUTE } from '../../model/units.js';
import { isRejected, isTooHeavy } from './advice.js';
import type { Result } from './answer.js';
import type { Prometheus } from './api.js';
import { matchers, oneOf } from './scope.js';
import { LOOK_BACK_DELTA } from './steps.js';

// Counting by name touches every series of a target, so it is done only when the page's size calls for it.
const MIN_CHANGE = 100;
const LARGE_PAGE = 20_000;
const FAMILIES_LABELLED = 12;
const LABELS_COUNTED = 6;
/** A label with one value costs a query too, and takes none of those places. */
const LABELS_TRIED = 20;

/** Added by Prometheus, or part of a histogram: never the reason for a leak. */
const NOT_A_CULPRIT =
  /^(__name__|job|instance|node|metrics_path|endpoint|service|prometheus\w*|le|quantile)$/;
const SUFFIX = /_(bucket|sum|count)$/;

const valueOf = ({ points }: Result): number => points[0]?.[1] ?? 0;
const nameOf = ({ labels }: Result): string => labels.__name__ ?? '';

/** The families of one target's page, counted now and then. */
export class Families {
  latest: FamilyCensus[] = [];
  private counted = { time: -Infinity, series: NaN };
  private labelledAt = 0;

  /** Whether a page of this size is worth a count. */
  isDue(time: number, series: number, step: number): boolean {
    if (Number.isNaN(this.counted.series)) this.counted.series = series >= LARGE_PAGE ? 0 : series;
    const rest = step > LOOK_BACK_DELTA ? DAY / 2 : (series >= LARGE_PAGE ? 30 : 10) * MINUTE;
    return Math.abs(series - this.counted.series) >= MIN_CHANGE && time - this.counted.time >= rest;
  }

  get countedAt(): number {
    return this.counted.time;
  }

  async count(prometheus: Prometheus, selector: string, time: number, series: number): Promise<void> {
    this.counted = { time, series };
    if (prometheus.needsNames) return;
    try {
      const names = await prometheus.instant(
        `count by (__name__) ({${matchers('__name__=~".+"', selector)}})`,
        time,
      );
      const before = new Map(this.latest.map((family) => [family.name, family]));
      const families = foldNames(names);
      this.latest = families.map(({ name, series }) => ({
        name,
        type: 'untyped',
        series,
        labels: before.get(name)?.labels ?? [],
      }));
      const grown = families.filter(({ name, series }) => series > (before.get(name)?.series ?? MIN_CHANGE));
      if (grown.length === 0 || Math.abs(series - this.labelledAt) < 0.05 * series) return;
      this.labelledAt = series;
      const members = grown.slice(0, FAMILIES_LABELLED);
      const labels = await countLabels(
        prometheus,
        selector,
        time,
        members.map(({ sample }) => sample),
      );
      for (const family of this.latest) {
        const sample = members.find(({ name }) => name === family.name)?.sample;
        if (sample !== undefined) family.labels = labels.get(sample) ?? [];
      }
    } catch (error) {
      // The page's total still shows the leak; only its culprit goes unnamed.
      if (isRejected(error)) prometheus.needsNames = true;
      else if (!isTooHeavy(error)) throw error;
      this.counted.time = time + 6 * 60 * MINUTE;
    }
  }
}

/** Prometheus does not store `# TYPE`, so a family is told by its `_sum` and `_count`. `sample` is one of its names. */
function foldNames(results: Result[]): { name: string; series: number; sample: string }[] {
  const names = new Set(results.map(nameOf));
  const families = new Map<string, { name: string; series: number; sample: string }>();
  for (const result of results) {
    const base = nameOf(result).replace(SUFFIX, '');
    const folds = names.has(`${base}_sum`) && names.has(`${base}_count`);
    const name = folds ? base : nameOf(result);
    const series = (families.get(name)?.series ?? 0) + valueOf(result);
    families.set(name, { name, series, sample: folds ? `${base}_count` : name });
  }
  return [...families.values()].sort((a, b) => b.series - a.series);
}

async function countLabels(
  prometheus: Prometheus,
  selector: string,
  time: number,
  names: string[],
): Promise<Map<string, LabelCensus[]>> {
  const series = matchers(oneOf('__name__', names), selector);
  const specimens = await prometheus.instant(`topk by (__name__) (1, {${series}})`, time);
  specimens.sort((a, b) => names.indexOf(nameOf(a)) - names.indexOf(nameOf(b)));
  const labelNames = [...new Set(specimens.flatMap(({ labels }) => Object.keys(labels)))].filter(
    (label) => !NOT_A_CULPRIT.test(label),
  );
  const found = new Map(names.map((name): [string, LabelCensus[]] => [name, []]));
  let counted = 0;
  for (const label of labelNames.slice(0, LABELS_TRIED)) {
    if (counted === LABELS_COUNTED) break;
    // OpenTelemetry's names have dots. Prometheus 3 keeps them, and takes them in quotes.
    const name = /^[a-zA-Z_]\w*$/.test(label) ? label : JSON.stringify(label);
    const values = `count by (__name__, ${name}) ({${series}, ${name}!=""})`;
    const counts = await prometheus
      .instant(`count by (__name__) (${values})`, time)
      .catch((error: unknown) => {
        if (name === label || !isRejected(error)) throw error;
        return [];
      });
    if (!counts.some((count) => valueOf(count) > 1)) continue;
    counted++;
    const examples = await prometheus.instant(`topk by (__name__) (3, ${values})`, time);
    for (const count of counts) {
      const own = examples.filter((example) => nameOf(example) === nameOf(count));
      found.get(nameOf(count))?.push({
        name: label,
        values: valueOf(count),
        examples: own.map(({ labels }) => labels[label] ?? '').sort(),
      });
    }
  }
  for (const labels of found.values()) labels.sort((a, b) => b.values - a.values);
  return found;
}
