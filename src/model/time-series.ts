/** Memory over time, as a dashboard or a query exports it. */
export interface TimeSeries {
  /** Its column's header, or its labels as text. */
  name: string;
  /** Has `namespace`, `pod` and `container` where its labels or its legend name them. */
  labels: Record<string, string>;
  /** Seconds since the epoch, ascending. Several series may share one array. */
  times: Float64Array;
  /** Bytes at each of `times`, and NaN for a gap. */
  values: Float64Array;
  limitBytes?: number;
}
