/**
 * Gives a function that makes equal strings one, in place. Each string in a checkpoint is read as a copy of its
 * own, and names of families, nodes, containers and images come up thousands of times.
 */
export function stringSharer(): <Value>(value: Value) => Value {
  const known = new Map<string, string>();

  function share(value: unknown): unknown {
    if (typeof value === 'string') return known.get(value) ?? known.set(value, value).get(value);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    // An array is read with room for 16 more.
    if (Array.isArray(value)) return value.map(share);
    if (value instanceof Map) return new Map([...value].map(([key, entry]) => [share(key), share(entry)]));
    const fields = value as Record<string, unknown>;
    for (const key in fields) if (typeof fields[key] !== 'number') fields[key] = share(fields[key]);
    return value;
  }

  return share as <Value>(value: Value) => Value;
}
