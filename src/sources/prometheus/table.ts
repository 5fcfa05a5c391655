import { RequestFailure } from '../../http/failure.js';
import { getOrMake } from '../../model/collections.js';
import type { Labels, Result } from './answer.js';
import type { Prometheus } from './api.js';
import type { Stretch } from './steps.js';

/** A row takes room for every step, so an answer of many short series holds far more than its size. */
const MAX_POINTS = 8_000_000;

export interface Row {
  labels: Labels;
  /** One for each step; NaN where the series has none. */
  values: Float64Array;
}

/** The answers to some queries over a stretch, with their rows grouped by what they describe. */
export class Table {
  readonly groups = new Map<string, Row[]>();
  points = 0;

  add(key: string, { labels, points }: Result, { start, step, steps }: Stretch): void {
    this.points += steps;
    if (this.points > MAX_POINTS) throw new RequestFailure('too-large', 'Prometheus gave too many series.');
    const values = new Float64Array(steps).fill(NaN);
    for (const [time, value] of points) values[Math.round((time - start) / step)] = value;
    getOrMake(this.groups, key, () => []).push({ labels, values });
  }

  rowsAt(key: string, index: number): Row[] {
    return this.groups.get(key)?.filter(({ values }) => Number.isFinite(values[index])) ?? [];
  }

  at(key: string, index: number): number | undefined {
    return this.rowsAt(key, index)[0]?.values[index];
  }
}

export type Queries<Name extends string> = Record<Name, string | string[]>;
export type Tables<Name extends string> = Record<Name, Table>;

/** Asks the queries in turn, and gives a table for each name. */
export type Load = <Name extends string>(
  queries: Queries<Name>,
  keyOf: (labels: Labels) => string,
) => Promise<Tables<Name>>;

export function loaderOf(prometheus: Prometheus, stretch: Stretch): Load {
  return async <Name extends string>(queries: Queries<Name>, keyOf: (labels: Labels) => string) => {
    const tables = {} as Tables<Name>;
    for (const name of Object.keys(queries) as Name[]) {
      tables[name] = new Table();
      for (const query of [queries[name]].flat<(string | string[])[]>())
        for (const result of await prometheus.range(query, stretch))
          tables[name].add(keyOf(result.labels), result, stretch);
    }
    return tables;
  };
}

export function nodeOf({ node, instance }: Labels): string {
  return node ?? instance ?? '';
}

export function podOf({ namespace = '', pod = '' }: Labels): string {
  return `${namespace}/${pod}`;
}
