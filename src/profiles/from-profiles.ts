// What saved profiles prove with no metrics to go by.
import type { ProfileKind, Stack } from '../model/profile.js';
import type { Component } from '../model/target.js';
import { totalOf } from './figures.js';
import { suspectsOf } from './suspects.js';
import { SERVES_CLIENTS } from './signatures.js';
import {
  type Comparison,
  isSameFault,
  type Lead,
  leadOf,
  longestWaitMinutes,
  only,
  signatureFinder,
  signedLeads,
} from './leads.js';

/** How a cause shows in profiles, besides by its signatures. */
export interface InProfiles {
  /** The metrics only suggest this cause. If a signature of another has most of the growth in this kind, that one wins. */
  kind: ProfileKind;
  /** It takes the stacks of no signature: so much growth between two profiles, or such a pile in one function of one. */
  rest?: { growth: number; pile?: number };
}

/** Two profiles cannot tell a trend from a swing, so a small share of what was there proves nothing. */
const LEAST_RISE = 0.2;

function hasGrown({ part, amount, suspects: [top] }: Lead, least: number): boolean {
  if (!part.earlier || !top) return false;
  // Leaked objects are allocated all over, but leaked goroutines stand in one place.
  if (Math.min(amount, part.kind === 'heap' ? Infinity : top.flat) < least) return false;
  const before = suspectsOf(part.earlier, part.kind).find(({ name }) => name === top.name)?.flat ?? 0;
  return amount >= LEAST_RISE * totalOf(part.earlier) || top.flat >= Math.max(least, before);
}

function latestAlone({ whole, part, signature }: Lead, keep: (stack: Stack) => boolean = () => true): Lead {
  const alone = ({ kind, latest }: Comparison): Comparison => ({ kind, latest });
  return leadOf(alone(whole), only(alone(part), keep), signature);
}

/** The leads that amount to a finding, each with its cause. `general` is the cause that takes the rest. */
export function provenLeads(
  whole: Comparison,
  component: Component,
  general: { id: string; growth: number; pile?: number },
): [cause: string, lead: Lead][] {
  const signatureOf = signatureFinder(whole.kind, component);
  const proven = signedLeads(whole, signatureOf).flatMap((lead): [string, Lead][] => {
    const { cause = '', pile = Infinity, blockedMinutes = Infinity } = lead.signature?.[whole.kind] ?? {};
    if (hasGrown(lead, Math.min(general.growth, pile))) return [[cause, lead]];
    const piled = totalOf(lead.part.latest) >= pile || longestWaitMinutes(lead) >= blockedMinutes;
    return piled ? [[cause, latestAlone(lead)]] : [];
  });
  const taken = new Set(proven.map(([, { signature }]) => signature));
  const rest = leadOf(
    whole,
    only(whole, (stack) => !taken.has(signatureOf(stack))),
  );
  const signed = (lead: Lead): Lead => {
    const signature = lead.stacks[0] && signatureOf(lead.stacks[0]);
    const share = totalOf(lead.stacks.filter((stack) => signatureOf(stack) === signature)) / lead.amount;
    return share >= 0.5 ? { ...lead, signature } : lead;
  };
  // A leak brings some growth elsewhere with it, so beside a signature the rest must be a match for it.
  const besides = Math.max(0, ...proven.map(([, { part, amount }]) => (part.earlier ? amount / 2 : 0)));
  if (hasGrown(rest, Math.max(general.growth, besides))) return [...proven, [general.id, signed(rest)]];
  const still = latestAlone(rest, ({ functions }) => !functions.some((name) => SERVES_CLIENTS.test(name)));
  const piled = (still.suspects[0]?.flat ?? 0) >= (general.pile ?? Infinity);
  return piled ? [...proven, [general.id, signed(still)]] : proven;
}

/** One fault, one finding: heap that leaked goroutines hold goes with them. Gives the leads of each cause. */
export function leadsByCause(proven: [cause: string, lead: Lead][]): Map<string, Lead[]> {
  const byCause = new Map<string, Lead[]>();
  for (const [own, lead] of proven) {
    const holds = ([, other]: [string, Lead]): boolean =>
      lead.whole.kind === 'heap' && other.whole.kind === 'goroutine' && isSameFault(other, lead);
    const cause = proven.find(holds)?.[0] ?? own;
    byCause.set(cause, [...(byCause.get(cause) ?? []), lead]);
  }
  return byCause;
}
