// A container's environment and arguments may hold secrets, so only a number is ever taken from them.
import type { HeapLimit } from '../model/pod.js';
import { MiB } from '../model/units.js';
import { countOf, type Fields, numberOf, objectOf, objectsOf, textOf } from './json.js';
import { parseQuantity } from './quantity.js';

const HOLDS_FLAGS = /(?:OPTS|OPTIONS|ARGS|FLAGS|_MEM)$/;
const XMX = /(?:^|[\s"'=])-(?:Xmx|XX:MaxHeapSize=)(\d{1,15})([kmgt]?)(?![\w.])/gi;
const RAM_PERCENTAGE = /-XX:MaxRAMPercentage=(\d{1,3}(?:\.\d{1,6})?)/g;
const OLD_SPACE = /--max[-_]old[-_]space[-_]size[= ](\d{1,9})\b/g;
const GO_LIMIT = /^(\d{1,19})(?:([KMGT])i)?B?$/;

function scaled([, digits, prefix]: RegExpExecArray): number | undefined {
  const bytes = numberOf(Number(digits) * 1024 ** (prefix ? ' kmgt'.indexOf(prefix.toLowerCase()) : 0));
  return bytes === 0 ? undefined : bytes;
}

function quantityOf(value: unknown): number | undefined {
  return numberOf(value) ?? parseQuantity(textOf(value) ?? '');
}

/** What a `resourceFieldRef` to the container's own memory puts in a variable. */
function fromResources({ name, resources }: Fields, reference: Fields): number | undefined {
  const [, kind = ''] = /^(limits|requests)\.memory$/.exec(textOf(reference.resource) ?? '') ?? [];
  if ((textOf(reference.containerName) ?? name) !== name) return undefined;
  const bytes = quantityOf(objectOf(objectOf(resources)[kind]).memory);
  // The API server prints a divisor that was left out as "0".
  return bytes && Math.ceil(bytes / Math.max(1, quantityOf(reference.divisor) ?? 1));
}

/** The limit that a container's spec gives its runtime's heap. */
export function heapLimitOf(container: Fields): HeapLimit | undefined {
  const { env, command, args } = container;
  const sizes = new Map<unknown, number | undefined>();
  // As in `-Xmx$(MEMORY_MB)m`. Only sizes are put in, so the text cannot grow much.
  const expanded = (text: string): string =>
    text.replace(/\$\((\w+)\)/g, (whole, name) => String(sizes.get(name) ?? whole));
  const variables = objectsOf(env).map(({ name, value, valueFrom }) => {
    const size = valueFrom
      ? fromResources(container, objectOf(objectOf(valueFrom).resourceFieldRef))
      : countOf(value);
    if (size !== undefined) sizes.set(name, size);
    return { name, value: size === undefined ? textOf(value) : String(size) };
  });
  const valuesOf = (test: (name: string) => boolean): unknown[] =>
    variables.filter(({ name }) => test(textOf(name) ?? '')).map(({ value }) => value);
  // In the order in which the JVM lets one override another.
  const flags = [
    valuesOf((name) => name === 'JAVA_TOOL_OPTIONS'),
    valuesOf((name) => HOLDS_FLAGS.test(name) && !/^(?:JAVA_TOOL|_JAVA)_OPTIONS$/.test(name)),
    command,
    args,
    valuesOf((name) => name === '_JAVA_OPTIONS'),
  ]
    .flat()
    .filter((word) => typeof word === 'string')
    .join(' ');
  const words = expanded(flags);
  const last = (pattern: RegExp): RegExpExecArray | undefined => [...words.matchAll(pattern)].at(-1);

  const xmx = last(XMX);
  const bytes = xmx && scaled(xmx);
  if (bytes) return { setting: '-Xmx', bytes };
  const percent = Number(last(RAM_PERCENTAGE)?.[1]);
  if (percent > 0) return { setting: 'MaxRAMPercentage', percent };
  const mebibytes = Number(last(OLD_SPACE)?.[1]);
  if (mebibytes > 0) return { setting: '--max-old-space-size', bytes: mebibytes * MiB };
  const go = GO_LIMIT.exec(expanded(textOf(valuesOf((name) => name === 'GOMEMLIMIT').at(-1)) ?? ''));
  const goBytes = go && scaled(go);
  return goBytes ? { setting: 'GOMEMLIMIT', bytes: goBytes } : undefined;
}

/** The least of a container's spec that `heapLimitOf` reads back as this limit. */
export function heapLimitSpec({ setting, bytes = 0, percent = 0 }: HeapLimit): Fields {
  if (setting === 'GOMEMLIMIT') return { env: [{ name: setting, value: String(bytes) }] };
  if (setting === '-Xmx') return { args: [`-Xmx${bytes}`] };
  return {
    args: [setting === 'MaxRAMPercentage' ? `-XX:${setting}=${percent}` : `${setting}=${bytes / MiB}`],
  };
}
