// What one dump of objects shows, or what grew between two.
import { getOrMake } from '../../model/collections.js';
import type { Holder, ObjectSummary, TypeFigures } from '../../model/profile.js';
import { findHolders } from './holders.js';

/** The runtime's own types, of which every leak is made. */
const BUILT_IN =
  /^(?:\[|\(|(?:javax?|jdk|sun|com\.sun|kotlin|scala)\.)|^(?:Object|Array|ArrayBuffer|Buffer|Map|Set|Promise|Function|Date|string|number|symbol|bigint|RegExp)$/;
/** A type is in step with the one that gained most bytes if it gained at least one object for so many of those. */
const MAX_OBJECTS_FOR_ONE = 250;
const MIN_OBJECTS = 10;
const MAX_IN_STEP = 3;

export interface ComparedObjects {
  total: number;
  earlierTotal?: number;
  /** Each list has the most bytes first. A class histogram has no holders. */
  holders?: Holder[];
  types: TypeFigures[];
}

function compareTypes(later: ObjectSummary, earlier: ObjectSummary | undefined): TypeFigures[] {
  const byName = new Map<string, TypeFigures>();
  const add = ({ name, bytes, objects }: TypeFigures, times: number): void => {
    const sum = getOrMake(byName, name, () => ({ name, bytes: 0, objects: 0 }));
    sum.bytes += Math.round(times * bytes);
    sum.objects += Math.round(times * objects);
  };
  const listed = new Set(earlier?.types.map(({ name }) => name));
  // What a cut list does not have, it may have had up to its last row of. Growth is then a lower bound.
  const unlisted = earlier?.maxUnlistedBytes ?? 0;
  for (const type of later.types)
    add(type, listed.has(type.name) ? 1 : Math.max(0, 1 - unlisted / (type.bytes || 1)));
  for (const type of earlier?.types ?? [])
    if (later.maxUnlistedBytes === undefined || byName.has(type.name)) add(type, -1);
  return [...byName.values()]
    .filter(({ bytes, objects }) => bytes !== 0 || objects !== 0)
    .sort((a, b) => b.bytes - a.bytes || (a.name < b.name ? -1 : 1));
}

export function compareObjects(later: ObjectSummary, earlier?: ObjectSummary): ComparedObjects {
  const types = compareTypes(later, earlier);
  if (later.places)
    return { total: later.bytes, earlierTotal: earlier?.bytes, types, holders: findHolders(later, earlier) };
  const growth = types.reduce((sum, { bytes }) => sum + bytes, 0);
  return { total: later.bytes, earlierTotal: earlier && later.bytes - growth, types };
}

/** The application's own types that grow in step with the arrays and strings, which are only what they hold. */
export function typesInStep(types: TypeFigures[]): TypeFigures[] {
  const minObjects = Math.max(MIN_OBJECTS, (types[0]?.objects ?? 0) / MAX_OBJECTS_FOR_ONE);
  return types
    .filter(({ name, objects }) => objects >= minObjects && !BUILT_IN.test(name))
    .slice(0, MAX_IN_STEP);
}

export function inStepFirst(types: TypeFigures[]): TypeFigures[] {
  return [...new Set([...typesInStep(types), ...types])];
}
