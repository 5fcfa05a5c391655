import type { Ignored, Report } from './report.js';

export interface StackGroup {
  goroutines: number;
  functions: string[];
  waitMinutes?: number;
}

/** What came of checking one input, or all of them. */
export interface Outcome {
  report: Report;
  /** What was looked at, each a phrase that follows "in". */
  sources: string[];
  /** Targets that never gave a full answer, each with the reason. */
  unread: { name: string; detail: string }[];
  goroutineDumps: { name: string; goroutines: number; stacks: StackGroup[] }[];
  /** Saved files show one moment, so when their findings began is not known. */
  timeless?: boolean;
}

export function merge(outcomes: Outcome[]): Outcome {
  const reports = outcomes.map(({ report }) => report);
  return {
    report: {
      time: Math.max(...reports.map(({ time }) => time)),
      findings: reports.flatMap(({ findings }) => findings),
      unknown: reports.flatMap(({ unknown }) => unknown),
      ignored: addUp(reports.flatMap(({ ignored = [] }) => ignored)),
      growing: reports
        .flatMap(({ growing = [] }) => growing)
        .sort((a, b) => b.bytesPerSecond - a.bytesPerSecond),
    },
    sources: outcomes.flatMap(({ sources }) => sources),
    unread: outcomes.flatMap(({ unread }) => unread),
    goroutineDumps: outcomes.flatMap(({ goroutineDumps }) => goroutineDumps),
    timeless: outcomes.every(({ timeless }) => timeless),
  };
}

/** Every input lists the same entries of the config. */
function addUp(lists: Ignored[]): Ignored[] {
  const sums = new Map<string, Ignored>();
  for (const { findings, ...entry } of lists) {
    const key = JSON.stringify(entry);
    sums.set(key, { ...entry, findings: findings + (sums.get(key)?.findings ?? 0) });
  }
  return [...sums.values()];
}
