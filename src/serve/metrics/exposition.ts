import { type Metric, Registry } from 'prom-client';
import type { MetricDefinition } from '../../model/metrics.js';
import { printable } from '../../text/escape.js';
import { Blocks } from '../blocks.js';
import { runInSlices, type Steps } from '../slices.js';

/** prom-client formats this many in a millisecond or two. */
const SLICE_SERIES = 500;
const PLAIN = /^[ -~]*$/;

export type Labels = Record<string, string>;

interface Sample {
  metricName: string;
  /** prom-client formats such an object once, however many samples have it. That halves the time of a scrape. */
  sharedLabels: Labels;
  labels: Labels;
  value: number;
}

/** Leaves out labels with no value. The format has an escape for a newline, but none for other controls. */
export function labels(values: Partial<Labels>): Labels {
  const given: Labels = {};
  for (const name in values) {
    const value = values[name];
    if (value) given[name] = PLAIN.test(value) ? value : value.replace(/[^\n]+/g, printable);
  }
  // Once V8 has listed the keys of one object of a shape, prom-client's `Object.entries` is six times faster on all.
  Object.keys(given);
  return given;
}

export const NO_LABELS = labels({});

/** Not a spread: with more fields after it, V8 makes a new hidden class for each series, in the old generation. */
export function adding(given: Labels, more: Partial<Labels>): Labels {
  return labels(Object.assign({}, given, more));
}

/** Not through a Gauge: it merges series whose label values join alike, and cannot name a histogram's parts. */
function format({ name, help, type }: MetricDefinition, values: Sample[]): Promise<string> {
  const registry = new Registry();
  registry.registerMetric({ name, get: () => ({ name, help, type, values }) } as unknown as Metric);
  return registry.getSingleMetricAsString(name);
}

/** Gives prom-client a slice of the samples at a time, since it formats all that it is given in one go. */
export class Exposition {
  series = 0;
  #formatted = 0;
  readonly #families = new Map<MetricDefinition, { pending: Sample[]; text: Blocks }>();

  /** Families may come in any order. A missing value gives no series. `own` are labels of this sample alone. */
  add(
    metric: MetricDefinition,
    shared: Labels,
    value: number | undefined,
    own = NO_LABELS,
    suffix = '',
  ): void {
    if (value === undefined || !Number.isFinite(value)) return;
    let family = this.#families.get(metric);
    if (!family) this.#families.set(metric, (family = { pending: [], text: new Blocks() }));
    this.series++;
    family.pending.push({ metricName: metric.name + suffix, sharedLabels: shared, labels: own, value });
  }

  /** Runs work that calls `add`. */
  write(steps: Steps): Promise<void> {
    return runInSlices(steps, () =>
      this.series - this.#formatted < SLICE_SERIES ? undefined : this.#flush(),
    );
  }

  async blocks(): Promise<Buffer[]> {
    await this.#flush();
    const families = [...this.#families].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
    return families.flatMap(([, { text }]) => text.all());
  }

  async #flush(): Promise<void> {
    this.#formatted = this.series;
    for (const [metric, { pending, text }] of this.#families) {
      if (pending.length === 0) continue;
      const slice = await format(metric, pending.splice(0));
      // HELP and TYPE may stand only once.
      text.append(`${text.isEmpty ? slice : slice.replace(/^# HELP .*\n# TYPE .*\n/, '')}\n`);
    }
  }
}
