// Picks the places where memory piles up: the map or the array, and not the root above it or the entries in it.
import type { HeldBy, Holder, ObjectSummary, Place } from '../../model/profile.js';
import { KiB } from '../../model/units.js';
import { Numbering } from '../figures.js';

/** A holder has at least so many bytes, and such a share of the heap, or of its growth. */
const MIN_HOLDER = { bytes: 64 * KiB, share: 0.005 };
/** With fewer entries than this in each, a collection is only a step on the way. */
const MIN_ENTRIES = 5;
/** A holder inside a collection is named by itself if only this share of the entries lead to it. */
const MAX_INNER_SHARE = 0.25;
/** The most things that are no collections and are still named by themselves there. */
const MAX_INNER_OBJECTS = 8;
/** How far below a holder the code that made its entries is looked for. */
const MAX_SOURCE_STEPS = 3;
const MAX_PATH_STEPS = 16;

const TIMERS = /^(?:Timeout|TimersList)$|DelayedWorkQueue$|^java\.util\.TaskQueue$/;
const LISTENERS = /\._events(?:\.[^.]+|\[.*\])$|(?:listener|subscriber|observer)(?:s|list)?$/i;
const LISTENER_TYPE = /(?:Listener|Subscriber|Observer)$/;

/** A place, with what it has gained since an earlier dump. With one dump, that is all that it has. */
interface Gain {
  place: Place;
  parent?: Gain;
  children: Gain[];
  /** What it reaches, and of that what is in no place beyond it. */
  reached: number;
  own: number;
  retained: number;
  entries: number;
}

interface Candidate {
  gain: Gain;
  /** Without the holders inside it. */
  bytes: number;
  entries: number;
}

/** Numbers each different path. One that starts anew at a variable is the same however that was reached. */
function pathIds(places: Place[], known: Numbering): number[] {
  const ids: number[] = [];
  for (const { parent, step, type, startsPath } of places) {
    const key = `${startsPath ? (places[parent]?.file ?? '') : (ids[parent] ?? '')} ${step} ${type}`;
    ids.push(known.of(key));
  }
  return ids;
}

function gainsOf(places: Place[]): Gain[] {
  const gains: Gain[] = [];
  for (const place of places) {
    const { reached, retained, entries } = place;
    const gain = {
      place,
      parent: gains[place.parent],
      children: [],
      reached,
      own: reached,
      retained,
      entries,
    };
    gains.push(gain);
    if (!gain.parent) continue;
    gain.parent.children.push(gain);
    gain.parent.own -= reached;
  }
  return gains;
}

function gainsSince(earlier: Place[], later: Place[]): Gain[] {
  const known = new Numbering();
  const [before, gains] = [gainsOf(earlier), gainsOf(later)];
  const [idsBefore, ids] = [pathIds(earlier, known), pathIds(later, known)];
  for (const figure of ['own', 'retained', 'entries'] as const) {
    const sumsOf = (all: Gain[], idOf: number[]): Float64Array => {
      const sums = new Float64Array(known.size);
      idOf.forEach((id, at) => (sums[id] = (sums[id] ?? 0) + (all[at]?.[figure] ?? 0)));
      return sums;
    };
    const [had, has] = [sumsOf(before, idsBefore), sumsOf(gains, ids)];
    // Places that have one path share what it had.
    gains.forEach((gain, at) => (gain[figure] *= 1 - (had[ids[at] ?? 0] ?? 0) / (has[ids[at] ?? 0] || 1)));
  }
  for (const gain of gains.toReversed())
    gain.reached = gain.children.reduce((sum, child) => sum + child.reached, gain.own);
  return gains;
}

const bytesOf = (picks: Candidate[]): number => picks.reduce((sum, { bytes }) => sum + bytes, 0);
const isShared = ({ gain, bytes }: Candidate): boolean => gain.retained < bytes / 2;

/** Whether it has many new entries, which at their usual size make up half of `bytes`. */
function hasPiledUp({ place, entries }: Gain, bytes: number): boolean {
  const isMany = place.entries >= MIN_ENTRIES * (place.isChain ? 1 : place.instances);
  return isMany && entries >= 1 && (entries / place.entries) * place.reached >= bytes / 2;
}

