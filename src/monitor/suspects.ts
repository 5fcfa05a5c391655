// A container and the process in it are one subject, so their leak is one finding.
import { staticPodComponent } from '../model/kinds.js';
import type { Finding, Report, Subject } from '../model/report.js';
import { containerBehind, ownPageOf, type SuspectContainer } from '../model/target.js';

const CONTAINER_LEAK = 'container-leak';
const MIN_SHARE = 0.1;

/** The containers that are worth a look at their own page, the most urgent first. */
export function suspectsIn({ findings, growing = [] }: Report): SuspectContainer[] {
  const suspect = ({ node, namespace, pod, container }: Subject, leaks: boolean): SuspectContainer[] =>
    node && namespace && pod && container ? [{ node, namespace, pod, container, leaks }] : [];
  const leaking = findings.filter(
    ({ cause, subject }) => cause === CONTAINER_LEAK || containerBehind(subject),
  );
  return [
    ...leaking.flatMap(({ subject }) => suspect(subject, true)),
    ...growing.flatMap(({ subject }) => suspect(subject, false)),
  ];
}

/** The names under which the process in a container may be polled. */
function namesOfContainer({ node = '', namespace = '', pod = '', container = '' }: Subject): string[] {
  const component = staticPodComponent(namespace, container);
  return [
    ownPageOf({ node, namespace, pod, container }).target ?? '',
    ...(component ? [`${component}/${node}`] : []),
  ];
}

function nameOfProcess(subject: Subject): string | undefined {
  if (containerBehind(subject)) return subject.target;
  return subject.component && subject.node && `${subject.component}/${subject.node}`;
}

/** The process's finding says what leaks, and the container's since when and how long is left. */
export function joinProcesses(all: Finding[]): Finding[] {
  const containers = new Map<string | undefined, Finding>();
  for (const finding of all)
    if (finding.cause === CONTAINER_LEAK)
      for (const name of namesOfContainer(finding.subject)) containers.set(name, finding);
  const unexplained = new Set(
    all.flatMap(({ signal, subject }) => (signal === 'residentBytes' ? (nameOfProcess(subject) ?? []) : [])),
  );
  const refined = new Set<Finding>();
  const findings = all.flatMap((finding) => {
    const container = containers.get(nameOfProcess(finding.subject));
    if (!container || finding.signal === 'containerBytes' || !finding.signal) return finding;
    // That resident memory grows is what the container's finding already says.
    if (finding.signal === 'residentBytes') return [];
    // A small leak beside a large one is a second fault, and does not take over the large one's finding.
    const share = (finding.bytesPerSecond ?? Infinity) / (container.bytesPerSecond ?? 0);
    if (share < MIN_SHARE || unexplained.has(nameOfProcess(finding.subject) ?? '')) return finding;
    refined.add(container);
    const { bytesPerSecond, exhaustion, room, replicas } = container;
    const since = Math.min(finding.since, container.since);
    return { ...finding, since, bytesPerSecond, exhaustion, room, replicas };
  });
  return findings.filter((finding) => !refined.has(finding));
}
