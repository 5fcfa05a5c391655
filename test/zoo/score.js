// How a soak test of one of the zoo's cases came out.
import { join } from 'node:path';
import { checkPaths } from '../support/check.js';

/** The first run informed the rules. The second is shorter, with larger orders, and was made afterwards. */
export const RECORDINGS = Object.fromEntries(
  ['tuning', 'held-out'].map((run) => [run, join(import.meta.dirname, 'recordings', run)]),
);

/**
 * `findings` and `status` are the check's. A leak is `named`, has a `wrong cause`, is `missed` or is `not judged`. A
 * twin has `passed`, is a `false alarm` or is `not judged`. A leak that is named with a second finding is wrong.
 */
export function outcomeOf({ cause, culprit }, { findings, status }) {
  if (status === 3) return 'not judged';
  if (!cause) return findings.length > 0 ? 'false alarm' : 'passed';
  if (findings.length === 0) return 'missed';
  const isRight = (finding) => finding.cause === cause && (!culprit || finding.culprit === culprit);
  return findings.every(isRight) ? 'named' : 'wrong cause';
}

/** Plays a case's recording through `check --soak`. */
export async function replay(each, folder) {
  const { report, status } = await checkPaths([join(folder, `${each.name}.jsonl.gz`)], { soak: true });
  return { ...report, status, outcome: outcomeOf(each, { ...report, status }) };
}
