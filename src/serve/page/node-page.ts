import { STREAM_KINDS } from '../../model/census.js';
import { COMPONENTS, KINDS } from '../../model/kinds.js';
import type { Signal, Subject } from '../../model/report.js';
import { SIGNALS } from '../../model/signals.js';
import { subjectOf } from '../../model/target.js';
import type { TargetView } from '../../model/view.js';
import { chartFigure } from '../../report/html/chart.js';
import { html, type Html } from '../../report/html/html.js';
import { badge, momentOf, when } from '../../report/html/parts.js';
import { hangsOf, type Period, pictureOf } from '../../report/pictures.js';
import { groupUnknown } from '../../report/unknown.js';
import { formatBytes, formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { skipReason } from '../skip-reason.js';
import { runInSlices } from '../slices.js';
import { familyTables } from './family-table.js';
import { findingsSections, openReport } from './findings.js';
import { growingSection } from './growth.js';
import { breadcrumb, hero, type Page } from './layout.js';
import type { Query } from './links.js';
import { silentSince } from './node-rows.js';
import { missing } from './not-found.js';
import { pollTable } from './polls.js';
import { unknownSection } from './unknown.js';
import { verdict } from './verdict.js';

// Streams are charted as one here, and by kind on a finding.
const UNCHARTED = new Set<Signal>(['containerBytes', 'workingSetBytes', ...STREAM_KINDS]);
const CHARTED = (Object.keys(SIGNALS) as Signal[]).filter((signal) => !UNCHARTED.has(signal));

export async function nodePage(query: Query, context: ServerContext): Promise<Page> {
  const { view, clock } = context;
  const name = query.target ?? query.name ?? '';
  const here = (subject: Subject): boolean =>
    (query.target === undefined ? subject.node : subject.target) === name;
  const report = openReport(context);
  const [open = [], ended = []] = [report.findings, view.ended()].map((list) =>
    list.filter(({ subject }) => here(subject)),
  );
  const unknown = report.unknown.filter(({ subject }) => here(subject));
  const growing = (report.growing ?? []).filter(({ subject }) => here(subject));
  const state = view.nodes().find((node) => here({ node: node.name }));
  const ids = view.targetIds().filter((id) => here(subjectOf(id)));
  const targets = COMPONENTS.flatMap((component) => ids.filter((id) => id.component === component)).flatMap(
    (id) => view.target(id) ?? [],
  );
  if (!state && targets.length + open.length + ended.length + unknown.length === 0) {
    const labels = query.target === undefined ? { node: name } : { target: name };
    const explanation = `kubeleak does not watch “${name}”. It may have left the cluster.`;
    return missing('No such node', explanation, labels, context);
  }

  const skipped = state && skipReason(state, clock.now() + clock.skew());
  const { vitals, availableBytes, paths = [] } = targets[0] ?? {};
  const lastRead = silentSince(paths, clock.now());
  const findings = findingsSections(open, ended, query, context);
  // A kubelet answers for its node's containers.
  const healthy = targets.filter(
    ({ component }) => !open.some(({ subject }) => (subject.component ?? 'kubelet') === component),
  );
  const title = html`${breadcrumb('Nodes', query)}
    <h1>${name} ${skipped && badge('unknown', skipped)}</h1>`;
  const body = html`${hero(title, [
    ['Last read', lastRead !== undefined && when(lastRead, momentOf(clock))],
    ['Version', vitals?.version ?? state?.kubeletVersion],
    ['Pods', vitals?.runningPods !== undefined && formatCount(vitals.runningPods)],
    ['Memory available', availableBytes !== undefined && formatBytes(availableBytes)],
  ])}
  ${healthy.map((target) => verdict(target, { unknown, growing }, context))} ${findings.open}
  ${growingSection(growing, query, context)}
  ${unknownSection(await runInSlices(groupUnknown(unknown)), query)} ${findings.ended}
  ${targets.map((target) => targetSections(target, hangsOf([...open, ...ended]), context))}`;
  return { title: name, body };
}

function targetSections(target: TargetView, hangs: Period[], context: ServerContext): Html {
  const { view, clock } = context;
  const { component, vitals, paths } = target;
  const moment = momentOf(clock);
  const figures = CHARTED.flatMap((signal) => {
    const picture = pictureOf(view, subjectOf(target), signal, signal === 'statsSeconds' ? { hangs } : {});
    return chartFigure(picture, moment) ?? [];
  });
  return html`<section id="${target.target ?? component}">
      <div class="heading">
        <h2>${KINDS[component].title.replace(/^./, (first) => first.toUpperCase())}</h2>
        ${vitals.leader !== undefined && badge('info', vitals.leader ? 'Leader' : 'Standby')}
        <p>
          ${vitals.startTime !== undefined && html`Started ${when(vitals.startTime - moment.skew, moment)}.`}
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
