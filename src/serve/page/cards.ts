// What the server adds to a finding's card: links to its other pages, and profiles to download.
import { causeNamed } from '../../causes/index.js';
import type { Finding, Subject } from '../../model/report.js';
import { targetKey, targetOf } from '../../model/target.js';
import type { CardContext } from '../../report/html/card-context.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { momentOf } from '../../report/html/parts.js';
import { type State, stateOf } from '../../report/state.js';
import { subjectName } from '../../report/subject.js';
import { formatBytes, formatTime } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { PROFILES_PATH } from '../profiles.js';
import { findingLink, type Query, runbookLink, targetLink } from './links.js';

export function cardContext(query: Query, context: ServerContext): CardContext {
  return {
    moment: momentOf(context.clock),
    history: context.view,
    alerts: context.settings().alerting.alerts,
    links: (finding) => links(finding, query),
    downloads: (finding) => downloads(finding, context),
  };
}

export function stateNow(finding: Finding, { clock, settings }: ServerContext): State {
  return stateOf(finding, clock.now(), settings().alerting.alerts);
}

export function subjectLink(subject: Subject, query: Query): Content {
  const name = subjectName(subject);
  return (subject.target ?? subject.node) === undefined
    ? name
    : html`<a href="${targetLink(subject, query)}">${name}</a>`;
}

function links({ cause, subject }: Finding, query: Query): Html {
  const alert = causeNamed(cause)?.guide.alert.name;
  const place = subject.target ?? subject.node;
  return html`<div class="links">
    <a class="button" href="${findingLink(cause, subject, query)}">Link to this finding</a>
    ${alert && html`<a class="button" href="${runbookLink(alert, cause, subject, query)}">Runbook</a>`}
    ${place !== undefined && html`<a class="button" href="${targetLink(subject, query)}">${place}</a>`}
  </div>`;
}

function downloads({ subject }: Finding, { view, clock }: ServerContext): Content {
  const files = view.profileFiles().filter((file) => targetKey(file) === targetKey(targetOf(subject)));
  return (
    files.length > 0 &&
    html`<p class="downloads">
      <span class="muted">For <code>go tool pprof</code>:</span>
      ${files.map(
        ({ name, kind, time, bytes }) =>
          html`<a href="${PROFILES_PATH.slice(1)}/${name}"
            >${kind}, ${formatTime(time + clock.skew())} (${formatBytes(bytes.length)})</a
          >`,
      )}
    </p>`
  );
}
