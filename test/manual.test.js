import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from '#tap';
import { PAGES, textOf } from './support/manual.js';
import { ROOT } from './support/programs.js';
import { firstMismatch } from './support/shown.js';

const proseOf = (page) => textOf(page).replace(/```.*?```/gs, '');

const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const links = PAGES.flatMap((page) =>
  Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g), ([, path, anchor]) => ({
    page,
    to: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

t.test('every link leads to a file, and to a heading in it', async (t) => {
  t.strictSame(
    links.filter(
      ({ to, anchor }) => !existsSync(join(ROOT, to)) || (anchor && !anchorsOf(to).includes(anchor)),
    ),
    [],
  );
});

t.test('the README lists every page', async (t) => {
  const listed = links.filter(({ page }) => page === 'README.md').map(({ to }) => to);
  t.strictSame(
    PAGES.filter((page) => /^docs\/[^/]+$/.test(page) && !listed.includes(page)),
    [],
  );
});

t.test('shown output may be cut and wrapped, and its figures may vary, but nothing else', async (t) => {
  const printed = 'Heap: 35 MiB.\n  4,100 listeners in app.js:8, fixed in 1.36.3. Take another.';
  for (const shown of ['Heap: 33 MiB. 4,400\nlisteners in app.js:8,…', '…\n4,000 listeners … Take another.'])
    t.equal(firstMismatch(shown, printed), undefined, shown);
  const stale = [
    'Heap: 70 MiB.',
    'Heap: 35 GiB.',
    'app.js:9',
    'in 1.36.4.',
    'timers',
    'Take another. … Heap:',
  ];
  for (const shown of stale) t.ok(firstMismatch(shown, printed), shown);
});
