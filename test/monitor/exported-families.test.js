import t from '#tap';
import { recordPage } from '#src/history/page.js';
import { exportedFamilies } from '#src/monitor/exported-families.js';

/** The two families that are exported after each of these pages. */
function exportedAfter(...pages) {
  let history;
  return pages.map((counts, index) => {
    const families = Object.entries(counts)
      .map(([name, series]) => ({ name, series, labels: [] }))
      .sort((a, b) => b.series - a.series);
    const series = families.reduce((sum, family) => sum + family.series, 0);
    history = recordPage(history, 1e9 + 30 * index, { series, families });
    return exportedFamilies(history, { topFamilies: 2, families: [] }).join(' ');
  });
}

t.test('a small family that grows comes before a large one that does not', async (t) => {
  const large = { a: 900, b: 800, c: 700 };
  t.strictSame(exportedAfter({ ...large, d: 10 }, { ...large, d: 70 }), ['a b', 'a d']);
});

t.test('a family keeps its place until another is well ahead', async (t) => {
  const pages = [800, 600, 400].map((b) => ({ a: 900, b, c: 700 }));
  t.strictSame(exportedAfter(...pages), ['a b', 'a b', 'a c']);
});

t.test('a new name counts from its second page', async (t) => {
  const later = { a: 90, b: 80, c: 700 };
  t.strictSame(exportedAfter({ a: 90, b: 80 }, later, later), ['a b', 'a b', 'c a']);
});
