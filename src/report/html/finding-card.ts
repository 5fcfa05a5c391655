import { causeNamed } from '../../causes/index.js';
import { asOf } from '../../causes/urgency.js';
import type { AlertingSettings } from '../../model/alerting-settings.js';
import type { Finding } from '../../model/report.js';
import type { MonitorView } from '../../model/view.js';
import type { Advice } from '../advice.js';
import { type Entry, entryName, replicasSentence } from '../entries.js';
import type { Evidence } from '../evidence.js';
import { outlookOf, wordFinding } from '../finding.js';
import { findingPictures } from '../pictures.js';
import { stateOf } from '../state.js';
import { chartFigure, sparkline } from './chart.js';
import { type Content, html, type Html } from './html.js';
import { badge, copyable, type Moment, prose, when } from './parts.js';
import { profileSection } from './profile.js';

/** What a card is drawn from, on the status page or in a saved report. */
export interface CardContext {
  moment: Moment;
  history: Pick<MonitorView, 'chart' | 'profiles'>;
  /** The config's changes to the alerts, which set a finding's severity. */
  alerts?: AlertingSettings['alerts'];
  /** The findings are from saved moments, which have no history. */
  timeless?: boolean;
  /** Only a server has other pages to lead to, and files to offer. */
  links?: (entry: Entry) => Content;
  downloads?: (finding: Finding) => Content;
}

/** `id` tells the card from the others, in a link and when the page is brought up to date. */
export function findingCard(
  entry: Entry,
  { id, open }: { id: string; open: boolean },
  context: CardContext,
): Html {
  const [finding] = entry;
  const { cause, subject, since, until, labels = {} } = finding;
  const { moment } = context;
  const downloads = context.downloads?.(finding);
  const { summary, evidence, bug, adviceTitle, advice } = wordFinding(finding, moment.now, {
    lacksProfiles: context.downloads && !downloads,
  });
  const { tone, text: state } = stateOf(finding, moment.now, context.alerts);
  const replicas = replicasSentence(entry);
  const pictures = findingPictures(finding, context.history);
  // In a saved report, a history ends where its own input did.
  const charted = moment.saved ? { ...moment, now: asOf(finding, moment.now) } : moment;
  // A bare series shows too little for all that the cause's description claims.
  const description =
    (subject.series === undefined || subject.container !== undefined) && causeNamed(cause)?.description;
  const spark = pictures.find(({ marks }) => !marks.hangs);

  return html`<details id="${id}" class="card finding ${tone}" data-cause="${cause}" ${open && html`open`}>
    <summary>
      <span>${badge(tone, state)}</span>
      <div>
        <h3>${cause} <span class="muted">on</span> ${entryName(entry)}</h3>
        <p>${Object.entries(labels).map((pair) => [badge('unknown', pair.join(': ')), ' '])}${description}</p>
      </div>
      ${sparkline(spark?.chart ?? { points: [] }, finding.bytesPerSecond !== undefined)}
      <div class="clock">
        <strong
          >${until === undefined ? outlookOf(finding, moment.now) : ['ended ', when(until, moment)]}</strong
        >
        ${!context.timeless && html`<p>found ${when(since, moment)}</p>`}
      </div>
    </summary>
    <div class="body">
      <div class="story">
        <p>${until !== undefined && 'It has ended. At its height: '}${prose(summary)}</p>
        ${replicas && html`<p>${replicas}</p>`}
        ${bug && html`<p class="notice unknown"><strong>Known bug.</strong> ${bug.text} <a href="${bug.url}">Read the issue</a></p>`}
      </div>
      <div class="figures">
        ${!context.timeless && pictures.map((picture) => chartFigure(picture, charted))}
        ${evidenceList(evidence)}
      </div>
      <div class="advice">
        ${advice.length > 0 && html`<h4>${adviceTitle}</h4>`}
        <ol class="steps">
          ${advice.map((each) => html`<li>${step(each)}</li>`)}
        </ol>
        ${context.links?.(entry)}
      </div>
      ${profileSection(finding, context.history, downloads)}
    </div>
  </details>`;
}

export function step({ text, commands, snippet }: Omit<Advice, 'stage'>): Html {
  return html`<p>${prose(text)}</p>
    ${commands.map(({ caption, run, on }) => [html`<p class="caption on-${on}">${prose(caption)}</p>`, copyable(run)])}
    ${snippet && copyable(snippet.yaml)}`;
}

function evidenceList(evidence: Evidence[]): Content {
  const rows = evidence.filter(({ shown }) => shown.length > 0);
  return (
    rows.length > 0 &&
    html`<h4>Evidence</h4>
      <dl class="evidence">
        ${rows.map(
          ({ label, shown }) =>
            html`<dt>${label}</dt>
              ${shown.map((line) => html`<dd>${line}</dd>`)}`,
        )}
      </dl>`
  );
}
