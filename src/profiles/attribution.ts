// Which stacks belong to a finding that the metrics raised.
import { getOrMake } from '../model/collections.js';
import { MiB } from '../model/units.js';
import { type Comparison, groupOf, isSameFault, type StackGroup } from './comparison.js';
import { totalOf } from './figures.js';
import type { ProfiledCause } from './proof.js';
import { type Signature, SIGNATURES } from './signatures.js';

/** Less may be chance: a heap profile has one sample for each 512 KiB, and goroutines come and go with requests. */
const MIN_AMOUNT = { heap: 3 * MiB, goroutine: 50 };

/** By the causes that were asked about. They are asked at every poll. */
const answers = new WeakMap<Comparison, Map<string, StackGroup | undefined>>();

function pointsTo(signature: Signature | undefined, cause: string): boolean {
  return signature?.heap?.cause === cause || signature?.goroutine?.cause === cause;
}

/** The cause that the growth belongs to, if `guess` is only a guess and a signature says otherwise. */
export function overrulingCause(
  comparisons: Comparison[],
  { id, inProfiles }: ProfiledCause,
): string | undefined {
  const dominant = (kind: string | undefined): Signature | undefined => {
    const whole = comparisons.find((each) => each.kind === kind);
    const group = whole?.known[0];
    if (!whole?.earlier || !group) return undefined;
    const growth = totalOf(whole.latest) - totalOf(whole.earlier);
    return group.amount >= Math.max(MIN_AMOUNT[whole.kind], growth / 2) ? group.signature : undefined;
  };
  const signature = dominant(inProfiles?.kind);
  if (!inProfiles || !signature || pointsTo(signature, id)) return undefined;
  return signature[dominant('goroutine') === signature ? 'goroutine' : inProfiles.kind]?.cause;
}

/** What to show of a finding of `cause`, the best evidence first. `open` are all the causes found on its subject. */
export function groupsOfCause(comparisons: Comparison[], cause: ProfiledCause, open: string[]): StackGroup[] {
  const key = [cause.id, ...open].join();
  const groups = comparisons.flatMap((whole) => {
    const known = getOrMake(answers, whole, () => new Map());
    return getOrMake(known, key, () => groupOfCause(whole, cause, open)) ?? [];
  });
  const [heap, goroutines] = groups;
  if (!heap || !goroutines) return groups;
  // Memory says most, as long as it is this finding's.
  const own = cause.inProfiles?.kind !== 'goroutine' || isSameFault(goroutines, heap);
  return own && heap.suspects[0]?.name !== 'runtime.malg' ? groups : [goroutines, heap];
}

function groupOfCause(whole: Comparison, cause: ProfiledCause, open: string[]): StackGroup | undefined {
  if (whole.objects) return cause.inProfiles?.kind === 'heap' ? groupOf(whole, () => true) : undefined;
  const takesRest = cause.inProfiles !== undefined || !SIGNATURES.some((each) => pointsTo(each, cause.id));
  const isOurs = (signature: Signature | undefined): boolean =>
    pointsTo(signature, cause.id) || (takesRest && !open.some((other) => pointsTo(signature, other)));
  const all = groupOf(whole, (stack) => isOurs(whole.signatureOf(stack)));
  const main = whole.known.find(({ signature, amount }) => isOurs(signature) && amount >= all.amount / 2);
  const amount = main?.amount ?? all.suspects[0]?.flat ?? 0;
  // One profile also has all that the process needs, so only what outweighs that says anything.
  const minAmount = Math.max(MIN_AMOUNT[whole.kind], whole.earlier ? 0 : totalOf(whole.latest) / 2);
  // Every healthy controller is mostly informers, so in one profile a signature counts only past its threshold.
  const threshold = main?.signature?.[whole.kind]?.singleProfileThreshold ?? Infinity;
  const ordinary = !whole.earlier && main && amount < threshold;
  return amount >= minAmount && !ordinary ? (main ?? all) : undefined;
}
