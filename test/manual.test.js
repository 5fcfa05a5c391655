import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from '#tap';
import { PAGES, textOf } from './support/manual.js';
import { ROOT } from './support/programs.js';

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
