// What a process's profiles add to a cause's verdict, and what saved ones prove by themselves.
import type { TargetHistory } from '../history/target.js';
import type { Diagnosis } from '../model/report.js';
import { groupsOfCause, overrulingCause } from '../profiles/attribution.js';
import type { TargetProfiles } from '../profiles/captures.js';
import { type Comparison, comparisonsOf, type StackGroup } from '../profiles/comparison.js';
import { factsOf } from '../profiles/facts.js';
import { provenGroups } from '../profiles/proof.js';
import { type Cause, detected, unknown, type Verdict } from './cause.js';
import { causeNamed, causes } from './index.js';
import { bugOfSignature } from './known-bugs.js';

const ONE_PROFILE = {
  goroutine: 'One dump cannot show growth. Take another in an hour, and give both, the earlier first.',
  heap: 'One heap profile cannot show growth. Take another in an hour, and give both, the earlier first.',
};

export interface Profiled {
  target: TargetHistory;
  profiles: TargetProfiles;
  version: string | undefined;
  /** The causes that have a finding on the process, and when the first of those began. */
  found: string[];
  since: number;
  isOn: (cause: string) => boolean;
}

/** The verdict of a cause, given its verdict by the metrics. A failed capture changes none. */
export function judgeByProfiles(
  cause: Cause,
  verdict: Verdict<unknown>,
  profiled: Profiled,
): Verdict<unknown> {
  const { profiles, found, since, isOn } = profiled;
  const areFiles = !profiles.captures && profiles.refusal === undefined;
  if (verdict.state !== 'detected' && !areFiles) return verdict;
  const comparisons = comparisonsOf(profiles, since);
  const proven = areFiles ? provenBy(comparisons, isOn) : new Map<string, StackGroup[]>();
  if (verdict.state === 'detected') {
    const winner = overrulingCause(comparisons, cause);
    const shown = (winner !== undefined && isOn(winner) && causeNamed(winner)) || cause;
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
  const kind = cause.inProfiles?.rest && cause.inProfiles.kind;
  const isAlone = kind && profiles[kind] && !profiles[kind].pair && proven.size + found.length === 0;
  return isAlone ? unknown('few-samples', ONE_PROFILE[kind]) : verdict;
}

function provenBy(comparisons: Comparison[], isOn: Profiled['isOn']): Map<string, StackGroup[]> {
  const byCause = [...provenGroups(comparisons, causes)].filter(([id]) => isOn(id));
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
  const bugs = groups.map(
    ({ signature }) => signature && bugOfSignature(signature.id, target.component, version),
  );
  return {
    ...diagnosis,
    ...factsOf(first, groups),
    culprit: diagnosis.culprit ?? first.signature?.culprit,
    knownBug: bugs.find(Boolean) ?? diagnosis.knownBug,
  };
}
