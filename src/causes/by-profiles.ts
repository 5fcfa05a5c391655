// What a process's profiles add to a cause's verdict, and what saved ones prove by themselves.
import { comparisonsOf, type TargetProfiles } from '../history/profiles.js';
import type { TargetHistory } from '../history/target.js';
import type { Diagnosis } from '../model/report.js';
import { MINUTE } from '../model/units.js';
import { Attribution } from '../profiles/attribution.js';
import { totalOf } from '../profiles/figures.js';
import { leadsByCause, provenLeads } from '../profiles/from-profiles.js';
import { type Lead, longestWaitMinutes } from '../profiles/leads.js';
import { type Cause, detected, unknown, type Verdict } from './cause.js';
import { causeNamed, causes } from './index.js';
import { bugOfSignature } from './known-bugs.js';

const FUNCTIONS_OF_A_KIND = 5;
/** A function with less of the largest one's figure than this is noise beside it. */
const MIN_SHARE = 0.02;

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
  const { target, profiles, found, since, isOn } = profiled;
  const areFiles = !profiles.captures && profiles.refusal === undefined;
  if (verdict.state !== 'detected' && !areFiles) return verdict;
  const attribution = new Attribution(comparisonsOf(profiles, since), target.component);
  const proven = areFiles ? provenBy(attribution, isOn) : new Map<string, Lead[]>();
  if (verdict.state === 'detected') {
    const winner = attribution.overrules(cause);
    const shown = (winner !== undefined && isOn(winner) && causeNamed(winner)) || cause;
    const diagnosis = shown === cause ? verdict.diagnosis : overruled(verdict.diagnosis, cause, shown);
    const leads = proven.get(shown.id) ?? attribution.leadsOf(shown, [...new Set([...found, shown.id])]);
    const refusal = profiles.refusal !== undefined && { profileRefusal: profiles.refusal };
    return {
      ...verdict,
      cause: shown.id,
      diagnosis: { ...withLeads(diagnosis, leads, profiled), ...refusal },
    };
  }
  const leads = proven.get(cause.id);
  if (leads) return detected(withLeads({}, leads, profiled), { fromProfiles: true });
  const kind = cause.inProfiles?.rest && cause.inProfiles.kind;
  const isAlone = kind && profiles[kind] && !profiles[kind].pair && proven.size + found.length === 0;
  return isAlone ? unknown('few-samples', ONE_PROFILE[kind]) : verdict;
}

function provenBy({ comparisons, component }: Attribution, isOn: Profiled['isOn']): Map<string, Lead[]> {
  const proven = comparisons.flatMap((whole) =>
    causes.flatMap(({ id, inProfiles }) =>
      inProfiles?.rest && inProfiles.kind === whole.kind
        ? provenLeads(whole, component, { id, ...inProfiles.rest })
        : [],
    ),
  );
  const byCause = [...leadsByCause(proven)].filter(([id]) => isOn(id));
  // A hang piles up much else behind it, so beside one only a signature counts.
  const blinded = byCause.some(([id]) => causeNamed(id)?.blinds);
  return new Map(byCause.filter(([, [lead]]) => !blinded || lead?.signature));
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

/** The first lead is the one that is told in words. */
function withLeads(diagnosis: Diagnosis, leads: Lead[], { target, version }: Profiled): Diagnosis {
  const [lead] = leads;
  if (!lead) return diagnosis;
  const { whole, signature, stacks, suspects } = lead;
  const sign = signature?.[whole.kind];
  const signed = sign && stacks.flatMap(({ functions }) => functions).find((name) => sign.pattern.test(name));
  const minutes = longestWaitMinutes(lead);
  const bugs = leads.map(
    (each) => each.signature && bugOfSignature(each.signature.id, target.component, version),
  );
  return {
    ...diagnosis,
    culprit: diagnosis.culprit ?? signature?.culprit,
    knownBug: bugs.find(Boolean) ?? diagnosis.knownBug,
    functions: leads.flatMap((each) =>
      each.suspects
        .slice(0, FUNCTIONS_OF_A_KIND)
        .filter(({ flat }) => flat >= MIN_SHARE * (each.suspects[0]?.flat ?? 0)),
    ),
    profiled: {
      kind: whole.kind,
      total: totalOf(whole.latest),
      earlierTotal: whole.earlier && totalOf(whole.earlier),
      seconds: whole.seconds,
      matching: sign ? lead.amount : (suspects[0]?.flat ?? 0),
      longestWaitSeconds: minutes > 0 ? minutes * MINUTE : undefined,
      signature: signed === undefined || !sign ? undefined : { says: sign.says, function: signed },
    },
  };
}
