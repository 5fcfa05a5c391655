import type { Finding } from '../model/report.js';
import { DAY } from '../model/units.js';

/** A fleet-wide fault ends thousands at once, and the newest tell the story as well as all. */
const MAX_KEPT = 1000;

/** Adds a finding to those that ended in the last day, which are kept oldest first. */
export function keepEnded(ended: Finding[], finding: Finding): void {
  ended.push(finding);
  if (ended.length > MAX_KEPT) ended.shift();
}

/** Drops those that ended over a day ago, and gives the rest, the latest first. */
export function endedLately(ended: Finding[], now: number): Finding[] {
  while (now - (ended[0]?.until ?? now) > DAY) ended.shift();
  return ended.toReversed();
}
