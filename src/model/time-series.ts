/** Memory over time, as a dashboard or a query exports it. */
export interface TimeSeries {
  /** Its column's header, or its labels as text. */
  name: string;
  /** Has `cluster`, `node`, `namespace`, `pod` and `container` where its labels or its legend name them. */
  labels: Record<string, string>;
  /** Seconds since the epoch, ascending. Several series may share one array. */
  times: Float64Array;
  /** Bytes at each of `times`, and NaN for a gap. */
  values: Float64Array;
  /** Missing when the file does not say. One container's RSS and working set are two series with the same labels. */
  measures?: 'rss' | 'working-set' | 'available';
  limitBytes?: number;
}
