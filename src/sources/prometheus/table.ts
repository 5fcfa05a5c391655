import { RequestFailure } from '../../http/failure.js';
import type { Labels } from './answer.js';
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

  static async load(
    prometheus: Prometheus,
    queries: string | string[],
    stretch: Stretch,
    keyOf: (labels: Labels) => string,
  ): Promise<Table> {
    const { start, step, steps } = stretch;
    const table = new Table();
    for (const query of [queries].flat()) {
      for (const { labels, points } of await prometheus.range(query, stretch)) {
        table.points += steps;
        if (table.points > MAX_POINTS)
          throw new RequestFailure('too-large', 'Prometheus gave too many series.');
        const values = new Float64Array(steps).fill(NaN);
        for (const [time, value] of points) values[Math.round((time - start) / step)] = value;
        const key = keyOf(labels);
        const rows = table.groups.get(key) ?? [];
        rows.push({ labels, values });
        table.groups.set(key, rows);
      }
    }
    return table;
  }

  rowsAt(key: string, index: number): Row[] {
    return this.groups.get(key)?.filter(({ values }) => Number.isFinite(values[index])) ?? [];
  }

  at(key: string, index: number): number | undefined {
    return this.rowsAt(key, index)[0]?.values[index];
  }
}

export type Tables<Name extends string> = Record<Name, Table>;

export async function loadTables<Name extends string>(
  prometheus: Prometheus,
  queries: Record<Name, string | string[]>,
  stretch: Stretch,
  keyOf: (labels: Labels) => string,
): Promise<Tables<Name>> {
  const tables: Partial<Tables<Name>> = {};
  for (const name of Object.keys(queries) as Name[]) {
    tables[name] = await Table.load(prometheus, queries[name], stretch, keyOf);
  }
  return tables as Tables<Name>;
}

export function nodeOf({ node, instance }: Labels): string {
  return node ?? instance ?? '';
}

export function podOf({ namespace = '', pod = '' }: Labels): string {
  return `${namespace}/${pod}`;
}
