import { causeNamed } from '../../causes/index.js';
import type { Finding, KnownBug, Signal } from '../../model/report.js';
import { entryName, replicasSentence, type Entry } from '../entries.js';
import type { Evidence } from '../evidence.js';
import { knownBugSentence, outlookOf, wordFinding } from '../finding.js';
import { stateOf } from '../state.js';
import type { CardContext } from './card-context.js';
import { step } from './advice.js';
import { chartFigure, sparkline } from './chart.js';
import { type Content, html, type Html } from './html.js';
import { ago, badge, prose } from './parts.js';
import { profileSection } from './profile.js';

/** `id` tells the card from the others when the page is brought up to date. */
export function findingCard(
  entry: Entry,
  { id, open }: { id: string; open: boolean },
  context: CardContext,
): Html {
  const [finding] = entry;
  const { cause, subject, since, until, signal = memorySignal(finding) } = finding;
  const { moment, history } = context;
  const { summary, evidence, advice } = wordFinding(finding, moment.now);
  const { tone, text: state } = stateOf(finding, moment.now, context.alerts);
  const replicas = replicasSentence(entry);

  return html`<details id="${id}" class="card finding ${tone}" data-cause="${cause}" ${open && html`open`}>
    <summary>
      <span>${badge(tone, state)}</span>
      <div>
        <h3>${cause} <span class="muted">on</span> ${entryName(entry)}</h3>
        <p>
          ${Object.entries(finding.labels ?? {}).map((pair) => [badge('unknown', pair.join(': ')), ' '])}${causeNamed(cause)?.description}
        </p>
      </div>
      ${sparkline(history.chart(subject, signal === 'statsSeconds' ? memorySignal(finding) : signal))}
      <div class="clock">
        <strong
          >${until === undefined ? outlookOf(finding, moment.now) : ['ended ', ago(until, moment)]}</strong
        >
        <p>found ${ago(since, moment)}</p>
      </div>
    </summary>
    <div class="body">
      <div class="story">
        <p>${until !== undefined && 'At its height: '}${prose(summary)}</p>
        ${replicas && html`<p>${replicas}</p>`} ${knownBug(finding.knownBug)}
      </div>
      <div class="advice">
        <h4>What to do</h4>
        <ol class="steps">
          ${advice.map((each) => html`<li>${step(each)}</li>`)}
        </ol>
        ${context.links?.(finding)}
      </div>
      <div class="figures">${charts(finding, signal, context)} ${evidenceList(evidence)}</div>
      ${profileSection(finding, context)}
    </div>
  </details>`;
}

/** The history of the memory that the finding's growth and exhaustion are about. */
function memorySignal({ subject, signal }: Finding): Signal {
  if (subject.container !== undefined) return 'containerBytes';
  return signal === 'runtimeBytes' ? signal : 'residentBytes';
}

function charts(finding: Finding, signal: Signal, { history, moment }: CardContext): Content {
  const { subject, since, bytesPerSecond, unconfirmed } = finding;
  const memory = memorySignal(finding);
  const signals = signal === memory || bytesPerSecond === undefined ? [signal] : [signal, memory];
  // An old forecast is not drawn into the present.
  const marksOf = (each: Signal): Partial<Finding> => (each === memory && !unconfirmed ? finding : { since });
  return signals.map((each) => chartFigure(each, history.chart(subject, each), moment, marksOf(each)));
}

function knownBug(bug: KnownBug | undefined): Content {
  return (
    bug &&
    html`<p class="notice unknown">
      <strong>Known bug.</strong> ${knownBugSentence(bug)} <a href="${bug.url}">Read the issue</a>
    </p>`
  );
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
