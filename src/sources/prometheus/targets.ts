import type { Vitals } from '../../model/census.js';
import type { Observation, PlainSample } from '../../model/snapshot.js';
import { PATHS } from '../../model/target.js';
import type { Component } from './queries.js';
import { MINUTE } from '../../model/units.js';
import { VitalsReader } from '../../formats/vitals.js';
import type { Prometheus } from './api.js';
import type { Chunk } from './chunks.js';
import { Families } from './family-counts.js';
import { matchers } from './queries.js';
import type { Row } from './table.js';

/** Prometheus does not record why a scrape failed. One that took this long ran into its timeout. */
const TIMED_OUT_SECONDS = 4.5;
const GONE_SECONDS = 15 * MINUTE;
const COUNTS_PER_STEP = 2;

interface Target {
  seenAt: number;
  series: number;
  families: Families;
}

/** Turns the scrapes of one kind of process into the polls that kubeleak would have made. */
export class Targets {
  /** The targets whose page size is nowhere on record. */
  readonly uncounted = new Set<string>();
  private readonly known = new Map<string, Target>();

  constructor(
    private readonly prometheus: Prometheus,
    private readonly component: Component,
    private readonly selector: string,
    private readonly isWanted: (node: string) => boolean,
  ) {}

  async at(chunk: Chunk, index: number, time: number): Promise<Observation[]> {
    const { component, known } = this;
    const { up, vitals, series } = chunk.targets[component];
    const present = [...new Set([...up.groups.keys(), ...vitals.groups.keys()])].flatMap((node) => {
      const row = up.rowsAt(node, index)[0] ?? vitals.rowsAt(node, index)[0];
      if (!row || !this.isWanted(node)) return [];
      const target = known.get(node) ?? { seenAt: time, series: 0, families: new Families() };
      // A failed scrape counts 0 samples, which is not a smaller page.
      const counted = up.at(node, index) === 0 ? undefined : series.at(node, index);
      known.set(node, Object.assign(target, { seenAt: time, series: counted ?? target.series }));
      return [{ node, row, target }];
    });

    const due = present
      .filter(({ target }) => target.series > 0 && target.families.isDue(time, target.series))
      .sort((a, b) => a.target.families.countedAt - b.target.families.countedAt);
    for (const { row, target } of due.slice(0, COUNTS_PER_STEP)) {
      const own = ['node', 'instance'].map((label) => `${label}=${JSON.stringify(row.labels[label] ?? '')}`);
      await target.families.count(this.prometheus, matchers(this.selector, ...own), time, target.series);
    }

    const snapshots: Observation[] = present.flatMap(({ node, target }) =>
      this.polls(chunk, index, time, node, target),
    );
    // With no target at all, it is Prometheus that was away.
    for (const [node, { seenAt }] of present.length > 0 ? known : []) {
      if (time - seenAt <= Math.max(GONE_SECONDS, 2 * chunk.step)) continue;
      known.delete(node);
      snapshots.push({ kind: 'target-gone', time, node, component });
    }
    return snapshots;
  }

  private polls(chunk: Chunk, index: number, time: number, node: string, target: Target): PlainSample[] {
    const { component } = this;
    const { up, failing, seconds: durations, vitals } = chunk.targets[component];
    const seconds = durations.at(node, index) ?? 0;
    const poll = { kind: 'sample', time, node, component, path: PATHS.metrics } as const;
    if (up.at(node, index) !== 0) {
      if (target.series > 0) this.uncounted.delete(node);
      else this.uncounted.add(node);
      const page = {
        series: target.series,
        families: target.families.latest,
        vitals: vitalsOf(vitals.rowsAt(node, index), index),
      };
      return [{ ...poll, page }];
    }
    if (failing.at(node, index) === undefined) return [];
    if (seconds < TIMED_OUT_SECONDS) {
      return [
        {
          ...poll,
          failure: 'connection',
          detail: "Prometheus's scrapes of it failed. Its Targets page says why.",
        },
      ];
    }
    const timeout = { ...poll, failure: 'timeout', detail: "Prometheus's scrapes of it timed out." } as const;
    if (component !== 'kubelet') return [timeout];
    // cAdvisor's page needs no runtime, so it tells a hang from a dead node as the probes' page would.
    const alive = chunk.containers.up.at(node, index) === 1;
    return [timeout, { ...(alive ? poll : timeout), path: PATHS.probes }];
  }
}

function vitalsOf(rows: Row[], index: number): Vitals {
  const reader = new VitalsReader();
  for (const { labels, values } of rows)
    reader.read(labels.__name__ ?? '', values[index] ?? NaN, (name) => labels[name]);
  return reader.vitals();
}
