import { type RunbookPage, runbooks } from '../../alerting/runbooks.js';
import type { ServerContext } from '../context.js';
import { step } from './advice.js';
import { html, type Html } from './html.js';
import { notFound, type Page } from './layout.js';
import { table } from './parts.js';

/** Those of alerts that are switched off too: a finding links to its runbook all the same. */
function allRunbooks({ settings }: ServerContext): RunbookPage[] {
  return runbooks({ ...settings().alerting, alerts: {} });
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
  return { title: 'Runbooks', body };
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
    ${table(title, head, lines)}
  </section>`;
}

export function runbookPage(name: string, context: ServerContext): Page {
  const runbook = allRunbooks(context).find(({ alert }) => alert === name);
  if (!runbook) {
    return notFound(
      'No such runbook',
      html`kubeleak has no alert “${name}”. <a href="./">See all runbooks.</a>`,
    );
  }
  const body = html`<article class="card runbook">
    <p class="muted"><a href="./">Runbooks</a> /</p>
    <h1>${name}</h1>
    <p class="lead">${runbook.summary}</p>
    ${runbook.sections.map(
      ({ title, steps }) =>
        html`<section>
          <h2>${title}</h2>
          ${steps.map(step)}
        </section>`,
    )}
  </article>`;
  return { title: name, body };
}
