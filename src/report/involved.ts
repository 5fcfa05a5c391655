import { causeNamed } from '../causes/index.js';
import type { Involved } from '../causes/wording.js';
import type { Finding, Subject } from '../model/report.js';

/** The containers that have a part in a finding besides its subject, such as the victims of a full node. */
export function involvedIn({ cause, facts }: Finding): Involved[] {
  return (facts === undefined ? undefined : causeNamed(cause)?.wording.involved?.(facts)) ?? [];
}

/** All that a finding concerns, its own subject first. */
export function concernedBy(finding: Finding): Subject[] {
  return [finding.subject, ...involvedIn(finding).map(({ subject }) => subject)];
}
