import { GiB, KiB, MiB } from '../model/units.js';

/** What the parsers accept, each far above real use. docs/limits.md shows this table. */
export const LIMITS = {
  /** Of a metrics page, after decompression. The incident's page was 20 MB. */
  pageBytes: 1 * GiB,
  lineBytes: 256 * KiB,
  /** Of a metric or label name. */
  nameBytes: 1 * KiB,
  families: 20_000,
  labelsPerSeries: 256,
  /** Pairs of a family and a label name, over the page. */
  labels: 100_000,
  /** Values of one label that are counted exactly; further ones are estimated. */
  exactValues: 16_384,
  /** Values counted exactly, over the page. */
  labelValues: 2_000_000,
  summaryBytes: 16 * MiB,
  /** Of one JSON object: a pod, a summary, or a line of a recording with its body. */
  objectBytes: 256 * MiB,
  /** Different stacks in a goroutine dump. */
  stacks: 20_000,
} as const;
