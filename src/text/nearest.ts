function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((row[j] ?? 0) + Number(a[i] !== b[j]), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The candidate that `word` is most likely a misspelling of. */
export function nearest(word: string, candidates: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const distance = (candidate: string): number => {
    const [a, b] = [plain(word), plain(candidate)];
    // Half a name, as `token` is of `tokenFile`, is nearer than its length suggests.
    return Math.min(editDistance(a, b), a.length >= 2 && b.includes(a) ? 1.5 : Infinity);
  };
  return candidates.toSorted((a, b) => distance(a) - distance(b))[0] ?? '';
}
