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
  /** A pod takes about 50 in the short summary, and 250 in the full one. */
  summaryValues: 400_000,
  /** Of the pods in one summary. A node runs 110 pods by default, and the densest about 1,000. */
  summaryPods: 2500,
  summaryContainers: 5000,
  containersPerPod: 250,
  /** Of any other JSON. A pod has a few hundred. */
  jsonValues: 10_000_000,
  /** Of one JSON object: a list of pods, or a line of a recording with its body. */
  objectBytes: 256 * MiB,
  /** Of YAML, or of what `kubectl describe` prints. YAML is parsed a hundred times slower than JSON. */
  yamlBytes: 32 * MiB,
  yamlLines: 2_000_000,
  yamlObjectBytes: 2 * MiB,
  /** Pods, nodes and events in one file. */
  listedObjects: 500_000,
  kernelKills: 100_000,
  timeSeries: 100_000,
  /** Over all the series of a file. Each takes 8 to 24 bytes. */
  timeSeriesPoints: 50_000_000,
  /** The cells of a table that are no plain numbers, each counted once. They are kept on the heap. */
  tableTexts: 5_000_000,
  tableHeaders: 1000,
  csvRowBytes: 16 * MiB,
  /** So many more bad lines than good ones settle that a file is of the wrong kind, without reading on. */
  hopelessLines: 1000,
  /** Of a goroutine dump, with the log around it. */
  logLines: 20_000_000,
  /** Of a log, before its first goroutine. */
  linesBeforeDump: 2_000_000,
  /** The text of all the different stacks in a goroutine dump. */
  stackBytes: 16 * MiB,
} as const;
