import type { Finding, Growing } from '../../model/report.js';
import { formatGrowth, GROWING_NOTE, GROWING_TITLE, growingItem } from '../../report/growing.js';
import { sparklineList } from '../../report/html/chart.js';
import { type Content, html } from '../../report/html/html.js';
import { MISSING } from '../../report/html/parts.js';
import type { State } from '../../report/state.js';
import type { ServerContext } from '../context.js';
import { subjectLink } from './cards.js';
import { section } from './layout.js';
import type { Query } from './links.js';
import { matching, subjectNames } from './search.js';
import type { Column } from './sorted-table.js';

export const GROWING: State = { tone: 'info', text: 'Growing' };

export function growingSection(growing: Growing[], query: Query, context: ServerContext): Content {
  if (query.cause !== undefined) return undefined;
  const found = matching(growing, query, context, ({ subject }) => ({
    names: ['growing', ...subjectNames(subject)],
  }));
  const items = found.map((each) => ({
    ...growingItem(each, context.view),
    name: subjectLink(each.subject, query),
  }));
  return items.length > 0 && section('growing', GROWING_TITLE, GROWING_NOTE, sparklineList(items, true));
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
