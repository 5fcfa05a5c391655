import { METRICS } from '../../model/metrics.js';
import type { Finding, Unknown } from '../../model/report.js';
import type { ServerContext } from '../context.js';
import type { Steps } from '../slices.js';
import { type Exposition, label, labels } from './exposition.js';

/** By the text of their labels, the most urgent first. */
type Findings = [labelText: string, finding: Finding][];

export function* writeVerdicts(out: Exposition, { view, settings, clock }: ServerContext): Steps {
  const report = view.report();
  yield;
  const open = yield* openFindings(report.findings);
  const processes = open.filter(([, { subject }]) => subject.container === undefined);
  const containers = workloadsFirst(open.filter(([, { subject }]) => subject.container !== undefined));
  const cap = settings().metrics.maxContainerFindings;

  for (const [labelText, finding] of [...processes, ...containers.slice(0, cap)]) {
    writeFinding(out, labelText, finding, clock.skew());
    yield;
  }
  const omitted = new Map<string, number>();
  for (const [rank, [, { cause }]] of containers.entries()) {
    omitted.set(cause, (omitted.get(cause) ?? 0) + Number(rank >= cap));
  }
  for (const [cause, count] of omitted) out.add(METRICS.findingsOmitted, label('cause', cause), count);

  yield* writeUnknown(out, report.unknown);
}

/** One for each label set: a StatefulSet's new pod has the name of the one that it replaces. */
function* openFindings(findings: Finding[]): Steps<Findings> {
  const open = new Map<string, Finding>();
  for (const finding of findings) {
    if (finding.until !== undefined) continue;
    const { node, component, namespace, workload, pod, container } = finding.subject;
    const labelText = labels({ cause: finding.cause, node, component, namespace, workload, pod, container });
    if (!open.has(labelText)) open.set(labelText, finding);
    yield;
  }
  return [...open];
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

function writeFinding(out: Exposition, labelText: string, finding: Finding, skew: number): void {
  const { culprit, exhaustion } = finding;
  out.add(METRICS.finding, labelText, 1);
  out.add(METRICS.findingInfo, culprit ? `${labelText},${label('culprit', culprit)}` : labelText, 1);
  out.add(METRICS.findingSince, labelText, Math.floor(finding.since + skew));
  if (exhaustion !== undefined) out.add(METRICS.findingExhaustion, labelText, Math.floor(exhaustion + skew));
  out.add(METRICS.findingMemoryGrowth, labelText, finding.bytesPerSecond);
  out.add(METRICS.findingItemGrowth, labelText, finding.itemsPerSecond);
  out.add(METRICS.findingSuggestedLimit, labelText, finding.suggestedLimitBytes);
}

/** The containers of a node share a series, so that their number adds none. */
function* writeUnknown(out: Exposition, unknown: Unknown[]): Steps {
  const written = new Set<string>();
  for (const { cause, subject, reason } of unknown) {
    const labelText = labels({ cause, node: subject.node, component: subject.component, reason });
    if (!written.has(labelText)) out.add(METRICS.unknown, labelText, 1);
    written.add(labelText);
    yield;
  }
}
