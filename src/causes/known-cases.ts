// Programs whose memory often grows for a reason that their own page shows, and that is no fault in their code.
import type { TargetHistory } from '../history/target.js';
import type { Step } from '../model/guide.js';
import { isUncompacted } from '../model/kinds.js';
import type { PageSignal } from '../model/signals.js';
import type { Vitals } from '../model/census.js';
import { KiB } from '../model/units.js';
import { formatBytes, formatCount } from '../text/format.js';
import { rateSince } from '../trend/rate.js';
import type { Restarts } from '../trend/runs.js';
import { sh } from './advice/shell.js';
import { perHour } from './evidence/outlook.js';

interface KnownCase {
  /** What grows with the memory, and the most memory that one more of it may cost. */
  signal: PageSignal;
  maxBytesEach: number;
  applies?: (vitals: Vitals) => boolean;
  explain: (size: number, perHour: number) => string;
  /** In place of the cause's own advice. */
  steps: Step[];
}

/** By the culprit that the finding names. */
const KNOWN_CASES = {
  'uncompacted revisions': {
    signal: 'databaseBytes',
    maxBytesEach: 8,
    // A recording of 0.2 has no revisions.
    applies: (vitals) => vitals.revision === undefined || isUncompacted(vitals),
    explain: (size, rate) =>
      `Its database is ${formatBytes(size)} and grows by ${formatBytes(rate)} an hour, which explains it: etcd keeps every revision of every key until it is compacted.`,
    steps: [
      {
        text: 'Compact it to its present revision. Then `etcdctl defrag`, on one member at a time, shrinks the file. A restart frees nothing.',
        command: () => ({
          run: `etcdctl compact "$(etcdctl endpoint status -w json | jq '.[0].Status.header.revision')"`,
          on: 'host',
        }),
      },
      {
        text: "Have it compacted from now on, with `--auto-compaction-retention=1h`. For Kubernetes' own etcd, see that the API server's `--etcd-compaction-interval` is not 0.",
      },
    ],
  },
  'head series': {
    signal: 'headSeries',
    maxBytesEach: 32 * KiB,
    explain: (size, rate) =>
      `Its head block has ${formatCount(size)} series and gains ${formatCount(rate)} an hour, which explains it: Prometheus keeps in memory every series that it has seen in the last few hours.`,
    steps: [
      {
        text: 'See which metrics and labels have the most series. `topk(5, sum_over_time(scrape_series_added[1h]))` names the targets that add them.',
        command: () => sh`curl -fsS ${[{ variable: 'URL' }, '/api/v1/status/tsdb']}`,
      },
      {
        text: 'Remove the label that is ever new, or drop its metric with `metric_relabel_configs`, and set a `sample_limit`. A restart frees nothing, since the series are read back from the write-ahead log.',
      },
    ],
  },
} satisfies Record<string, KnownCase>;

type Name = keyof typeof KNOWN_CASES;
const NAMES = Object.keys(KNOWN_CASES) as Name[];

export interface KnownCaseFacts {
  knownCase?: { name: Name; size: number; perHour: number };
}

/** The case that explains memory which has grown by `bytesPerSecond` since `from`, if one does. */
export function findKnownCase(
  target: TargetHistory,
  bytesPerSecond: number,
  from: number,
  restarts: Restarts,
): KnownCaseFacts['knownCase'] {
  for (const name of NAMES) {
    const { signal, maxBytesEach, applies }: KnownCase = KNOWN_CASES[name];
    const series = target.signals[signal];
    const perSecond = rateSince(series, from, restarts)?.perSecond ?? 0;
    if (series && applies?.(target.vitals) !== false && perSecond * maxBytesEach >= bytesPerSecond)
      return { name, size: series.value, perHour: perHour(perSecond) };
  }
  return undefined;
}

export function explainKnownCase({ knownCase }: KnownCaseFacts): string | undefined {
  return knownCase && KNOWN_CASES[knownCase.name].explain(knownCase.size, knownCase.perHour);
}

export const KNOWN_CASE_STEPS = NAMES.flatMap((name) =>
  KNOWN_CASES[name].steps.map((step): Step<KnownCaseFacts> => ({
    ...step,
    only: 'finding',
    when: ({ knownCase }) => knownCase?.name === name,
  })),
);

export function unlessKnownCase<Facts extends KnownCaseFacts>(steps: Step<Facts>[]): Step<Facts>[] {
  return steps.map((step) => ({ ...step, unless: ({ knownCase }) => knownCase !== undefined }));
}
