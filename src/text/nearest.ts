import editDistance from 'leven';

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
