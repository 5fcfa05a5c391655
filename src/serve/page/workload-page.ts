import type { Finding } from '../../model/report.js';
import type { ReplicaView, WorkloadView } from '../../model/view.js';
import { concernedBy } from '../../report/finding.js';
import { chartFigure } from '../../report/html/chart.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { momentOf } from '../../report/html/parts.js';
import { pictureOf } from '../../report/pictures.js';
import { formatBytes, formatCount } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { runInSlices } from '../slices.js';
import { statusBadges } from './cards.js';
import { findingsSections, openReport } from './findings.js';
import { breadcrumb, hero, type Page, section } from './layout.js';
import { type Query, queryLink, targetLink } from './links.js';
import { missing } from './not-found.js';
import { paged } from './paging.js';
import { indexFindings, shareOfLimit, standingOf, STATES, warningsOf } from './workload-state.js';
import { workloadVerdict } from './workload-verdict.js';

const REPLICAS_TO_A_PAGE = 24;

export async function workloadPage(query: Query, context: ServerContext): Promise<Page> {
  const { namespace = '', name = '' } = query;
  const title = `${namespace}/${name}`;
  const containers = await runInSlices(context.view.workloads({ namespace, workload: name }));
  const report = openReport(context);
  // A finding outlasts its pods, so it is looked up by the workload's name too.
  const concerning = (findings: Finding[]): Finding[] => {
    const ofPods = new Set(containers.flatMap(indexFindings(findings)));
    return findings.filter(
      (finding) =>
        ofPods.has(finding) ||
        concernedBy(finding).some((each) => each.namespace === namespace && each.workload === name),
    );
  };
  const [open, ended] = [concerning(report.findings), concerning(context.view.ended())];
  if (containers.length + open.length + ended.length === 0) {
    const explanation = `kubeleak knows no pod of “${title}”. It may have none running.`;
    return missing('No such workload', explanation, { namespace, workload: name, node: query.node }, context);
  }

  const findingsOf = indexFindings(open);
  const sections = findingsSections(open, ended, query, context);
  const pods = new Set(containers.flatMap(({ replicas }) => replicas.map(({ subject }) => subject.pod)));
  const verdict = (each: WorkloadView): Content => [
    containers.length > 1 && html`<h2 class="container">Container ${each.replicas[0].subject.container}</h2>`,
    workloadVerdict(each, findingsOf(each), context),
  ];
  const top = html`${breadcrumb('Workloads', query)}
    <h1>${title}</h1>`;
  const body = html`${hero(top, [
    ['Kind', containers[0]?.kind],
    [context.settings().totalShards > 1 ? 'Pods on this shard' : 'Pods', formatCount(pods.size)],
  ])}
  ${containers.length > 0 ? containers.map(verdict) : html`<p class="notice unknown verdict"><strong>Not judged.</strong> None of its pods is running now.</p>`}
  ${sections.open} ${containers.map((each) => replicaSection(each, findingsOf(each), query, context))}
  ${sections.ended}`;
  return { title, body };
}

function replicaSection(
  { replicas }: WorkloadView,
  findings: Finding[],
  query: Query,
  context: ServerContext,
): Html {
  const { container = '' } = replicas[0].subject;
  const id = `replicas-${container}`;
  const { shown, pager } = paged(replicas, {
    name: 'replicas',
    size: REPLICAS_TO_A_PAGE,
    page: query.page,
    link: (page) => queryLink({ ...query, page }, id),
  });
  const cards = shown.map((replica) => replicaCard(replica, findings, query, context));
  const note = 'The nearest to its limit first. Memory is without page cache.';
  const body = html`<div class="charts replicas">${cards}</div>`;
  return section(id, `Replicas of container ${container}`, note, body, pager);
}

function replicaCard(replica: ReplicaView, findings: Finding[], query: Query, context: ServerContext): Html {
  const { subject, limitBytes } = replica;
  const own = findings.filter((finding) =>
    concernedBy(finding).some(({ pod, node }) =>
      pod === undefined
        ? finding.subject.component !== 'kubelet' && node === subject.node
        : pod === subject.pod,
    ),
  );
  const states = [
    ...(own.length > 0 ? [] : [STATES[standingOf(replica)]]),
    ...warningsOf([replica], context.clock.now()),
  ];
  const share = shareOfLimit(replica);
  const title =
    limitBytes === undefined
      ? 'No limit'
      : share === undefined
        ? 'Memory'
        : `${Math.round(100 * share)}% of ${formatBytes(limitBytes)}`;
  const picture = pictureOf(context.view, subject, 'containerBytes', { showsLimit: true });
  return html`<div class="card">
    <h3>${subject.pod}</h3>
    <p>
      ${statusBadges(own, states, query, context)}
      ${subject.node !== undefined && html`<span class="muted">on <a href="${targetLink(subject, query)}">${subject.node}</a></span>`}
    </p>
    ${chartFigure({ ...picture, title }, momentOf(context.clock)) ?? html`<p class="empty">Its memory has not been read.</p>`}
  </div>`;
}
