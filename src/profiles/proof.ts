// What saved profiles prove with no metrics to go by.
import type { ProfileKind, Stack } from '../model/profile.js';
import { type Comparison, groupOf, isSameFault, longestWaitMinutes, type StackGroup } from './comparison.js';
import { totalOf } from './figures.js';
import { type ComparedObjects, typesInStep } from './objects/compare.js';
import { SERVES_CLIENTS } from './signatures.js';
import { suspectNameOf } from './suspects.js';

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

type Thresholds = NonNullable<InProfiles['rest']>;
type Proof = [cause: string, group: StackGroup];

/** Two profiles cannot tell a trend from a swing, so a small share of what was there proves nothing. */
const MIN_SHARE = 0.2;

/** Unless nearly all goroutines stand in the function that grew. */
const NEARLY_ALL = 0.9;
/** Of a cause's thresholds. Exact counts need less growth than a sample does, and a thread is dearer than a goroutine. */
const SCALE = { exact: 1 / 8, threads: 1 / 5 };

const servesClients = ({ functions }: Stack): boolean => functions.some((name) => SERVES_CLIENTS.test(name));

function hasGrown(group: StackGroup, minGrowth: number): boolean {
  const {
    whole,
    signature,
    earlier,
    amount,
    suspects: [top],
  } = group;
  if (!earlier || !top) return false;
  // Leaked objects are allocated all over, but leaked goroutines stand in one place, or in those of one signature.
  const growth = whole.kind === 'heap' || signature ? amount : Math.min(amount, top.flat);
  if (growth < minGrowth) return false;
  const inTop = earlier.filter((stack) => suspectNameOf(stack, whole.kind) === top.name);
  const isNearlyAll =
    whole.kind === 'goroutine' &&
    !inTop.some(servesClients) &&
    totalOf(inTop) + top.flat >= NEARLY_ALL * totalOf(whole.latest);
  return (
    isNearlyAll || amount >= MIN_SHARE * totalOf(earlier) || top.flat >= Math.max(minGrowth, totalOf(inTop))
  );
}

function haveObjectsGrown(
  { total, earlierTotal, holders, types }: ComparedObjects,
  minGrowth: number,
): boolean {
  if (earlierTotal === undefined) return false;
  const [growth, minExact] = [total - earlierTotal, SCALE.exact * minGrowth];
  // A holder that only took over from another has not made the heap grow.
  const hasHolder = holders?.some(
    ({ bytes, earlierBytes = 0 }) =>
      bytes >= Math.max(minExact, MIN_SHARE * earlierBytes) && growth >= bytes / 2,
  );
  const minInAll = !holders && typesInStep(types).length > 0 ? minExact : minGrowth;
  return hasHolder === true || growth >= Math.max(minInAll, MIN_SHARE * earlierTotal);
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

/** Narrows a group to the signature of its largest stack, if that has half of it. */
function narrowed(group: StackGroup): StackGroup {
  const { whole, stacks, amount } = group;
  const signature = stacks[0] && whole.signatureOf(stacks[0]);
  const known = signature && groupOf(whole, (stack) => whole.signatureOf(stack) === signature, signature);
  return known && known.amount >= amount / 2 ? known : group;
}

/** `general` is the cause that takes the stacks of no signature. `scale` is how far the user has moved its threshold. */
function proofsIn(whole: Comparison, general: string, rest: Thresholds, scale: number): Proof[] {
  if (whole.objects)
    return haveObjectsGrown(whole.objects, scale * rest.growth)
      ? [[general, groupOf(whole, () => true)]]
      : [];
  const ownScale =
    scale * (whole.runtime === 'python' ? SCALE.exact : whole.runtime === 'jvm' ? SCALE.threads : 1);
  const minGrowth = ownScale * rest.growth;
  const proofs = whole.known.flatMap((group): Proof[] => {
    const pattern = group.signature?.[whole.kind];
    const {
      cause = '',
      singleProfileThreshold = Infinity,
      minShare = 0,
      blockedMinutes = Infinity,
    } = pattern ?? {};
    const threshold = singleProfileThreshold * (cause === general ? scale : 1);
    if (hasGrown(group, Math.min(cause === general ? minGrowth : rest.growth, threshold)))
      return [[cause, group]];
    const isMany = totalOf(group.latest) >= Math.max(threshold, minShare * totalOf(whole.latest));
    return isMany || longestWaitMinutes(group.latest) >= blockedMinutes ? [[cause, inLatest(group)]] : [];
  });
  const taken = new Set(proofs.map(([, { signature }]) => signature));
  const others = groupOf(whole, (stack) => !taken.has(whole.signatureOf(stack)));
  // A leak brings some growth elsewhere with it, so beside a signature the rest must be a match for it.
  const besides = proofs.map(([, { earlier, amount }]) => (earlier ? amount / 2 : 0));
  if (hasGrown(others, Math.max(minGrowth, ...besides))) return [...proofs, [general, narrowed(others)]];
  const idle = inLatest(others, (stack) => !servesClients(stack));
  const isMany = (idle.suspects[0]?.flat ?? 0) >= ownScale * (rest.singleProfileThreshold ?? Infinity);
  return isMany ? [...proofs, [general, narrowed(idle)]] : proofs;
}

/** The groups that amount to a finding, by cause. Heap that leaked goroutines hold goes with them. */
export function provenGroups(
  comparisons: Comparison[],
  causes: readonly ProfiledCause[],
  scaleOf: (cause: string) => number,
): Map<string, StackGroup[]> {
  const proofs = comparisons.flatMap((whole) =>
    causes.flatMap(({ id, inProfiles }) =>
      inProfiles?.rest && inProfiles.kind === whole.kind
        ? proofsIn(whole, id, inProfiles.rest, scaleOf(id))
        : [],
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
