// Reduces an object graph to its types and places, which are small enough to keep and to compare.
import { getOrMake } from '../../model/collections.js';
import type { ObjectSummary, Place, TypeFigures } from '../../model/profile.js';
import { KiB } from '../../model/units.js';
import { narrowed, release, type Sizes } from './arrays.js';
import { retainedSizes } from './dominators.js';
import { type ObjectGraph, type ObjectType, ROOT, type Step } from './graph.js';
import { findPaths, type Paths } from './paths.js';

/** The places beyond one that reaches less than this are not told apart. */
const MIN_DIVIDED = { bytes: 16 * KiB, share: 1 / 50_000 };
const MAX_PLACES = 500_000;
/** The most steps in which a chain comes round to an object like the last. */
const MAX_LINK_STEPS = 8;

/** A place while it is filled. */
interface OpenPlace {
  place: Place;
  index: number;
  step: number;
  type: number;
  keys: number;
  values: number;
  /** Where each step and type lead from here. */
  next: Map<number, OpenPlace>;
}

function countTypes({ types, typeOf, sizeOf }: ObjectGraph): TypeFigures[] {
  const byName = new Map<string, TypeFigures>();
  const figuresOf = types.map(({ name }) => getOrMake(byName, name, () => ({ name, bytes: 0, objects: 0 })));
  for (let object = ROOT + 1; object < typeOf.length; object++) {
    const figures = figuresOf[typeOf[object] ?? 0] as TypeFigures;
    figures.bytes += sizeOf[object] ?? 0;
    figures.objects++;
  }
  return [...byName.values()].filter(({ objects }) => objects > 0);
}

class Places {
  readonly all: OpenPlace[] = [];

  constructor(private readonly graph: ObjectGraph) {
    this.add(-1, 0, graph.typeOf[ROOT] ?? 0);
  }

  /** Where an object of `type` belongs that `step` leads to. That is an earlier place for a link of a chain. */
  after(from: OpenPlace, step: number, type: number): OpenPlace {
    const key = step * this.graph.types.length + type;
    let next = from.next.get(key);
    if (!next && this.all.length >= MAX_PLACES) return from;
    if (!next)
      from.next.set(key, (next = this.earlier(from, step, type) ?? this.add(from.index, step, type)));
    return next;
  }

  private earlier(from: OpenPlace, step: number, type: number): OpenPlace | undefined {
    if (this.graph.steps[step]?.entry) return undefined;
    let open: OpenPlace | undefined = from;
    for (let steps = 0; open && steps < MAX_LINK_STEPS; steps++, open = this.all[open.place.parent])
      if (open.step === step && open.type === type) return open;
    return undefined;
  }

  private add(parent: number, step: number, type: number): OpenPlace {
    const { text, startsPath, heldBy, ...source }: Step = this.graph.steps[step] ?? {};
    const { name, ...definition } = this.graph.types[type] as ObjectType;
    const { file, line } = source.file === undefined ? definition : source;
    const place: Place = {
      parent,
      step: text ?? (parent > 0 ? `.(${name})` : `(${name})`),
      startsPath,
      heldBy,
      type: name,
      file,
      line,
      instances: 0,
      entries: 0,
      retained: 0,
      reached: 0,
    };
    const open = { place, index: this.all.length, step, type, keys: 0, values: 0, next: new Map() };
    this.all.push(open);
    return open;
  }
}

function findPlaces(graph: ObjectGraph, retained: Sizes, { order, count, arrival, reached }: Paths): Place[] {
  const { firstReference, targets, stepOf, typeOf, steps, types } = graph;
  const places = new Places(graph);
  const isKey = Uint8Array.from(steps, ({ entry }) => Number(entry === 'key'));
  const isValue = Uint8Array.from(steps, ({ entry }) => Number(entry === 'value'));
  const isUnnamed = Uint8Array.from(steps, ({ text }) => Number(text === undefined));
  const isPart = Uint8Array.from(types, (type) => Number(type.isPart === true));
  const minDivided = Math.max(MIN_DIVIDED.bytes, MIN_DIVIDED.share * (reached[ROOT] ?? 0));
  // By object: 0 if it is in no place, or else twice the index plus 2, and 1 more past the first link of a chain.
  const placeOf = new Uint32Array(typeOf.length);
  placeOf[ROOT] = 2;
  for (let at = 0; at < count; at++) {
    const object = order[at] ?? 0;
    const code = placeOf[object] ?? 0;
    if (code === 0) continue;
    const from = places.all[(code >> 1) - 1] as OpenPlace;
    const isDivided = object === ROOT || from.index === 0 || from.place.reached >= minDivided;
    const end = firstReference[object + 1] ?? 0;
    for (let reference = firstReference[object] ?? 0; reference < end; reference++) {
      const step = stepOf[reference] ?? 0;
      const target = targets[reference] ?? 0;
      from.keys += isKey[step] ?? 0;
      from.values += isValue[step] ?? 0;
      if (arrival[target] !== reference + 1) continue;
      const type = typeOf[target] ?? 0;
      if (isUnnamed[step] && isPart[type]) placeOf[target] = code;
      else if (isDivided) {
        const { place, index } = places.after(from, step, type);
        const isLink = index <= from.index;
        placeOf[target] = 2 * index + 2 + (isLink ? 1 : code & 1);
        if (isLink) {
          place.isChain = true;
          place.entries++;
          continue;
        }
        place.instances++;
        // The first link of a chain has the bytes of all the others.
        if (code & 1) continue;
        place.retained += retained[target] ?? 0;
        place.reached += reached[target] ?? 0;
      }
    }
  }
  release(placeOf);
  return places.all.map(({ place, keys, values }) => ({
    ...place,
    entries: Math.max(keys, values, place.isChain ? place.entries + place.instances : 0),
  }));
}

/** Uses the graph up: its arrays are released. */
export function summarize(wide: ObjectGraph): ObjectSummary {
  const graph = {
    ...wide,
    typeOf: narrowed(wide.typeOf, wide.types),
    stepOf: narrowed(wide.stepOf, wide.steps),
  };
  const types = countTypes(graph);
  const totalBytes = types.reduce((sum, { bytes }) => sum + bytes, graph.sizeOf[ROOT] ?? 0);
  const retained = retainedSizes(graph, totalBytes);
  const paths = findPaths(graph, totalBytes);
  const summary = { bytes: retained[ROOT] ?? 0, types, places: findPlaces(graph, retained, paths) };
  release(graph.typeOf, graph.sizeOf, graph.firstReference, graph.targets, graph.stepOf);
  release(retained, paths.order, paths.arrival, paths.reached);
  return summary;
}
