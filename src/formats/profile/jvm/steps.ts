// Gives a JVM's classes and fields the names that they have in the user's code.
import {
  type ObjectGraph,
  type ObjectType,
  ROOT,
  STEP,
  type Step,
  type Steps,
} from '../../../profiles/objects/graph.js';

/** The fields of these are their workings, and no part of a path. */
const COLLECTION =
  /^java\.util\.(?:concurrent\.)?(?!Thread|Fork)[\w$]*(?:Map|Set|List|Queue|Deque|Vector|Hashtable|Properties|Collection)[\w$]*$|^java\.lang\.ThreadLocal\$ThreadLocalMap/;
const COLLECTION_NODE = /^java\.(?:util\..*|lang\.ThreadLocal\$ThreadLocalMap)\$(?:\w*Node|Entry|TreeBin)$/;
const CONTENTS =
  /^java\.(?:lang\.(?:String|AbstractStringBuilder)\.value|nio\.\w+Buffer\.hb|io\.\w+\.buf|util\.concurrent\.atomic\.AtomicReferenceArray\.array)$/;
const THREAD_LOCAL_ENTRY = 'java.lang.ThreadLocal$ThreadLocalMap$Entry';
/** It marks what a weak, soft or phantom reference refers to, until `finishSteps` takes those out. */
const WEAK: Step = { text: '.referent' };

export function isJdk(name: string): boolean {
  return /^(?:javax?|jdk|sun|com\.sun)\./.test(name);
}

/** As `jcmd` writes it, but without the address that makes a lambda's class differ from run to run. */
export function className(name: string): string {
  return name.replace(/[/+](?:0x[\da-f]+|\d+)(?=;?$)/, '').replaceAll('/', '.');
}

export function typeOfClass(name: string): ObjectType {
  return { name, isPart: name.startsWith('[') || name === 'java.lang.Class' || COLLECTION.test(name) };
}

/** `owner` is the class that declares the field. */
export function fieldStep(steps: Steps, owner: string, field: string): number {
  if (owner === 'java.lang.ref.Reference' && (field === 'referent' || field === 'discovered'))
    return steps.indexOf(WEAK);
  if (CONTENTS.test(`${owner}.${field}`)) return STEP.inside;
  if (!COLLECTION.test(owner)) return steps.indexOf({ text: `.${field}` });
  return field === 'key' ? STEP.key : /^(?:value|val|item|element)$/.test(field) ? STEP.value : STEP.inside;
}

export function staticStep(steps: Steps, owner: string, field: string): number {
  // The JVM lists what it keeps for a class as fields in angle brackets.
  if (field.startsWith('<')) return STEP.detour;
  return steps.indexOf({ text: `${owner}.${field}`, startsPath: true, heldBy: 'static field' });
}

function forEachReference(
  { firstReference, typeOf }: ObjectGraph,
  visit: (reference: number, type: number, object: number) => void,
): void {
  for (let object = 0; object < typeOf.length; object++) {
    const end = firstReference[object + 1] ?? 0;
    const type = typeOf[object] ?? 0;
    for (let reference = firstReference[object] ?? 0; reference < end; reference++)
      visit(reference, type, object);
  }
}

/** Does what needs the targets: takes out weak references, and names a ThreadLocal's values after its field. */
export function finishSteps(graph: ObjectGraph, steps: Steps): void {
  const { targets, stepOf, typeOf, types, firstReference } = graph;
  const weak = steps.indexOf(WEAK);
  const isNode = types.map(({ name }) => COLLECTION_NODE.test(name));
  const entryType = types.findIndex(({ name }) => name === THREAD_LOCAL_ENTRY);
  const entriesOf = new Map<number, number[]>();
  const isKeyType: boolean[] = types.map(() => false);
  forEachReference(graph, (reference, type, object) => {
    const target = targets[reference] ?? ROOT;
    if (stepOf[reference] === STEP.value && isNode[typeOf[target] ?? 0]) stepOf[reference] = STEP.inside;
    if (stepOf[reference] !== weak) return;
    targets[reference] = ROOT;
    if (type !== entryType || target === ROOT) return;
    isKeyType[typeOf[target] ?? 0] = true;
    if (!entriesOf.get(target)?.push(object)) entriesOf.set(target, [object]);
  });
  forEachReference(graph, (reference, type) => {
    const target = targets[reference] ?? ROOT;
    const entries = isKeyType[typeOf[target] ?? 0] && entriesOf.get(target);
    const { text, entry, heldBy, startsPath } = (entries && steps.all[stepOf[reference] ?? 0]) || {};
    if (!entries || text === undefined || entry || (startsPath && heldBy !== 'static field')) return;
    entriesOf.delete(target);
    const field = startsPath ? text : (types[type]?.name ?? '') + text;
    const step = steps.indexOf({
      text: `${field}.get()`,
      startsPath: true,
      heldBy: 'ThreadLocal',
      entry: 'value',
    });
    for (const object of entries)
      for (let at = firstReference[object] ?? 0; at < (firstReference[object + 1] ?? 0); at++)
        if (stepOf[at] === STEP.value) stepOf[at] = step;
  });
}
