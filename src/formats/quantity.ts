const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;

/** A Kubernetes quantity, such as `128Mi`, `1500m` or `129e6`. */
export function parseQuantity(text: string): number | undefined {
  const [, digits, binary, decimal, exponent = '0'] = QUANTITY.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const power = decimal ? 3 * ('num kMGTPE'.indexOf(decimal) - 3) : exponent;
  const value = Number(`${digits}e${power}`) * (binary ? 1024 ** ' KMGTPE'.indexOf(binary) : 1);
  return Number.isFinite(value) ? value : undefined;
}
