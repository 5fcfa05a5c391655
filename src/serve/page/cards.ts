// What the server adds to a finding's card: links to its other pages, and profiles to download.
import { causeNamed } from '../../causes/index.js';
import { groupBy } from '../../model/collections.js';
import { PROFILE_KINDS, type ProfileFile } from '../../model/profile.js';
import type { Finding, Subject } from '../../model/report.js';
import { targetKey, targetOf } from '../../model/target.js';
import type { Entry } from '../../report/entries.js';
import { concernedBy } from '../../report/finding.js';
import type { CardContext } from '../../report/html/finding-card.js';
import { type Content, html, type Html, joined } from '../../report/html/html.js';
import { badge, copyable, momentOf } from '../../report/html/parts.js';
import { type State, stateOf } from '../../report/state.js';
import { subjectName } from '../../report/subject.js';
import { formatBytes, formatTime } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { PROFILES_PATH } from '../profiles.js';
import { findingLink, pageOf, type Query, runbookLink, targetLink, workloadLink } from './links.js';

const MAX_PLACES = 8;

export function cardContext(query: Query, context: ServerContext): CardContext {
  return {
    moment: momentOf(context.clock),
    history: context.view,
    alerts: context.settings().alerting.alerts,
    links: (entry) => links(entry, query),
    downloads: (finding) => downloads(finding, context),
  };
}

export function stateNow(finding: Finding, { clock, settings }: ServerContext): State {
  return stateOf(finding, clock.now(), settings().alerting.alerts);
}

/** One for each cause, which leads to its first finding, and then one for each state. */
export function statusBadges(
  findings: Finding[],
  states: State[],
  query: Query,
  context: ServerContext,
): Content {
  const ofCauses = [...groupBy(findings, ({ cause }) => cause)].map(([cause, [first]]) => {
    const link = findingLink(cause, first.subject, query);
    return html`<a href="${link}">${badge(stateNow(first, context).tone, cause)}</a>`;
  });
  return joined([...ofCauses, ...states.map(({ tone, text }) => badge(tone, text))], ' ');
}

export function subjectLink(subject: Subject, query: Query): Content {
  const page = pageOf(subject, query);
  return page === undefined ? subjectName(subject) : html`<a href="${page}">${subjectName(subject)}</a>`;
}

function links(entry: Entry, query: Query): Html {
  const [{ cause, subject }] = entry;
  const alert = causeNamed(cause)?.guide.alert.name;
  const concerned = entry.flatMap(concernedBy);
  const workloads = concerned.flatMap((each): [string, string][] =>
    each.workload === undefined
      ? []
      : [[`${each.namespace ?? ''}/${each.workload}`, workloadLink(each, query)]],
  );
  const nodes = concerned.flatMap((each): [string, string][] => {
    const name = each.target ?? each.node;
    return name === undefined ? [] : [[name, targetLink(each, query)]];
  });
  const places = [workloads, nodes].flatMap((list) => [...new Map(list)].slice(0, MAX_PLACES));
  return html`<div class="links">
    <a class="button" href="${findingLink(cause, subject, query)}">Link to this finding</a>
    ${alert && html`<a class="button" href="${runbookLink(alert, cause, subject, query)}">Runbook</a>`}
    ${places.map(([name, link]) => html`<a class="button" href="${link}">${name}</a>`)}
  </div>`;
}

function downloads({ subject }: Finding, { view, clock }: ServerContext): Content {
  if (subject.component === undefined) return undefined;
  const files = view.profileFiles().filter((file) => targetKey(file) === targetKey(targetOf(subject)));
  const link = ({ name, kind, time, bytes }: ProfileFile): Html =>
    html`<a class="button" href="${PROFILES_PATH.slice(1)}/${name}"
      >${kind}, ${formatTime(time + clock.skew())} (${formatBytes(bytes.length)})</a
    >`;
  const commands = PROFILE_KINDS.flatMap((kind) => {
    const [first, second] = files.filter((file) => file.kind === kind);
    if (!first) return [];
    const names = second ? `${first.name} ${second.name}` : first.name;
    return [
      `kubeleak profile ${names}`,
      `go tool pprof -http=localhost: ${second ? '-diff_base=' : ''}${names}`,
    ];
  });
  return (
    files.length > 0 &&
    html`<h4>Download</h4>
      <p class="downloads">${files.map(link)}</p>
      <p class="caption">Then open them where they were saved, with kubeleak or with Go</p>
      ${commands.map(copyable)}`
  );
}
