import type { Cause } from '../causes/cause.js';
import { bugOfSignature } from '../causes/known-bugs.js';
import { type Lead, longestWaitMinutes } from '../profiles/leads.js';
import type { Finding } from '../model/report.js';
import { MINUTE } from '../model/units.js';
import { totalOf } from '../profiles/figures.js';

const FUNCTIONS_OF_A_KIND = 5;
/** A function with less of the largest one's figure than this is noise beside it. */
const LEAST_SHARE = 0.02;

/** The first lead is the one that is told in words. */
export function withLeads(finding: Finding, leads: Lead[], version: string | undefined): Finding {
  const [lead] = leads;
  if (!lead) return finding;
  const { whole, signature, stacks, suspects } = lead;
  const sign = signature?.[whole.kind];
  const signed = sign && stacks.flatMap(({ functions }) => functions).find((name) => sign.pattern.test(name));
  const minutes = longestWaitMinutes(lead);
  const bugs = leads.map(
    (each) => each.signature && bugOfSignature(each.signature.id, finding.subject.component, version),
  );
  return {
    ...finding,
    culprit: finding.culprit ?? signature?.culprit,
    knownBug: bugs.find(Boolean) ?? finding.knownBug,
    functions: leads.flatMap((each) =>
      each.suspects
        .slice(0, FUNCTIONS_OF_A_KIND)
        .filter(({ flat }) => flat >= LEAST_SHARE * (each.suspects[0]?.flat ?? 0)),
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

/** The same growth and time left, under the cause that the profiles show. */
export function relabelled(finding: Finding, { id, inProfiles }: Cause): Finding {
  const signal = inProfiles?.kind === 'goroutine' ? 'goroutines' : 'residentBytes';
  const guessed = {
    facts: undefined,
    storedWords: undefined,
    compared: undefined,
    culprit: undefined,
    itemsPerSecond: undefined,
    knownBug: undefined,
  };
  return { ...finding, ...guessed, cause: id, signal, overruled: finding.cause };
}
