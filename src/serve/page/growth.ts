import type { Finding, Growing } from '../../model/report.js';
import { formatGrowth, GROWING_NOTE, GROWING_TITLE, growingSentence } from '../../report/growing.js';
import { memorySignal } from '../../report/pictures.js';
import type { State } from '../../report/state.js';
import type { ServerContext } from '../context.js';
import { sparkline } from '../../report/html/chart.js';
import { type Content, html } from '../../report/html/html.js';
import { subjectLink } from './cards.js';
import type { Query } from './links.js';
import { MISSING } from '../../report/html/parts.js';
import { matching, subjectNames } from './search.js';
import type { Column } from './sorted-table.js';

export const GROWING: State = { tone: 'info', text: 'Growing' };

export function growingSection(growing: Growing[], query: Query, context: ServerContext): Content {
  const found =
    query.cause === undefined
      ? matching(growing, query, context, ({ subject }) => ({ names: ['growing', ...subjectNames(subject)] }))
      : [];
  return (
    found.length > 0 &&
    html`<section id="growing">
      <div class="heading">
        <h2>${GROWING_TITLE}</h2>
        <p>${GROWING_NOTE}</p>
      </div>
      <ul class="card lines growing">
        ${found.map((each) => {
          const { subject } = each;
          const chart = context.view.chart(subject, memorySignal(subject), each.seconds);
          return html`<li>
            <strong>${subjectLink(subject, query)}</strong>${sparkline(chart, true)}<span
              >${growingSentence(each)}</span
            >
          </li>`;
        })}
      </ul>
    </section>`
  );
}

/** The rate that a subject's findings give, so that its row agrees with their cards. */
export function growthByFindings(findings: Finding[]): number | undefined {
  const rates = findings
    .filter(({ recovering, unconfirmed }) => !recovering && !unconfirmed)
    .flatMap(({ memory, bytesPerSecond }) => memory?.totalBytesPerSecond ?? bytesPerSecond ?? []);
  return rates.length > 0 ? Math.max(...rates) : undefined;
}

export function growthColumn<Row extends { bytesPerSecond?: number; growthNote?: string }>(): Column<Row> {
  return {
    key: 'growth',
    title: 'Growth',
    value: ({ bytesPerSecond }) => bytesPerSecond,
    cell({ bytesPerSecond, growthNote }) {
      if (bytesPerSecond === undefined) return MISSING;
      if (!(bytesPerSecond > 0)) return html`<span class="muted">no trend</span>`;
      return [formatGrowth(bytesPerSecond), growthNote && html`<small>${growthNote}</small>`];
    },
  };
}
