// The detector sorts millions of short lists. Up to this length, this takes a third of the CPU of `Array.sort`.
export const SHORT_LIST = 64;

export function insertionSort(items: number[]): number[] {
  for (let next = 1; next < items.length; next++) {
    const item = items[next] ?? NaN;
    let place = next;
    for (; place > 0 && (items[place - 1] ?? NaN) > item; place--) items[place] = items[place - 1] ?? NaN;
    items[place] = item;
  }
  return items;
}
