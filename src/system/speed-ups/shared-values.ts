// Names of families, nodes, workloads and images come up thousands of times, and each is read as a copy of its own.
// At 1,000 nodes, keeping one saves 12 MiB of a restored history, and 5 MiB of the listed pods.

const MAX_VALUES = 4096;
const MAX_KEY_LENGTH = 512;

/** Gives the value that came first with the same key, among the latest few thousand. */
export function createSharer<Value>(): (key: string, value: Value) => Value {
  const recent = new Map<string, Value>();
  return (key, value) => {
    if (key.length > MAX_KEY_LENGTH) return value;
    if (recent.size === MAX_VALUES) recent.clear();
    if (!recent.has(key)) recent.set(key, value);
    return recent.get(key) ?? value;
  };
}

const shareText = createSharer<string>();

/** Shares every string within `value`, which it may change. */
export function shareStrings<Value>(value: Value): Value {
  if (typeof value === 'string') return shareText(value, value) as Value;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  // A copy, since an array is deserialised with room for 16 more.
  if (Array.isArray(value)) return value.map(shareStrings) as Value;
  if (value instanceof Map) return new Map(shareStrings([...value])) as Value;
  for (const key in value) if (typeof value[key] !== 'number') value[key] = shareStrings(value[key]);
  return value;
}
