import type { PollRecord, TargetView } from '../../model/view.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { badge, momentOf, numberHead, prose, table, when } from '../../report/html/parts.js';
import { formatLatency } from '../../report/pictures.js';
import { REASONS } from '../../report/unknown.js';
import { formatDuration } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { heading } from './layout.js';

// Enough successes to show how often it is polled. Failures are all shown.
const SUCCESSES_SHOWN = 3;

export function pollTable(target: TargetView, { clock, pendingSeconds, settings }: ServerContext): Content {
  const { paths, component } = target;
  const moment = momentOf(clock);
  const held = paths
    .map(({ path }) => ({ path, seconds: pendingSeconds(target, path) }))
    .filter(({ seconds }) => seconds > settings().timeout);
  const polls = paths
    .flatMap(({ path, recent }) =>
      recent
        .filter(({ failure }, index) => failure !== undefined || index >= recent.length - SUCCESSES_SHOWN)
        .map((poll) => ({ path, poll })),
    )
    .sort((a, b) => b.poll.time - a.poll.time);
  if (polls.length === 0) return undefined;
  const lines = polls.map(
    ({ path, poll }) =>
      html`<tr>
        <td class="nowrap">${when(poll.time, moment)}</td>
        <td class="nowrap">${path}</td>
        <td class="number">${formatLatency(poll.seconds)}</td>
        <td class="wide">${result(poll)} ${poll.detail && prose(poll.detail)}</td>
      </tr>`,
  );
  return html`<section>
    ${heading('Last polls', undefined, 'h3')}
    ${held.map(({ path, seconds }) => html`<p class="notice warning">A request for ${path} has been open for ${formatDuration(seconds)}. kubeleak waits for it rather than add another.</p>`)}
    ${table(`Last polls of the ${component}`, ['When', 'Path', numberHead('Took'), 'Result'], lines)}
  </section>`;
}

function result({ failure, status, late }: PollRecord): Html {
  if (failure) return badge('critical', REASONS[failure] + (status && status !== 200 ? ` (${status})` : ''));
  return late ? badge('warning', 'Answered late') : badge('good', 'OK');
}
