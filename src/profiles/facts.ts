// What a finding says of its groups of stacks.
import type { Diagnosis } from '../model/report.js';
import { MINUTE } from '../model/units.js';
import { longestWaitMinutes, type StackGroup } from './comparison.js';
import { totalOf } from './figures.js';

const MAX_FUNCTIONS = 5;
/** A function with less of the largest one's figure than this is noise beside it. */
const MIN_SHARE = 0.02;

/** The first group is the one that is told in words. */
export function factsOf(first: StackGroup, groups: StackGroup[]): Pick<Diagnosis, 'functions' | 'profiled'> {
  const { whole, signature, stacks, suspects, amount } = first;
  const pattern = signature?.[whole.kind];
  const matched =
    pattern && stacks.flatMap(({ functions }) => functions).find((name) => pattern.matches.test(name));
  return {
    functions: groups.flatMap(({ suspects: all }) =>
      all.slice(0, MAX_FUNCTIONS).filter(({ flat }) => flat >= MIN_SHARE * (all[0]?.flat ?? 0)),
    ),
    profiled: {
      kind: whole.kind,
      total: totalOf(whole.latest),
      earlierTotal: whole.earlier && totalOf(whole.earlier),
      seconds: whole.seconds,
      matching: pattern ? amount : (suspects[0]?.flat ?? 0),
      longestWaitSeconds: longestWaitMinutes(first.latest) * MINUTE || undefined,
      signature: pattern && matched !== undefined ? { says: pattern.says, function: matched } : undefined,
    },
  };
}
