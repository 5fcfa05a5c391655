// Which stacks belong to a finding that the metrics raised.
import type { ProfileKind, Stack } from '../model/profile.js';
import type { Component } from '../model/target.js';
import { MiB } from '../model/units.js';
import { totalOf } from './figures.js';
import type { InProfiles } from './from-profiles.js';
import { type Signature, SIGNATURES } from './signatures.js';
import {
  type Comparison,
  isSameFault,
  type Lead,
  leadOf,
  only,
  signatureFinder,
  signedLeads,
} from './leads.js';

/** Less may be chance: a heap profile has one sample for each 512 KiB, and goroutines come and go with requests. */
const NOTICEABLE = { heap: 3 * MiB, goroutine: 50 };

interface Cause {
  id: string;
  inProfiles?: InProfiles;
}

interface Sorted {
  whole: Comparison;
  signatureOf: (stack: Stack) => Signature | undefined;
  signed: Lead[];
  /** By the causes that were asked about. They are asked at every poll. */
  leads: Map<string, Lead | undefined>;
}

const sortings = new WeakMap<Comparison, Sorted>();

function names({ heap, goroutine }: Signature, cause: string): boolean {
  return heap?.cause === cause || goroutine?.cause === cause;
}

export class Attribution {
  private readonly sorted: Sorted[];

  constructor(
    readonly comparisons: Comparison[],
    readonly component: Component,
  ) {
    this.sorted = comparisons.map((whole) => {
      const signatureOf = signatureFinder(whole.kind, component);
      const sorted = sortings.get(whole) ?? {
        whole,
        signatureOf,
        signed: signedLeads(whole, signatureOf),
        leads: new Map(),
      };
      sortings.set(whole, sorted);
      return sorted;
    });
  }

  /** The cause that the growth belongs to, if `guess` is only a guess and a signature says otherwise. */
  overrules(guess: Cause): string | undefined {
    const kind = guess.inProfiles?.kind;
    const signature = kind && this.dominant(kind);
    if (!signature || names(signature, guess.id)) return undefined;
    return signature[this.dominant('goroutine') === signature ? 'goroutine' : kind]?.cause;
  }

  /** What to tell of a finding of `cause`, the most telling first. `open` are all the causes found on its subject. */
  leadsOf(cause: Cause, open: string[]): Lead[] {
    const [heap, goroutines] = (['heap', 'goroutine'] as const).map((kind) => {
      const sorted = this.sorted.find(({ whole }) => whole.kind === kind);
      const key = [cause.id, ...open].join();
      if (sorted && !sorted.leads.has(key)) sorted.leads.set(key, leadFor(cause, open, sorted));
      return sorted?.leads.get(key);
    });
    if (!heap || !goroutines) return [heap, goroutines].filter((lead) => lead !== undefined);
    // Memory says most, as long as it is this finding's.
    const own = cause.inProfiles?.kind !== 'goroutine' || isSameFault(goroutines, heap);
    return own && heap.suspects[0]?.name !== 'runtime.malg' ? [heap, goroutines] : [goroutines, heap];
  }

  private dominant(kind: ProfileKind): Signature | undefined {
    const { whole, signed: [lead] = [] } = this.sorted.find((each) => each.whole.kind === kind) ?? {};
    if (!whole?.earlier || !lead) return undefined;
    const growth = totalOf(whole.latest) - totalOf(whole.earlier);
    return lead.amount >= Math.max(NOTICEABLE[kind], growth / 2) ? lead.signature : undefined;
  }
}

function leadFor(cause: Cause, open: string[], { whole, signatureOf, signed }: Sorted): Lead | undefined {
  const takesRest = cause.inProfiles !== undefined || !SIGNATURES.some((each) => names(each, cause.id));
  const isOurs = (signature: Signature | undefined): boolean =>
    (signature !== undefined && names(signature, cause.id)) ||
    (takesRest && !open.some((other) => signature && names(signature, other)));
  const all = leadOf(
    whole,
    only(whole, (stack) => isOurs(signatureOf(stack))),
  );
  const chief = signed.find(({ signature, amount }) => isOurs(signature) && amount >= all.amount / 2);
  const amount = chief?.amount ?? all.suspects[0]?.flat ?? 0;
  // One profile also has all that the process needs, so only what outweighs that says anything.
  const least = Math.max(NOTICEABLE[whole.kind], whole.earlier ? 0 : totalOf(whole.latest) / 2);
  // Every healthy controller is mostly informers, so of one profile only a signature with a pile counts.
  const ordinary = !whole.earlier && chief && amount < (chief.signature?.[whole.kind]?.pile ?? Infinity);
  return amount >= least && !ordinary ? (chief ?? all) : undefined;
}
