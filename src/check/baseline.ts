// `--baseline`: each subject's growth, beside what it was in an earlier run.
import type { Outcome } from '../model/outcome.js';
import type { Compared, Comparison, Judged, Subject } from '../model/report.js';
import { subjectName } from '../report/subject.js';
import { changeBetween } from '../trend/compare.js';

/** Ever less exact: a rollout renames pods and moves them, and a test's port may change. */
const NAMINGS: ((subject: Subject, subjects: number) => unknown[] | undefined)[] = [
  ({ cluster, series, target, component, node, namespace, pod, container }) => [
    cluster,
    series,
    target,
    component,
    node,
    namespace,
    pod,
    container,
  ],
  ({ cluster, namespace, pod, container }) =>
    pod === undefined ? undefined : [cluster, namespace, pod, container],
  ({ cluster, namespace, workload, container }) =>
    workload === undefined ? undefined : [cluster, namespace, workload, container],
  (_, subjects) => (subjects === 1 ? [] : undefined),
];

const rateOf = ({ rate }: Judged): number => rate?.bytesPerSecond ?? -Infinity;

/** Gives a function that finds a subject's counterpart. Of a workload's pods, the one that grew fastest stands for all. */
function counterparts(earlier: Judged[], subjects: number): (subject: Subject) => Judged | undefined {
  const slowestFirst = earlier.toSorted((a, b) => rateOf(a) - rateOf(b));
  const indexes = NAMINGS.map(
    (name) =>
      new Map(
        slowestFirst.map((judged) => [JSON.stringify(name(judged.subject, earlier.length) ?? null), judged]),
      ),
  );
  return (subject) =>
    NAMINGS.map((name, at) => {
      const parts = name(subject, subjects);
      return parts && indexes[at]?.get(JSON.stringify(parts));
    }).find(Boolean);
}

/** By what the counter gained, since a restart sets it back. */
function requestsPerSecond({ history }: Outcome, { subject, from }: Judged): number | undefined {
  if (subject.component === undefined) return undefined;
  const points = history.chart(subject, 'requests').points.filter(([time]) => time >= from);
  const gained = points.reduce(
    (sum, [, count], at) => sum + Math.max(0, count - (points[at - 1]?.[1] ?? count)),
    0,
  );
  return gained > 0 ? gained / ((points.at(-1)?.[0] ?? 0) - (points[0]?.[0] ?? 0)) : undefined;
}

type Side = Compared & Judged & Required<Pick<Judged, 'rate'>>;

function sideOf(outcome: Outcome, judged: Judged | undefined): Side | undefined {
  const rate = judged?.rate;
  return rate && { ...judged, ...rate, rate, requestsPerSecond: requestsPerSecond(outcome, judged) };
}

/** The worst change first. */
export function compareRuns(earlier: Outcome, later: Outcome): Comparison[] {
  const judged = later.report.judged ?? [];
  const counterpartOf = counterparts(earlier.report.judged ?? [], judged.length);
  const [foundBefore, foundAfter] = [earlier, later].map(
    ({ report }) => new Set(report.findings.map(({ subject }) => subjectName(subject))),
  );
  const order = ['worse', 'better', 'same', 'unknown'];
  return judged
    .map((each): Comparison => {
      const [before, after] = [sideOf(earlier, counterpartOf(each.subject)), sideOf(later, each)];
      const load = (after?.requestsPerSecond ?? NaN) / (before?.requestsPerSecond ?? NaN) || 1;
      const byRate = before && after ? changeBetween(before, after, load) : 'unknown';
      // A leak of goroutines or descriptors may come or go, and hardly move the memory.
      const differ =
        before &&
        foundBefore?.has(subjectName(before.subject)) !== foundAfter?.has(subjectName(each.subject));
      const change = byRate === 'same' && differ ? 'unknown' : byRate;
      return { subject: each.subject, change, before, after };
    })
    .sort((a, b) => order.indexOf(a.change) - order.indexOf(b.change));
}
