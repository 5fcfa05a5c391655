// What `check` has to say, as one page: the outline's blocks, with a card for each finding and charts of what passed.
import type { Outcome } from '../../model/outcome.js';
import type { Judged } from '../../model/report.js';
import { formatCount } from '../../text/format.js';
import type { Block, Row } from '../blocks.js';
import { coveredBy } from '../coverage.js';
import { headline, outline } from '../outline.js';
import { pictureOf } from '../pictures.js';
import { subjectName } from '../subject.js';
import { chartFigure, sparklineList } from './chart.js';
import { standalonePage } from './document.js';
import { type CardContext, findingCard } from './finding-card.js';
import { type Content, html, type Html } from './html.js';
import { badge, lines, prose, table } from './parts.js';

// Together these keep the file under 2 MB.
const ROOM = { shownPerCause: 20, shown: 40, listed: 1000 };
const MAX_CHARTS = 12;
const MAX_ROWS = 1500;

export function toHtml(outcome: Outcome): string {
  const { report, history, alerts, timeless } = outcome;
  const context: CardContext = {
    moment: { now: report.time, skew: 0, saved: true },
    history,
    alerts,
    timeless,
  };
  const body = outline(outcome, ROOM).map((block) => layOut(block, context));
  return standalonePage('check', headline(outcome), body);
}

function layOut(block: Block, context: CardContext): Content {
  switch (block.kind) {
    case 'title':
      return html`<h1 class="${block.tone}">${block.text}</h1>`;
    case 'heading':
      return html`<h2>${block.text}</h2>`;
    case 'paragraph':
      return html`<p>${prose(block.text)}</p>`;
    case 'labelled':
      return html`<p><strong>${block.label}:</strong> ${prose(block.text)}</p>`;
    case 'list':
      return lines(block.items.map(prose));
    case 'code':
      return html`<div class="copyable">
        <pre><code>${block.lines.join('\n')}</code></pre>
      </div>`;
    case 'table':
      return rowsTable(block.head, block.rows);
    case 'sparklines':
      return sparklineList(block.items, true);
    case 'finding':
      return findingCard(block.entry, { id: block.id, open: true }, context);
    case 'passes':
      return passes(block.judged, context);
  }
}

function rowsTable(head: string[], rows: Row[]): Html {
  const line = ({ tone, cells: [first = '', ...others], link }: Row): Html =>
    html`<tr>
      <td>${tone ? badge(tone, first) : first}</td>
      ${others.map((cell, at) => html`<td>${link && at === 0 ? html`<a href="#${link}">${cell}</a>` : cell}</td>`)}
    </tr>`;
  return table(head.join(', '), head, rows.map(line), 'summary');
}

/** The fastest-growing are charted, since those are the passes that a reader may doubt. */
function passes(judged: Judged[], { history, moment }: CardContext): Content {
  const sorted = judged.toSorted((a, b) => (b.rate?.bytesPerSecond ?? 0) - (a.rate?.bytesPerSecond ?? 0));
  const [charted, listed] = [sorted.slice(0, MAX_CHARTS), sorted.slice(MAX_CHARTS, MAX_CHARTS + MAX_ROWS)];
  const rest = judged.length - charted.length - listed.length;
  const card = (each: Judged): Html =>
    html`<div class="card">
      <h3>${subjectName(each.subject)}</h3>
      <p class="muted">${coveredBy([each])}</p>
      ${chartFigure(pictureOf(history, each.subject), { ...moment, now: each.to })}
    </div>`;
  const items = listed.map((each) => ({
    name: subjectName(each.subject),
    chart: pictureOf(history, each.subject).chart,
    text: coveredBy([each]),
  }));
  return [
    charted.length > 0 && html`<div class="charts replicas">${charted.map(card)}</div>`,
    items.length > 0 && sparklineList(items),
    rest > 0 && html`<p>And ${formatCount(rest)} more, none of which grows faster than these.</p>`,
  ];
}
