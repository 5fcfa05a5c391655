import { causesOf } from './story.js';

/** The one finding that there must be. */
export function only(t, findings, cause) {
  t.strictSame(causesOf(findings), [cause]);
  return findings[0];
}
