import { type RunbookPage, runbooks } from '../../alerting/runbooks.js';
import { COMPONENTS } from '../../model/kinds.js';
import type { About } from '../../report/advice.js';
import { subjectName } from '../../report/subject.js';
import { nearest } from '../../text/nearest.js';
import type { ServerContext } from '../context.js';
import { step } from '../../report/html/advice.js';
import { isAddressed } from './finding-page.js';
import { html, type Html } from '../../report/html/html.js';
import { notFound, type Page } from './layout.js';
import { type Query, subjectIn } from './links.js';
import { table } from '../../report/html/parts.js';

/** Those of alerts that are switched off too: a finding links to its runbook all the same. */
function allRunbooks({ settings }: ServerContext, about?: About): RunbookPage[] {
  return runbooks({ ...settings().alerting, alerts: {} }, about);
}

export function runbookIndex(context: ServerContext): Page {
  const all = allRunbooks(context);
  const body = html`<h1>Runbooks</h1>
    <p class="lead">What each alert means, and what to do about it.</p>
    ${list(
      'Alerts on the exporter',
      all.filter(({ rulesOnly }) => !rulesOnly),
    )}
    ${list(
      'Alerts of rules-only mode',
      all.filter(({ rulesOnly }) => rulesOnly),
    )}`;
  return { title: 'Runbooks', body, still: true };
}

function list(title: string, pages: RunbookPage[]): Html {
  const head = html`<th scope="col">Alert</th>
    <th scope="col">Summary</th>`;
  const lines = pages.map(
    ({ alert, summary }) =>
      html`<tr>
        <th scope="row"><a href="${alert}">${alert}</a></th>
        <td class="wide">${summary}</td>
      </tr>`,
  );
  return html`<section>
    <div class="heading"><h2>${title}</h2></div>
    ${table(title, head, lines, 'stacked')}
  </section>`;
}

/** The subject that the address names. Its finding, if it is the only one, knows more, such as its kind of workload. */
function aboutOf(query: Query, { view }: ServerContext): About | undefined {
  const labels = subjectIn(query);
  if (Object.keys(labels).length === 0) return undefined;
  const [finding, another] = view.report().findings.filter((each) => isAddressed(each, query));
  if (finding && !another) return finding;
  const subject = { ...labels, component: COMPONENTS.find((component) => component === labels.component) };
  return { subject, workloadKind: query.workload === undefined ? undefined : finding?.workloadKind };
}

export function runbookPage(name: string, query: Query, context: ServerContext): Page {
  const about = aboutOf(query, context);
  const all = allRunbooks(context, about);
  const runbook = all.find(({ alert }) => alert === name);
  if (!runbook) {
    const near = nearest(
      name,
      all.map(({ alert }) => alert),
    );
    return notFound(
      'No such runbook',
      html`kubeleak has no alert “${name}”. The nearest is <a href="${near}">${near}</a>.
        <a href="./">See all runbooks.</a>`,
    );
  }
  const body = html`<article class="card runbook">
    <p class="muted"><a href="./">Runbooks</a> /</p>
    <h1>${name}</h1>
    <p class="lead">${runbook.summary}</p>
    ${about && html`<p class="notice info">The commands are filled in for <strong>${subjectName(about.subject)}</strong>.</p>`}
    ${runbook.sections.map(
      ({ title, steps }) =>
        html`<section>
          <h2>${title}</h2>
          ${steps.map((each) => html`<div class="step">${step(each)}</div>`)}
        </section>`,
    )}
  </article>`;
  return { title: name, body, still: true };
}