/** The holders at and beyond a place, given those beyond it. */
function pick(gain: Gain, inner: Candidate[], minBytes: number): Candidate[] {
  const { place } = gain;
  const apart = inner.filter(
    ({ gain: { place: other }, entries }) =>
      other.instances <= MAX_INNER_SHARE * place.entries &&
      (entries > 0 || other.instances <= MAX_INNER_OBJECTS),
  );
  const bytes = gain.reached - bytesOf(apart);
  if (bytes >= minBytes && hasPiledUp(gain, bytes)) return [{ gain, bytes, entries: gain.entries }, ...apart];

  // A list that is linked both ways is reached half from each end, and only its owner retains it.
  const halves = inner.filter((each) => each.gain.parent?.parent === gain || each.gain.parent === gain);
  const chains = halves.filter((each) => each.gain.place.isChain && isShared(each));
  if (chains.length > 1 && gain.retained >= bytesOf(chains) / 2) {
    const rest = inner.filter((each) => !chains.includes(each));
    const entries = chains.reduce((sum, each) => sum + each.entries, 0);
    return [{ gain, bytes: gain.reached - bytesOf(rest), entries }, ...rest];
  }

  // One large thing, such as a string or a buffer that is appended to.
  const alone = { gain, bytes: gain.own, entries: 0 };
  return gain.own >= minBytes && !isShared(alone) ? [alone, ...inner] : inner;
}

/** From the last variable or static field on. */
function pathTo(gain: Gain): { path: string; start: Gain } {
  const steps = [gain.place.step];
  let start = gain;
  while (!start.place.startsPath && start.parent?.parent) steps.unshift((start = start.parent).place.step);
  if (steps.length > MAX_PATH_STEPS) steps.splice(MAX_PATH_STEPS / 2, steps.length - MAX_PATH_STEPS, '…');
  return { path: steps.join(''), start };
}

const isUsersCode = ({ file }: Place): boolean => file !== undefined && !file.startsWith('node:');

/** The nearest class or function of the user's that nearly each entry has, such as a timer's callback. */
function sourceOfEntries(gain: Gain, entries: number): Place | undefined {
  let level = [gain];
  for (let steps = 0; steps <= MAX_SOURCE_STEPS; steps++, level = level.flatMap(({ children }) => children)) {
    const found = level.find(
      ({ place }) => isUsersCode(place) && (place.isChain ?? place.instances >= entries / 4),
    );
    if (found) return found.place;
  }
  return undefined;
}

function typeOfEntries({ place, children }: Gain): string | undefined {
  if (place.isChain) return place.type;
  const entries = children.filter((child) => child.place.step.endsWith(']') || child.place.step === '.<key>');
  const chains = children.flatMap((child) => [child, ...child.children]).filter((each) => each.place.isChain);
  return (entries.length > 0 ? entries : chains).toSorted((a, b) => b.reached - a.reached)[0]?.place.type;
}

function heldByOf(path: string, { type }: Place, holds = '', start: Place): HeldBy | undefined {
  if (TIMERS.test(type) || TIMERS.test(holds)) return 'timer';
  if (LISTENERS.test(path) || LISTENER_TYPE.test(holds)) return 'listeners';
  return type.includes('ThreadLocal') ? 'ThreadLocal' : start.heldBy;
}

function toHolder(picked: Candidate): Holder {
  const { gain, bytes, entries } = picked;
  const { type, instances, isChain } = gain.place;
  const { path, start } = pathTo(gain);
  const holds = entries > 0 ? typeOfEntries(gain) : undefined;
  const closure = start.place.heldBy === 'closure' ? start.parent : undefined;
  const variableFile = closure?.place.file;
  const method = start.place.heldBy === 'local variable' ? start.place : undefined;
  const { file = variableFile, line } = method ?? sourceOfEntries(gain, entries) ?? {};
  const shared = isShared(picked);
  const earlierBytes = Math.round(
    shared ? gain.place.reached - gain.reached : gain.place.retained - gain.retained,
  );
  return {
    path,
    type,
    bytes: Math.round(shared ? bytes : Math.min(bytes, gain.retained)),
    earlierBytes: earlierBytes > 0 ? earlierBytes : undefined,
    objects: Math.round(entries),
    isChain,
    holds,
    heldBy: heldByOf(path, gain.place, holds, start.place),
    reachedFrom: closure && pathTo(closure).path + (variableFile === undefined ? '' : ` in ${variableFile}`),
    instances: instances > 1 && !isChain ? instances : undefined,
    shared: shared || undefined,
    file,
    line,
  };
}

/** What holds the memory of a dump, or what it has gained since an earlier one. The largest first. */
export function findHolders(later: ObjectSummary, earlier?: ObjectSummary): Holder[] {
  const gains = earlier ? gainsSince(earlier.places ?? [], later.places ?? []) : gainsOf(later.places ?? []);
  const minBytes = Math.max(MIN_HOLDER.bytes, MIN_HOLDER.share * (later.bytes - (earlier?.bytes ?? 0)));
  const picks = new Map<Gain, Candidate[]>();
  for (const gain of gains.toReversed()) {
    const inner = gain.children.flatMap((child) => picks.get(child) ?? []);
    picks.set(gain, gain.parent ? pick(gain, inner, minBytes) : inner);
  }
  return (picks.get(gains[0] as Gain) ?? []).map(toHolder).sort((a, b) => b.bytes - a.bytes);
}
