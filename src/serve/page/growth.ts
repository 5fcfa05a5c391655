import type { Finding, Growing } from '../../model/report.js';
import { formatGrowth, GROWING_NOTE, GROWING_TITLE, growingSentence } from '../../report/growing.js';
import type { ServerContext } from '../context.js';
import { sparkline } from '../../report/html/chart.js';
import { type Content, html } from '../../report/html/html.js';
import { subjectLink } from './cards.js';
import type { Query } from './links.js';
import { MISSING } from '../../report/html/parts.js';
import { matching, subjectTerms } from './search.js';
import type { Column } from './sorted-table.js';

export function growingSection(growing: Growing[], query: Query, { view }: ServerContext): Content {
  const found =
    query.cause === undefined
      ? matching(growing, query, ({ subject }) => ['growing', ...subjectTerms(subject)])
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
          const chart = view.chart(
            subject,
            subject.container === undefined ? 'residentBytes' : 'containerBytes',
            each.seconds,
          );
          return html`<li>
            <strong>${subjectLink(subject, query)}</strong>${sparkline(chart)}<span
              >${growingSentence(each)}</span
            >
          </li>`;
        })}
      </ul>
    </section>`
  );
}

/** The pace that a subject's findings give, so that its row agrees with their cards. */
export function growthByFindings(findings: Finding[]): number | undefined {
  const paces = findings
    .filter(({ signal, recovering, unconfirmed }) => signal !== 'runtimeBytes' && !recovering && !unconfirmed)
    .flatMap(({ memory, bytesPerSecond }) => memory?.totalBytesPerSecond ?? bytesPerSecond ?? []);
  return paces.length > 0 ? Math.max(...paces) : undefined;
}

export function growthColumn<Row extends { bytesPerSecond?: number }>(): Column<Row> {
  return {
    key: 'growth',
    title: 'Growth',
    value: ({ bytesPerSecond }) => bytesPerSecond,
    cell({ bytesPerSecond }) {
      if (bytesPerSecond === undefined) return MISSING;
      return bytesPerSecond > 0 ? formatGrowth(bytesPerSecond) : html`<span class="muted">no trend</span>`;
    },
  };
}
