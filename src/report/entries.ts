import type { Finding } from '../model/report.js';
import { someOf } from '../text/format.js';
import { subjectName } from './subject.js';

/** What is read as one: a finding, and then those of its workload's other pods that leak alike. */
export type Entry = [Finding, ...Finding[]];

const PODS_NAMED = 5;

/** Keeps the order, so each entry leads with its most urgent finding and stands in that one's place. */
export function entriesOf(findings: Finding[]): Entry[] {
  const entries = new Map<unknown, Entry>();
  for (const finding of findings) {
    const { cause, subject, until, unconfirmed } = finding;
    const { cluster, namespace, workload, container } = subject;
    const key =
      workload === undefined
        ? finding
        : JSON.stringify([cause, cluster, namespace, workload, container, !until, !unconfirmed]);
    const entry = entries.get(key);
    // Of those that ended, the one that passed to a new pod tells how the leak did.
    if (entry) entry[finding.newImage?.fixed ? 'unshift' : 'push'](finding);
    else entries.set(key, [finding]);
  }
  return [...entries.values()];
}

function podsOf(entry: Entry): string[] {
  return [...new Set(entry.flatMap(({ subject }) => subject.pod ?? []))];
}

export function entryName(entry: Entry): string {
  const [{ subject }] = entry;
  const pods = podsOf(entry).length;
  return subjectName(subject, pods);
}

/** Says whose figures are shown, where an entry stands for several pods. */
export function replicasSentence(entry: Entry): string | undefined {
  const [first = '', ...others] = podsOf(entry);
  return others.length > 0
    ? `These figures are of ${first}. The same was found in ${someOf(others, PODS_NAMED)}.`
    : undefined;
}
