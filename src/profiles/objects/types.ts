import type { ObjectSummary, TypeFigures } from '../../model/profile.js';

/** The runtime's own types, of which every leak is made. */
const BUILT_IN =
  /^(?:\[|\(|(?:javax?|jdk|sun|com\.sun|kotlin|scala)\.)|\[\]$|^(?:Object|Array|ArrayBuffer|Buffer|Map|Set|Promise|Function|Date|string|number|symbol|bigint|RegExp)$/;
/** A type is in step with the one that gained most bytes if it gained at least one object for so many of those. */
const MAX_OBJECTS_FOR_ONE = 100;
const MIN_OBJECTS = 10;
const MAX_LEADING = 3;

/** The types of a dump, or what they have gained since an earlier one. The most bytes first. */
export function compareTypes(later: ObjectSummary, earlier?: ObjectSummary): TypeFigures[] {
  const byName = new Map<string, TypeFigures>();
  for (const [sign, types] of [[1, later.types] as const, [-1, earlier?.types ?? []] as const]) {
    for (const { name, bytes, objects } of types) {
      const sum = byName.get(name) ?? { name, bytes: 0, objects: 0 };
      byName.set(name, { name, bytes: sum.bytes + sign * bytes, objects: sum.objects + sign * objects });
    }
  }
  return [...byName.values()]
    .filter(({ bytes, objects }) => bytes !== 0 || objects !== 0)
    .sort((a, b) => b.bytes - a.bytes || (a.name < b.name ? -1 : 1));
}

/** The application's own types that grow in step with the arrays and strings, which are only what they hold. */
export function typesInStep(types: TypeFigures[]): TypeFigures[] {
  const minObjects = Math.max(MIN_OBJECTS, (types[0]?.objects ?? 0) / MAX_OBJECTS_FOR_ONE);
  return types
    .filter(({ name, objects }) => objects >= minObjects && !BUILT_IN.test(name))
    .slice(0, MAX_LEADING);
}

export function inStepFirst(types: TypeFigures[]): TypeFigures[] {
  return [...new Set([...typesInStep(types), ...types])];
}
