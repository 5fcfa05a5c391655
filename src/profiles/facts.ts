// What a finding says of its groups of stacks.
import type { ProfileFacts } from '../model/profile.js';
import type { Diagnosis } from '../model/report.js';
import { MINUTE } from '../model/units.js';
import { formatBytes } from '../text/format.js';
import { type Comparison, longestWaitMinutes, type StackGroup } from './comparison.js';
import { totalOf } from './figures.js';
import { type ComparedObjects, inStepFirst } from './objects/compare.js';
import { suspectNameOf, suspectsOf } from './suspects.js';
import { describeHolder, formatAmount } from './words.js';

const MAX_ROWS = 5;
/** A function or a holder with less of the largest one's figure than this is noise beside it. */
const MIN_SHARE = 0.02;

function largest<Row>(rows: Row[], figureOf: (row: Row) => number): Row[] {
  return rows.slice(0, MAX_ROWS).filter((row) => figureOf(row) >= MIN_SHARE * figureOf(rows[0] as Row));
}

function stackFacts({
  whole,
  signature,
  earlier,
  latest,
  stacks,
  suspects: [top],
  amount,
}: StackGroup): Omit<ProfileFacts, 'kind'> {
  const pattern = signature?.[whole.kind];
  const matched =
    pattern && stacks.flatMap(({ functions }) => functions).find((name) => pattern.matches.test(name));
  // The words are of a signature in one profile, and else of the first function.
  const named =
    pattern && !earlier ? latest : latest.filter((stack) => suspectNameOf(stack, whole.kind) === top?.name);
  return {
    total: totalOf(whole.latest),
    earlierTotal: whole.earlier && totalOf(whole.earlier),
    matching: pattern ? amount : (top?.flat ?? 0),
    longestWaitSeconds: longestWaitMinutes(named) * MINUTE || undefined,
    signature: pattern && matched !== undefined ? { says: pattern.says, function: matched } : undefined,
  };
}

function objectFacts({ holders, types, ...totals }: ComparedObjects): Omit<ProfileFacts, 'kind'> {
  return {
    ...totals,
    matching: (holders ?? types)[0]?.bytes ?? 0,
    holders: holders && largest(holders, ({ bytes }) => bytes),
    types: inStepFirst(types.filter(({ bytes }) => bytes > 0)).slice(0, MAX_ROWS),
  };
}

/** The first group is the one that is told in words. */
export function factsOf(first: StackGroup, groups: StackGroup[]): Pick<Diagnosis, 'functions' | 'profiled'> {
  const { kind, runtime, seconds, objects } = first.whole;
  const functions = groups.flatMap(({ suspects }) => largest(suspects, ({ flat }) => flat));
  return {
    functions: functions.length > 0 ? functions : undefined,
    profiled: {
      kind,
      ...(runtime && { runtime }),
      seconds,
      ...(objects ? objectFacts(objects) : stackFacts(first)),
    },
  };
}

/** Why one profile gives no verdict, with what it does show. */
export function whyOneIsTooFew({ kind, runtime, latest, objects }: Comparison): string {
  const [holder] = objects?.holders ?? [];
  const [top] = runtime ? suspectsOf(latest, kind, 1) : [];
  return [
    `One ${kind === 'heap' && !objects ? 'heap profile' : 'dump'} cannot show growth.`,
    holder &&
      `Of its ${formatBytes(objects?.total ?? 0)}, ${formatBytes(holder.bytes)} are under ${holder.path}, ${describeHolder(holder, false)}.`,
    top && `Its largest part is ${top.name}, with ${formatAmount(top.flat, top.unit, runtime)}.`,
    'If the process still runs, take another in an hour, and give both, the earlier first.',
    objects && 'If it ran out of memory, what holds most of it is the likely leak: see "kubeleak profile".',
  ]
    .filter(Boolean)
    .join(' ');
}
