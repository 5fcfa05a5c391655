import type { Finding, KnownBug, Signal, Unknown } from '../../model/report.js';
import { HOUR, MINUTE } from '../../model/units.js';
import { wordFinding } from '../../report/finding.js';
import { formatBytes, formatDuration } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { step } from './advice.js';
import { alertOn, describeCause, toneOf } from './causes.js';
import { chartFigure, sparkline } from './chart.js';
import { type Content, html, type Html } from './html.js';
import { nodeLink } from './links.js';
import { ago, badge, momentOf, prose, subjectName } from './parts.js';

/** `doubt` is why the finding cannot be confirmed now, if it cannot. */
export function findingCard(
  finding: Finding,
  open: boolean,
  doubt: Unknown | undefined,
  context: ServerContext,
): Html {
  const { cause, subject, signal = memorySignal(finding) } = finding;
  const moment = momentOf(context.clock);
  const worded = wordFinding(finding, moment.now);
  const tone = toneOf(finding, context);
  const evidence = context.view.chart(subject, signal);
  const memory = memorySignal(finding);
  const grows = finding.bytesPerSecond !== undefined;

  return html`<details class="card finding ${tone}" data-cause="${cause}" ${open && html`open`}>
    <summary>
      <span>${badge(tone, tone)}</span>
      <div>
        <h3>${cause} <span class="muted">on</span> ${subjectName(subject)}</h3>
        <p>${describeCause(cause)}</p>
      </div>
      ${sparkline(evidence)}
      <div class="clock">
        <strong>${outlook(finding, moment.now)}</strong>
        <p>found ${ago(finding.since, moment)}</p>
      </div>
    </summary>
    <div class="body">
      <div>
        ${doubt && html`<p class="notice unknown"><strong>Not confirmed now.</strong> ${prose(doubt.detail)}</p>`}
        <p>${prose(worded.summary)}</p>
        ${knownBug(finding.knownBug)}
        <h4>What to do</h4>
        ${worded.advice.map(step)}
        <dl>${worded.evidence.map(({ label, shown }) => html`<dt>${label}</dt>${shown.map((line) => html`<dd>${line}</dd>`)}`)}</dl>
${links(finding)}
      </div>
      <div>
        ${chartFigure(signal, evidence, moment, signal === memory ? finding : { since: finding.since })}
        ${signal !== memory && grows && chartFigure(memory, context.view.chart(subject, memory), moment, finding)}
      </div>
    </div>
  </details>`;
}

/** The history of the memory that the finding's growth and exhaustion are about. */
function memorySignal({ subject, signal }: Finding): Signal {
  if (subject.container !== undefined) return 'containerBytes';
  return signal === 'runtimeBytes' ? signal : 'residentBytes';
}

function outlook({ exhaustion, bytesPerSecond, suggestedLimitBytes }: Finding, now: number): Content {
  if (exhaustion !== undefined) {
    return exhaustion - now < MINUTE ? 'no time left' : `${formatDuration(exhaustion - now)} left`;
  }
  if (bytesPerSecond !== undefined) return `+${formatBytes(bytesPerSecond * HOUR)} an hour`;
  return suggestedLimitBytes !== undefined && `try a ${formatBytes(suggestedLimitBytes)} limit`;
}

function knownBug(bug: KnownBug | undefined): Content {
  return (
    bug &&
    html`<p class="notice unknown">
      <strong>Known bug, fixed in ${bug.fixedIn}.</strong> ${bug.title} (<a href="${bug.url}">${bug.issue}</a
      >).
    </p>`
  );
}

function links({ cause, subject: { node } }: Finding): Html {
  const alert = alertOn(cause)?.name;
  return html`<div class="links">
    ${alert && html`<a href="runbooks/${alert}">Runbook ${alert}</a>`}
    ${node !== undefined && html`<a href="${nodeLink(node)}">Node ${node}</a>`}
  </div>`;
}
