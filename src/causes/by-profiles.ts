// What a process's profiles add to a cause's verdict, and what saved ones prove by themselves.
import type { TargetHistory } from '../history/target.js';
import type { Diagnosis } from '../model/report.js';
import { groupsOfCause, overrulingCause } from '../profiles/attribution.js';
import type { TargetProfiles } from '../profiles/captures.js';
import { type Comparison, comparisonsOf, type StackGroup } from '../profiles/comparison.js';
import { factsOf, whyOneIsTooFew } from '../profiles/facts.js';
import { provenGroups } from '../profiles/proof.js';
import { type Cause, detected, unknown, type Verdict } from './cause.js';
import { causeNamed, causes } from './index.js';
import { bugOfSignature } from './known-bugs.js';

export interface Profiled {
  target: TargetHistory;
  profiles: TargetProfiles;
  version: string | undefined;
  /** The causes that have a finding on the process, and when the first of those began. */
  found: string[];
  since: number;
  /** Nothing for a cause that is off. */
  optionsOf: (cause: string) => Record<string, number> | undefined;
}

/** The verdict of a cause, given its verdict by the metrics. A failed capture changes none. */
export function judgeByProfiles(
  cause: Cause,
  verdict: Verdict<unknown>,
  profiled: Profiled,
): Verdict<unknown> {
  const { profiles, found, since, optionsOf } = profiled;
  const areFiles = !profiles.captures && profiles.refusal === undefined;
  if (verdict.state !== 'detected' && !areFiles) return verdict;
  const comparisons = comparisonsOf(profiles, since);
  const proven = areFiles ? provenBy(comparisons, optionsOf) : new Map<string, StackGroup[]>();
  if (verdict.state === 'detected') {
    const winner = overrulingCause(comparisons, cause);
    const shown = (winner !== undefined && optionsOf(winner) && causeNamed(winner)) || cause;
    const diagnosis = shown === cause ? verdict.diagnosis : overruled(verdict.diagnosis, cause, shown);
    const groups =
      proven.get(shown.id) ?? groupsOfCause(comparisons, shown, [...new Set([...found, shown.id])]);
    const refusal = profiles.refusal !== undefined && { profileRefusal: profiles.refusal };
    return {
      ...verdict,
      cause: shown.id,
      diagnosis: { ...withGroups(diagnosis, groups, profiled), ...refusal },
    };
  }
  const groups = proven.get(cause.id);
  if (groups) return detected(withGroups({}, groups, profiled), { fromProfiles: true });
  // Profiles arrive one at a time, and the goroutines' may show that the heap's growth is theirs.
  const isTaken = [...proven.values()].flat().some(({ whole }) => whole.kind === 'heap');
  if (isTaken && cause.inProfiles?.rest && cause.inProfiles.kind === 'heap' && !found.includes(cause.id))
    return { state: 'clear', mistaken: true };
  const lone =
    cause.inProfiles?.rest &&
    comparisons.find(({ kind, earlier }) => kind === cause.inProfiles?.kind && !earlier);
  return lone && proven.size + found.length === 0 ? unknown('few-samples', whyOneIsTooFew(lone)) : verdict;
}

function provenBy(comparisons: Comparison[], optionsOf: Profiled['optionsOf']): Map<string, StackGroup[]> {
  // A user's minGrowth moves the thresholds in proportion.
  const scaleOf = (id: string): number => {
    const usual = causeNamed(id)?.options.minGrowth?.default ?? 1;
    return (optionsOf(id)?.minGrowth ?? usual) / usual;
  };
  const byCause = [...provenGroups(comparisons, causes, scaleOf)].filter(([id]) => optionsOf(id));
  // A hang piles up much else behind it, so beside one only a signature counts.
  const blinded = byCause.some(([id]) => causeNamed(id)?.blinds);
  return new Map(byCause.filter(([, [first]]) => !blinded || first?.signature));
}

/** The same growth and time left, under the cause that the profiles show. */
function overruled(diagnosis: Diagnosis, guess: Cause, { inProfiles }: Cause): Diagnosis {
  const signal = inProfiles?.kind === 'goroutine' ? 'goroutines' : 'residentBytes';
  const guessed = {
    facts: undefined,
    storedWords: undefined,
    compared: undefined,
    culprit: undefined,
    itemsPerSecond: undefined,
    knownBug: undefined,
  };
  return { ...diagnosis, ...guessed, signal, overruled: guess.id };
}

function withGroups(diagnosis: Diagnosis, groups: StackGroup[], { target, version }: Profiled): Diagnosis {
  const [first] = groups;
  if (!first) return diagnosis;
  const { runtime } = first.whole;
  const bugs = groups.map(
    ({ signature }) => signature && bugOfSignature(signature.id, target.component, version),
  );
  return {
    ...diagnosis,
    ...factsOf(first, groups),
    ...(runtime && { traits: { ...diagnosis.traits, runtime } }),
    culprit: diagnosis.culprit ?? first.signature?.culprit,
    knownBug: bugs.find(Boolean) ?? diagnosis.knownBug,
  };
}
