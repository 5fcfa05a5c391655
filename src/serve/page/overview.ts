import type { Report } from '../../model/report.js';
import { entriesOf, type Entry, entryName } from '../../report/entries.js';
import { outlookOf } from '../../report/finding.js';
import { type Content, html } from '../../report/html/html.js';
import { lines } from '../../report/html/parts.js';
import { ignoredSentence } from '../../report/ignored.js';
import { groupUnknown } from '../../report/unknown.js';
import { formatCount, plural } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { runInSlices } from '../slices.js';
import { stateNow } from './cards.js';
import { findingsSections, openReport } from './findings.js';
import { growingSection } from './growth.js';
import { hero, type Page, section } from './layout.js';
import { findingLink, type Query } from './links.js';
import { type NodeRow, nodeRows } from './node-rows.js';
import { nodeTable } from './node-table.js';
import { filterNotice, matchingUnknown, prepareSearch, searchForm } from './search.js';
import { unknownSection } from './unknown.js';
import { workloadRows, workloadTable } from './workload-table.js';

export async function overviewPage(query: Query, context: ServerContext): Promise<Page> {
  const report = openReport(context);
  await runInSlices(prepareSearch(report.findings, query, context));
  const rows = await runInSlices(nodeRows(context, report));
  const doubts = await runInSlices(matchingUnknown(report.unknown, query, context));
  const unknown = await runInSlices(groupUnknown(doubts));
  const workloads = await runInSlices(workloadRows(context, report));
  const findings = findingsSections(report.findings, context.view.ended(), query, context);
  const entries = entriesOf(report.findings);
  const nodesLost = context.view.sources().some(({ source, up }) => source === 'nodes' && !up);
  const { title, lead, link } = entries[0]
    ? headlineOfFindings(entries[0], entries, query, context)
    : headlineOfNone(rows, nodesLost || report.unknown.length > 0, report);

  const top = html`<h1>${link ? html`<a href="${link}">${title}</a>` : title}</h1>
    <p class="lead">${lead}</p>`;
  const body = html`${hero(top, [
      ['Nodes', countNodes(rows)],
      ['With findings', countNodes(rows.filter(({ findings }) => findings.length > 0))],
      ['Failing polls', countNodes(rows.filter(({ failure }) => failure))],
    ])}
    ${nodesLost && html`<p class="notice warning">kubeleak cannot watch the cluster's nodes, so their list may be out of date. Its log and <code>kubeleak doctor</code> say why.</p>`}
    <div class="tools">${searchForm(query)} ${filterNotice(query)}</div>
    ${findings.open} ${growingSection(report.growing ?? [], query, context)} ${unknownSection(unknown, query)}
    ${ignoredSection(report)} ${findings.ended} ${nodeTable(rows, query, context)}
    ${workloadTable(workloads, query, context)}`;
  return { title, body };
}

/** What the config hides, so that a quiet page is not taken for a healthy cluster. */
function ignoredSection({ ignored = [] }: Report): Content {
  return (
    ignored.length > 0 && section('ignored', 'Ignored', 'By the config.', lines(ignored.map(ignoredSentence)))
  );
}

interface Headline {
  title: string;
  lead: Content;
  link?: string;
}

function countNodes(rows: NodeRow[]): string {
  return formatCount(new Set(rows.map(({ node, target }) => target ?? node)).size);
}

/** The headline is the first entry of the list below it. */
function headlineOfFindings(first: Entry, entries: Entry[], query: Query, context: ServerContext): Headline {
  const [{ cause, subject }] = first;
  const outlook = outlookOf(first[0], context.clock.now());
  const critical = entries.filter(([finding]) => stateNow(finding, context).tone === 'critical').length;
  const unconfirmed = entries.filter(([finding]) => finding.unconfirmed).length;
  const counts = [
    entries.length > 1 ? `The most urgent of ${plural(entries.length, 'finding')}` : 'The only finding',
    critical > 0 && `${formatCount(critical)} critical`,
    unconfirmed > 0 && `${formatCount(unconfirmed)} not confirmed`,
  ];
  return {
    title: `${cause} on ${entryName(first)}${outlook ? `: ${outlook}` : ''}`,
    lead: [`${counts.filter(Boolean).join(', ')}. `, soonestDeadline(entries, query, context)],
    link: findingLink(cause, subject, query),
  };
}

/** The list goes by severity, so what runs out first may be far down it. */
function soonestDeadline(entries: Entry[], query: Query, { clock }: ServerContext): Content {
  const deadline = ([{ exhaustion = Infinity, unconfirmed }]: Entry): number =>
    unconfirmed ? Infinity : exhaustion;
  const soonest = entries.reduce((best, entry) => (deadline(entry) < deadline(best) ? entry : best));
  const [finding] = soonest;
  return (
    soonest !== entries[0] &&
    html`The first to run out is
      <a href="${findingLink(finding.cause, finding.subject, query)}">${entryName(soonest)}</a>, with
      <strong>${outlookOf(finding, clock.now())}</strong>.`
  );
}

/** Says "no leak" only when every cause could be judged. */
function headlineOfNone(rows: NodeRow[], anyUnknown: boolean, { ignored = [] }: Report): Headline {
  if (!rows.some(({ polled }) => polled)) {
    return { title: 'Waiting for the first poll', lead: 'If this lasts, run kubeleak doctor to see why.' };
  }
  if (rows.every(({ answers }) => !answers)) {
    return {
      title: 'kubeleak cannot see its targets',
      lead: 'Polls of every target fail. The reasons are below.',
    };
  }
  const hidden = ignored.reduce((sum, { findings }) => sum + findings, 0);
  if (hidden > 0)
    return {
      title: 'No findings to show',
      lead: `The config hides ${plural(hidden, 'finding')}, as listed below.`,
    };
  return anyUnknown || rows.some(({ polled, skipped, failure }) => failure ?? (!polled && !skipped))
    ? { title: 'No findings so far', lead: 'Some causes cannot be judged now. The reasons are below.' }
    : { title: 'No leak found', lead: 'Every cause is clear on every target.' };
}
