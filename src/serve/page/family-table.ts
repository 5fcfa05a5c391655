import { isStructural, type LabelCensus } from '../../model/census.js';
import type { FamilyView, PathView } from '../../model/view.js';
import { type Content, html, type Html, joined } from '../../report/html/html.js';
import { numberHead, table } from '../../report/html/parts.js';
import { formatCount, plural } from '../../text/format.js';
import { heading } from './layout.js';

const SHOWN = 10;
const LABELS_SHOWN = 3;

/** The fastest-growing families of a page, then the largest of the rest. */
export function familyTables({ path, page }: PathView): Content {
  if (!page || page.families.length === 0) return undefined;
  const growing = page.families.filter((family) => rateOf(family) > 0).sort((a, b) => rateOf(b) - rateOf(a));
  const largest = page.families.toSorted((a, b) => b.series - a.series);
  const shown = new Set([...growing.slice(0, SHOWN), ...largest.slice(0, SHOWN)]);
  const title = `Families on ${path}`;
  const note = [
    page.truncated && 'The page was cut short, so these are lower bounds. ',
    `${plural(page.series, 'series', 'series')} in all. `,
    growing.length > 0
      ? 'The fastest-growing come first, then the largest.'
      : 'None has been seen to grow; these are the largest.',
  ];
  const head = ['Family', numberHead('Series'), numberHead('Per hour'), 'Labels with the most values'];
  return html`<section>${heading(title, note, 'h3')}${table(title, head, [...shown].map(line))}</section>`;
}

function rateOf(family: FamilyView): number {
  return family.seriesPerHour() ?? 0;
}

function line(family: FamilyView): Html {
  const rate = rateOf(family);
  const labels = family.labels.filter((label) => !isStructural(label)).slice(0, LABELS_SHOWN);
  return html`<tr>
    <th scope="row" class="name">${family.name}</th>
    <td class="number" data-title="Series">${formatCount(family.series)}</td>
    <td class="number" data-title="Per hour">
      ${rate > 0 ? html`<strong>+${formatCount(rate)}</strong>` : rate < 0 && formatCount(rate)}
    </td>
    <td class="wide">${joined(labels.map(labelText), '; ')}</td>
  </tr>`;
}

function labelText({ name, values, estimated, examples }: LabelCensus, rank: number): Html {
  const example = rank === 0 && examples[0];
  return html`<code>${name}</code>
    ${estimated && 'about '}${plural(values, 'value')}${example && html`<span class="muted">, such as ${example}</span>`}`;
}
