import type { Signal, Subject } from '../../model/report.js';
import { COMPONENTS, KINDS } from '../../model/kinds.js';
import { SIGNALS } from '../../model/signals.js';
import type { TargetView } from '../../model/view.js';
import { formatBytes, formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { excuseOf } from '../excuse.js';
import { runInSlices } from '../slices.js';
import { chartFigure } from './chart.js';
import { familyTables } from './family-table.js';
import { findingsSection, openReport } from './findings.js';
import { html, type Html } from './html.js';
import { notFound, type Page } from './layout.js';
import type { Query } from './links.js';
import { ago, badge, facts, momentOf } from './parts.js';
import { pollTable } from './polls.js';
import { groupUnknown, unknownSection } from './unknown.js';

const CHARTED = (Object.keys(SIGNALS) as Signal[]).filter((signal) => signal !== 'containerBytes');

export async function nodePage(query: Query, context: ServerContext): Promise<Page> {
  const { view, clock } = context;
  const { name = '' } = query;
  const here = ({ subject }: { subject: Subject }): boolean => subject.node === name;
  const all = openReport(context);
  const report = { ...all, findings: all.findings.filter(here), unknown: all.unknown.filter(here) };
  const state = view.nodes().find((node) => node.name === name);
  const targets = COMPONENTS.flatMap((component) => view.target({ node: name, component }) ?? []);
  if (!state && targets.length === 0 && report.findings.length + report.unknown.length === 0) {
    return notFound('No such node', [
      `kubeleak does not watch “${name}”. It may have left the cluster, or belong to another shard. `,
      html`<a href="./#nodes">See all nodes.</a>`,
    ]);
  }

  const excuse = state && excuseOf(state, clock.now() + clock.skew());
  const { vitals, availableBytes } = targets[0] ?? {};
  const body = html`<div class="hero">
      <div>
        <p class="muted"><a href="./#nodes">Nodes</a> /</p>
        <h1>${name} ${excuse && badge('unknown', excuse)}</h1>
      </div>
      ${facts([
        ['Version', vitals?.version ?? state?.kubeletVersion],
        ['Pods', vitals?.runningPods !== undefined && formatCount(vitals.runningPods)],
        ['Memory available', availableBytes !== undefined && formatBytes(availableBytes)],
      ])}
    </div>
    ${findingsSection(report, query, context)}
    ${unknownSection(await runInSlices(groupUnknown(report.unknown)))}
    ${targets.map((target) => targetSections(target, context))}`;
  return { title: name, body };
}

function targetSections(target: TargetView, context: ServerContext): Html {
  const { view, clock } = context;
  const { node, component, vitals, paths } = target;
  const moment = momentOf(clock);
  const figures = CHARTED.flatMap(
    (signal) => chartFigure(signal, view.chart({ node, component }, signal), moment) ?? [],
  );
  return html`<section id="${component}">
      <div class="heading">
        <h2>${KINDS[component].title.replace(/^./, (first) => first.toUpperCase())}</h2>
        ${vitals.leader !== undefined && badge('info', vitals.leader ? 'Leader' : 'Standby')}
        <p>
          ${vitals.startTime !== undefined && html`Started ${ago(vitals.startTime - moment.skew, moment)}.`}
          Lines follow the lowest readings; the dot is the latest.
        </p>
      </div>
      ${
        figures.length > 0
          ? html`<div class="charts">
              ${figures.map((figure) => html`<div class="card">${figure}</div>`)}
            </div>`
          : html`<p class="card empty">Nothing has been read from it yet.</p>`
      }
    </section>
    ${paths.map(familyTables)} ${pollTable(target, context)}`;
}
