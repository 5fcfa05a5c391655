import { METRICS } from '../../model/metrics.js';
import { labelName } from '../../model/owner.js';
import type { Finding, Unknown } from '../../model/report.js';
import { shortName } from '../../profiles/names.js';
import type { ServerContext } from '../context.js';
import type { Steps } from '../slices.js';
import { writeContainers } from './containers.js';
import { adding, type Exposition, type Labels, labels } from './exposition.js';

const MAX_FUNCTION_LENGTH = 100;

/** The most urgent first. */
type Findings = [series: Labels, finding: Finding][];

export function* writeVerdicts(out: Exposition, context: ServerContext): Steps {
  const { view, settings, clock } = context;
  const report = view.report();
  yield;
  const open = yield* openFindings(report.findings);
  const processes = open.filter(([, { subject }]) => subject.container === undefined);
  const containers = workloadsFirst(open.filter(([, { subject }]) => subject.container !== undefined));
  const cap = settings().metrics.maxContainerFindings;

  for (const [series, finding] of [...processes, ...containers.slice(0, cap)]) {
    writeFinding(out, series, finding, clock.skew());
    yield;
  }
  yield* writeContainers(
    out,
    containers.slice(0, cap).map(([, { subject }]) => subject),
    context,
  );
  const omitted = new Map<string, number>();
  for (const [rank, [, { cause }]] of containers.entries()) {
    omitted.set(cause, (omitted.get(cause) ?? 0) + Number(rank >= cap));
  }
  for (const [cause, count] of omitted) out.add(METRICS.findingsOmitted, { cause }, count);
  const ignored = new Map<string, number>();
  for (const { cause, findings } of report.ignored ?? [])
    ignored.set(cause, (ignored.get(cause) ?? 0) + findings);
  for (const [cause, count] of ignored) out.add(METRICS.findingsIgnored, { cause }, count);

  yield* writeUnknown(out, report.unknown);
}

/** One for each label set: a StatefulSet's new pod has the name of the one that it replaces. */
function* openFindings(findings: Finding[]): Steps<Findings> {
  const open = new Map<string, Findings[number]>();
  for (const finding of findings) {
    if (finding.until !== undefined) continue;
    const { node, component, target, namespace, workload, pod, container } = finding.subject;
    const series = labels({
      cause: finding.cause,
      node,
      component,
      target,
      namespace,
      workload,
      pod,
      container,
      ...Object.fromEntries(
        Object.entries(finding.labels ?? {}).map(([key, value]) => [labelName(key), value]),
      ),
    });
    const key = JSON.stringify(series);
    if (!open.has(key)) open.set(key, [series, finding]);
    yield;
  }
  return [...open.values()];
}

/** Moves each workload's most urgent finding ahead, so one with many replicas cannot fill the cap. */
function workloadsFirst(findings: Findings): Findings {
  const first = new Map<string, Findings[number]>();
  const rest: Findings = [];
  for (const entry of findings) {
    const { cause, subject } = entry[1];
    const workload = `${cause}/${subject.namespace ?? ''}/${subject.workload ?? subject.pod ?? ''}`;
    if (first.has(workload)) rest.push(entry);
    else first.set(workload, entry);
  }
  return [...first.values(), ...rest];
}

function writeFinding(out: Exposition, series: Labels, finding: Finding, skew: number): void {
  const { culprit, exhaustion, lastKill } = finding;
  out.add(METRICS.finding, series, 1);
  out.add(METRICS.findingInfo, adding(series, { culprit }), 1);
  const top = finding.functions?.[0];
  if (top) {
    const name = shortName(top.name).slice(0, MAX_FUNCTION_LENGTH);
    out.add(METRICS.findingFunction, adding(series, { function: name }), 1);
  }
  if (finding.cannotWait) out.add(METRICS.findingUrgent, series, 1);
  out.add(METRICS.findingSince, series, Math.floor(finding.since + skew));
  if (exhaustion !== undefined) out.add(METRICS.findingExhaustion, series, Math.floor(exhaustion + skew));
  if (lastKill !== undefined) out.add(METRICS.findingLastKill, series, Math.floor(lastKill + skew));
  out.add(METRICS.findingMemoryGrowth, series, finding.bytesPerSecond);
  out.add(METRICS.findingItemGrowth, series, finding.itemsPerSecond);
  out.add(METRICS.findingSuggestedLimit, series, finding.suggestedLimitBytes);
}

/** The containers of a node share a series, so that their number adds none. */
function* writeUnknown(out: Exposition, unknown: Unknown[]): Steps {
  const written = new Set<string>();
  for (const { cause, subject, reason } of unknown) {
    const series = labels({
      cause,
      node: subject.node,
      component: subject.component,
      target: subject.target,
      reason,
    });
    const key = JSON.stringify(series);
    if (!written.has(key)) out.add(METRICS.unknown, series, 1);
    written.add(key);
    yield;
  }
}
