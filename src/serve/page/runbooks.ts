import { ALERTS } from '../../alerting/alerts/catalogue.js';
import { type RunbookPage, runbooks } from '../../alerting/runbooks.js';
import { groupBy } from '../../model/collections.js';
import { COMPONENTS } from '../../model/kinds.js';
import type { About } from '../../report/advice.js';
import { entriesOf, type Entry } from '../../report/entries.js';
import { step } from '../../report/html/finding-card.js';
import { html, type Html } from '../../report/html/html.js';
import { table } from '../../report/html/parts.js';
import { subjectName } from '../../report/subject.js';
import { nearest } from '../../text/nearest.js';
import type { ServerContext } from '../context.js';
import { addressedBy } from './finding-page.js';
import { heading, type Page } from './layout.js';
import { findingLink, type Query, searchLink, subjectIn } from './links.js';
import { notFound } from './not-found.js';

/** Those of alerts that are switched off too: a finding links to its runbook all the same. */
function allRunbooks({ settings }: ServerContext, about?: About): RunbookPage[] {
  return runbooks({ ...settings().alerting, alerts: {} }, about);
}

export function runbookIndex(context: ServerContext): Page {
  const sets = groupBy(allRunbooks(context), ({ rulesOnly }) =>
    rulesOnly ? 'Alerts of rules-only mode' : 'Alerts on the exporter',
  );
  const body = html`<h1>Runbooks</h1>
    <p class="lead">What each alert means, and what to do about it.</p>
    ${[...sets].map(([title, pages]) => list(title, pages))}`;
  return { title: 'Runbooks', body, still: true };
}

function list(title: string, pages: RunbookPage[]): Html {
  const lines = pages.map(
    ({ alert, summary }) =>
      html`<tr>
        <th scope="row"><a href="${alert}">${alert}</a></th>
        <td class="wide">${summary}</td>
      </tr>`,
  );
  return html`<section>${heading(title)}${table(title, ['Alert', 'Summary'], lines)}</section>`;
}

/** The finding that the address names, if it names one alone. A cause's alert is about that cause. */
function entryOf(cause: string | undefined, query: Query, context: ServerContext): Entry | undefined {
  const { open, ended } = addressedBy({ cause, ...query }, context);
  const [entry, another] = entriesOf(open.length > 0 ? open : ended.slice(0, 1));
  return another ? undefined : entry;
}

/** The subject that the address names. Its finding knows more, such as its kind of workload and its runtime. */
function aboutOf(query: Query, entry: Entry | undefined): About | undefined {
  if (entry) return entry[0];
  const labels = subjectIn(query);
  const component = COMPONENTS.find((each) => each === labels.component);
  return Object.keys(labels).length > 0 ? { subject: { ...labels, component } } : undefined;
}

function subjectNotice(about: About, entry: Entry | undefined, query: Query): Html {
  const [finding] = entry ?? [];
  return html`<p class="notice info">
    The steps and commands are those for <strong>${subjectName(about.subject)}</strong>.
    ${
      finding
        ? html`<a href="../${findingLink(finding.cause, finding.subject, query)}">See its finding.</a>`
        : html`<a href="../${searchLink(query)}">Search for it.</a>`
    }
  </p>`;
}

export function runbookPage(name: string, query: Query, context: ServerContext): Page {
  const cause = Object.values(ALERTS)
    .flat()
    .find((alert) => alert.name === name)?.cause;
  const entry = Object.keys(subjectIn(query)).length > 0 ? entryOf(cause, query, context) : undefined;
  const about = aboutOf(query, entry);
  const all = allRunbooks(context, about);
  const runbook = all.find(({ alert }) => alert === name);
  if (!runbook) {
    const names = all.map(({ alert }) => alert);
    const near = nearest(name, names);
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
    ${about && subjectNotice(about, entry, query)}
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
