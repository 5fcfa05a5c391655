import type { Vitals } from '../../model/census.js';
import type { Observation, PlainSample } from '../../model/snapshot.js';
import { PATHS, type TargetId } from '../../model/target.js';
import { MINUTE } from '../../model/units.js';
import { VitalsReader } from '../../formats/vitals.js';
import type { Prometheus } from './api.js';
import type { Instant, TargetTables } from './chunks.js';
import { Families } from './family-counts.js';
import { VITAL_NAME } from './queries.js';
import { equals, matchers, type Job } from './scope.js';
import type { Row } from './table.js';

/** Prometheus does not record why a scrape failed. One that took this long ran into its timeout. */
const TIMED_OUT_SECONDS = 4.5;
const GONE_SECONDS = 15 * MINUTE;
const COUNTS_PER_STEP = 2;

interface Target {
  key: string;
  id: TargetId;
  /** Its own series among the job's. */
  selector: string;
  seenAt: number;
  series: number;
  families: Families;
}

/** Turns the scrapes of one job into samples. */
export class Targets {
  /** The targets whose page size is nowhere on record. */
  readonly uncounted = new Set<TargetId>();
  found = false;
  private readonly known = new Map<string, Target>();
  private present: Target[] = [];

  constructor(
    readonly job: Job,
    private readonly isWanted: (id: TargetId) => boolean,
  ) {}

  /** Notes which targets there are at a step. */
  follow({ targets, index, time }: Instant): void {
    const tables = targets.get(this.job);
    this.present = [];
    if (!tables) return;
    const { up, vitals, series } = tables;
    for (const key of new Set([...up.groups.keys(), ...vitals.groups.keys()])) {
      const row = up.rowsAt(key, index)[0] ?? vitals.rowsAt(key, index)[0];
      const failed = up.at(key, index) === 0;
      // kube-prometheus-stack lists etcd and the scheduler even where they listen on loopback only.
      if (!row || (failed && this.job.optional && !this.known.has(key))) continue;
      const target = this.known.get(key) ?? this.newTarget(key);
      if (!this.isWanted(target.id)) continue;
      const own = ['instance', this.job.name === undefined ? 'node' : 'pod'];
      target.selector = matchers(
        this.job.matchers,
        ...own.map((label) => equals(label, row.labels[label] ?? '')),
      );
      target.seenAt = time;
      // A failed scrape counts 0 samples, which is not a smaller page.
      if (!failed) target.series = series.at(key, index) ?? target.series;
      this.known.set(key, target);
      this.present.push(target);
      this.found = true;
    }
  }

  async countFamilies(prometheus: Prometheus, { time, step }: Instant): Promise<void> {
    const due = this.present
      .filter(({ series, families }) => series > 0 && families.isDue(time, series, step))
      .sort((a, b) => a.families.countedAt - b.families.countedAt);
    for (const { families, selector, series } of due.slice(0, COUNTS_PER_STEP))
      await families.count(prometheus, selector, time, series);
  }

  samples(instant: Instant): PlainSample[] {
    const tables = instant.targets.get(this.job);
    return tables ? this.present.flatMap((target) => this.samplesOf(target, tables, instant)) : [];
  }

  /** Ask only while something has samples: otherwise it is Prometheus that was away. */
  departures({ time, step }: Instant): Observation[] {
    // With no kubelet or controller-manager at all, it is their discovery that failed.
    if (this.present.length === 0 && this.job.name === undefined) return [];
    return [...this.known.values()].flatMap(({ key, id, seenAt }) => {
      if (time - seenAt <= Math.max(GONE_SECONDS, 2 * step)) return [];
      this.known.delete(key);
      this.uncounted.delete(id);
      return { kind: 'target-gone', time, ...id } as const;
    });
  }

  private newTarget(key: string): Target {
    const { name, component } = this.job;
    const id = name === undefined ? { node: key, component } : { node: '', component, target: key };
    return { key, id, selector: '', seenAt: 0, series: 0, families: new Families() };
  }

  private samplesOf(
    target: Target,
    tables: TargetTables,
    { containers, index, time }: Instant,
  ): PlainSample[] {
    const { key, id, series, families } = target;
    const sample = { kind: 'sample', time, ...id, path: PATHS.metrics } as const;
    if (tables.up.at(key, index) !== 0) {
      if (series > 0) this.uncounted.delete(id);
      else this.uncounted.add(id);
      const vitals = vitalsOf(tables.vitals.rowsAt(key, index), index);
      return [{ ...sample, page: { series, families: families.latest, vitals } }];
    }
    if (tables.failing.at(key, index) === undefined) return [];
    if ((tables.seconds.at(key, index) ?? 0) < TIMED_OUT_SECONDS) {
      const detail = "Prometheus's scrapes of it failed. Its Targets page says why.";
      return [{ ...sample, failure: 'connection', detail }];
    }
    const timeout = {
      ...sample,
      failure: 'timeout',
      detail: "Prometheus's scrapes of it timed out.",
    } as const;
    if (id.component !== 'kubelet') return [timeout];
    // cAdvisor's page needs no runtime, so it tells a hang from a dead node as the probes' page would.
    const alive = containers.up.at(key, index) === 1;
    return [timeout, { ...(alive ? sample : timeout), path: PATHS.probes }];
  }
}

function vitalsOf(rows: Row[], index: number): Vitals {
  const reader = new VitalsReader();
  for (const { labels, values } of rows)
    reader.read(labels[VITAL_NAME] ?? '', values[index] ?? NaN, (name) => labels[name]);
  return reader.vitals();
}
