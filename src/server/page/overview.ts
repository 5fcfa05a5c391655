import type { Finding } from '../../model/report.js';
import { MINUTE } from '../../model/units.js';
import { formatCount, formatDuration, plural } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { runInSlices } from '../slices.js';
import { toneOf } from './causes.js';
import { findingsSection, openReport } from './findings.js';
import { html } from './html.js';
import type { Page } from './layout.js';
import type { Query } from './links.js';
import { type NodeRow, nodeRows } from './node-rows.js';
import { nodeTable } from './node-table.js';
import { facts, subjectName } from './parts.js';
import { groupUnknown, unknownSection } from './unknown.js';

export async function overviewPage(query: Query, context: ServerContext): Promise<Page> {
  const report = openReport(context);
  const rows = await runInSlices(nodeRows(context, report));
  const unknown = await runInSlices(groupUnknown(report.unknown));
  const nodesLost = context.view.sources().some(({ source, up }) => source === 'nodes' && !up);
  const { title, lead } =
    report.findings.length > 0
      ? alarm(report.findings, context)
      : calm(rows, nodesLost || report.unknown.length > 0);

  const body = html`<div class="hero">
      <div>
        <h1>${title}</h1>
        <p class="lead">${lead}</p>
      </div>
      ${facts([
        ['Nodes', formatCount(countNodes(rows))],
        ['With findings', formatCount(countNodes(rows.filter(({ findings }) => findings.length > 0)))],
        ['Failing polls', formatCount(countNodes(rows.filter(({ failure }) => failure)))],
      ])}
    </div>
    ${nodesLost && html`<p class="notice warning">kubeleak cannot watch the cluster's nodes, so their list may be out of date. Its log and <code>kubeleak doctor</code> say why.</p>`}
    ${findingsSection(report, query, context)} ${unknownSection(unknown)} ${nodeTable(rows, query, context)}`;
  return { title, body };
}

interface Headline {
  title: string;
  lead: string;
}

function countNodes(rows: NodeRow[]): number {
  return new Set(rows.map(({ node }) => node)).size;
}

function alarm(open: Finding[], context: ServerContext): Headline {
  const critical = open.filter((finding) => toneOf(finding, context) === 'critical').length;
  return {
    title: plural(open.length, 'finding') + (critical > 0 ? `, ${formatCount(critical)} critical` : ''),
    lead: soonest(open, context.clock.now()),
  };
}

function soonest(open: Finding[], now: number): string {
  const deadline = ({ exhaustion = Infinity }: Finding): number => exhaustion;
  const { subject, exhaustion } = open.reduce((a, b) => (deadline(b) < deadline(a) ? b : a));
  if (exhaustion === undefined) return 'There is no estimate of the time left.';
  const when = exhaustion - now < MINUTE ? 'at any moment' : `in ${formatDuration(exhaustion - now)}`;
  return `First to run out of memory: ${subjectName(subject)}, ${when}.`;
}

/** Says "no leak" only when every cause could be judged. */
function calm(rows: NodeRow[], anyUnknown: boolean): Headline {
  if (!rows.some(({ polled }) => polled)) {
    return { title: 'Waiting for the first poll', lead: 'If this lasts, run kubeleak doctor to see why.' };
  }
  if (rows.every(({ answers }) => !answers)) {
    return {
      title: 'kubeleak cannot see its targets',
      lead: 'Polls of every target fail. The reasons are below.',
    };
  }
  return anyUnknown || rows.some(({ polled, excuse, failure }) => failure ?? (!polled && !excuse))
    ? { title: 'No findings so far', lead: 'Some causes cannot be judged now. The reasons are below.' }
    : { title: 'No leak found', lead: 'Every cause is clear on every target.' };
}
