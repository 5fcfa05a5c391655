// What saved profiles prove with no metrics to go by.
import type { ProfileKind, Stack } from '../model/profile.js';
import { type Comparison, groupOf, isSameFault, longestWaitMinutes, type StackGroup } from './comparison.js';
import { totalOf } from './figures.js';
import { SERVES_CLIENTS } from './signatures.js';
import { suspectsOf } from './suspects.js';

/** How a cause shows in profiles, besides by its signatures. */
export interface InProfiles {
  /** The metrics only suggest this cause. If a signature of another has most of the growth in this kind, that one wins. */
  kind: ProfileKind;
  /** It takes the stacks of no signature: so much growth between two profiles, or so much in one function of one. */
  rest?: { growth: number; singleProfileThreshold?: number };
}

export interface ProfiledCause {
  id: string;
  inProfiles?: InProfiles;
}

type Proof = [cause: string, group: StackGroup];

/** Two profiles cannot tell a trend from a swing, so a small share of what was there proves nothing. */
const MIN_SHARE = 0.2;

function hasGrown({ whole, earlier, amount, suspects: [top] }: StackGroup, minGrowth: number): boolean {
  if (!earlier || !top) return false;
  // Leaked objects are allocated all over, but leaked goroutines stand in one place.
  if (Math.min(amount, whole.kind === 'heap' ? Infinity : top.flat) < minGrowth) return false;
  const before = suspectsOf(earlier, whole.kind).find(({ name }) => name === top.name)?.flat ?? 0;
  return amount >= MIN_SHARE * totalOf(earlier) || top.flat >= Math.max(minGrowth, before);
}

function inLatest(
  { whole, latest, signature }: StackGroup,
  keep: (stack: Stack) => boolean = () => true,
): StackGroup {
  const members = new Set(latest.filter(keep));
  return groupOf(
    { ...whole, earlier: undefined, seconds: undefined },
    (stack) => members.has(stack),
    signature,
  );
}

/** Gives a group the signature of its largest stack, if that has half of it. */
function withSignature(group: StackGroup): StackGroup {
  const { whole, stacks, amount } = group;
  const signature = stacks[0] && whole.signatureOf(stacks[0]);
  const matching = totalOf(stacks.filter((stack) => whole.signatureOf(stack) === signature));
  return matching >= amount / 2 ? { ...group, signature } : group;
}

/** `general` is the cause that takes the stacks of no signature. */
function proofsIn(whole: Comparison, general: string, rest: NonNullable<InProfiles['rest']>): Proof[] {
  const proofs = whole.known.flatMap((group): Proof[] => {
    const {
      cause = '',
      singleProfileThreshold = Infinity,
      blockedMinutes = Infinity,
    } = group.signature?.[whole.kind] ?? {};
    if (hasGrown(group, Math.min(rest.growth, singleProfileThreshold))) return [[cause, group]];
    const isMany = totalOf(group.latest) >= singleProfileThreshold;
    return isMany || longestWaitMinutes(group.latest) >= blockedMinutes ? [[cause, inLatest(group)]] : [];
  });
  const taken = new Set(proofs.map(([, { signature }]) => signature));
  const others = groupOf(whole, (stack) => !taken.has(whole.signatureOf(stack)));
  // A leak brings some growth elsewhere with it, so beside a signature the rest must be a match for it.
  const besides = proofs.map(([, { earlier, amount }]) => (earlier ? amount / 2 : 0));
  if (hasGrown(others, Math.max(rest.growth, ...besides)))
    return [...proofs, [general, withSignature(others)]];
  const idle = inLatest(others, ({ functions }) => !functions.some((name) => SERVES_CLIENTS.test(name)));
  const isMany = (idle.suspects[0]?.flat ?? 0) >= (rest.singleProfileThreshold ?? Infinity);
  return isMany ? [...proofs, [general, withSignature(idle)]] : proofs;
}

/** The groups that amount to a finding, by cause. Heap that leaked goroutines hold goes with them. */
export function provenGroups(
  comparisons: Comparison[],
  causes: readonly ProfiledCause[],
): Map<string, StackGroup[]> {
  const proofs = comparisons.flatMap((whole) =>
    causes.flatMap(({ id, inProfiles }) =>
      inProfiles?.rest && inProfiles.kind === whole.kind ? proofsIn(whole, id, inProfiles.rest) : [],
    ),
  );
  const byCause = new Map<string, StackGroup[]>();
  for (const [own, group] of proofs) {
    const holds = ([, other]: Proof): boolean =>
      group.whole.kind === 'heap' && other.whole.kind === 'goroutine' && isSameFault(other, group);
    const cause = proofs.find(holds)?.[0] ?? own;
    byCause.set(cause, [...(byCause.get(cause) ?? []), group]);
  }
  return byCause;
}
