import type { Census, FamilyCensus } from '../model/census.js';
import { mix } from './random.js';

/** A family with one label that varies. */
export interface SimulatedFamily {
  name: string;
  type: 'gauge' | 'counter' | 'summary' | 'histogram';
  label: string;
  values: number;
}

export const QUANTILES = ['0.5', '0.9', '0.99'];
export const BOUNDS = ['0.005', '0.01', '0.025', '0.05', '0.1', '0.25', '0.5', '1', '2.5', '10', '+Inf'];
const SERIES_PER_VALUE = {
  gauge: 1,
  counter: 1,
  summary: QUANTILES.length + 2,
  histogram: BOUNDS.length + 2,
};

const REFLECTOR_FAMILIES = {
  items_per_list: 'summary',
  items_per_watch: 'summary',
  list_duration_seconds: 'summary',
  watch_duration_seconds: 'summary',
  last_resource_version: 'gauge',
  lists_total: 'counter',
  short_watches_total: 'counter',
  watches_total: 'counter',
} as const;
const SERIES_PER_REFLECTOR = 24;

const LARGE_FAMILIES: SimulatedFamily[] = [
  { name: 'rest_client_request_duration_seconds', type: 'histogram', label: 'url', values: 22 },
  {
    name: 'kubelet_runtime_operations_duration_seconds',
    type: 'histogram',
    label: 'operation_type',
    values: 17,
  },
  { name: 'storage_operation_duration_seconds', type: 'histogram', label: 'operation_name', values: 11 },
  { name: 'kubelet_pod_worker_duration_seconds', type: 'histogram', label: 'operation_type', values: 3 },
  { name: 'kubelet_runtime_operations_total', type: 'counter', label: 'operation_type', values: 17 },
];

export function ordinaryFamilies(count: number): SimulatedFamily[] {
  return Array.from(
    { length: count },
    (_, index) =>
      LARGE_FAMILIES[index] ?? {
        name: `simulated_operations_${index}_total`,
        type: 'counter',
        label: 'result',
        values: 1 + (index % 6),
      },
  );
}

export function leakedFamilies(series: number, name: string | undefined): SimulatedFamily[] {
  if (name !== undefined) return [{ name, type: 'gauge', label: 'id', values: Math.floor(series) }];
  const values = Math.floor(series / SERIES_PER_REFLECTOR);
  return Object.entries(REFLECTOR_FAMILIES).map(([suffix, type]) => ({
    name: `reflector_${suffix}`,
    type,
    label: 'name',
    values,
  }));
}

export function labelValue({ label }: SimulatedFamily, index: number): string {
  return label === 'name' ? `object_batch_runner_token_${mix(index + 1)}` : `${label}-${index}`;
}

/** The census that counting these families' page would give. */
export function censusOf(simulated: SimulatedFamily[]): Census {
  const families = simulated
    .filter(({ values }) => values > 0)
    .map((family): FamilyCensus => {
      const { name, type, label, values } = family;
      const examples = values > 50 ? [0, 1, 2].map((index) => labelValue(family, index)) : [];
      return {
        name,
        type,
        series: values * SERIES_PER_VALUE[type],
        labels: [{ name: label, values, examples }],
      };
    })
    .sort((a, b) => b.series - a.series);
  return { series: families.reduce((sum, family) => sum + family.series, 0), families };
}
