import { formatCount } from '../../text/format.js';
import { type Content, html } from '../../report/html/html.js';

/** One page of `items`, and the links to its neighbours. A page that does not exist gives the nearest. */
export function paged<Item>(
  items: Item[],
  options: { name: string; size: number; page: string | undefined; link: (page: string) => string },
): { shown: Item[]; pager: Content } {
  const { name, size, link } = options;
  const pages = Math.ceil(items.length / size);
  const page = Math.max(1, Math.min(pages, Math.floor(Number(options.page)) || 1));
  const start = (page - 1) * size;
  const shown = items.slice(start, start + size);
  const pager =
    pages > 1 &&
    html`<nav class="pager" aria-label="Pages of ${name}">
      <span
        >${formatCount(start + 1)}–${formatCount(start + shown.length)} of ${formatCount(items.length)}</span
      >
      ${page > 1 && html`<a class="button" rel="prev" href="${link(String(page - 1))}">Previous</a>`}
      ${page < pages && html`<a class="button" rel="next" href="${link(String(page + 1))}">Next</a>`}
    </nav>`;
  return { shown, pager };
}
