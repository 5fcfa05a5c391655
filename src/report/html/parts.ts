import type { Clock } from '../../model/runtime.js';
import { MINUTE } from '../../model/units.js';
import { formatDuration, formatTime } from '../../text/format.js';
import type { Tone } from '../state.js';
import { type Content, html, type Html, joined } from './html.js';

/** The reader's time: instants are stored by a steady clock, and shown by the wall clock. */
export interface Moment {
  now: number;
  skew: number;
  /** It will be read later, so nothing is said to be so long ago. */
  saved?: true;
}

export function momentOf(clock: Clock): Moment {
  return { now: clock.now(), skew: clock.skew() };
}

/** An older reading is shown with its age, so that it does not pass for the present. */
export const STALE_SECONDS = 6 * MINUTE;

export const MISSING = html`<span class="muted" title="Unknown">–</span>`;

export function badge(tone: Tone, text: string): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** Plain text in which backticks mark code. */
export function prose(text: string): Content {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

export function copyable(text: string): Html {
  // Each word of a command is a box, so that a line breaks between words and not inside `--flag`.
  const content = text.includes('\n')
    ? text
    : joined(
        text.split(' ').map((word) => html`<span>${word}</span>`),
        ' ',
      );
  // prettier-ignore
  return html`<div class="copyable"><pre tabindex="0"><code>${content}</code></pre><button type="button" data-copy aria-live="polite">Copy</button></div>`;
}

export function when(time: number, { now, skew, saved }: Moment): Html {
  const instant = formatTime(time + skew);
  const age = formatDuration(Math.max(0, Math.round(now - time)));
  return html`<time datetime="${instant}" title="${instant}"
    >${saved ? instant.slice(0, 16).replace('T', ' ') : `${age} ago`}</time
  >`;
}

export function lines(items: Content[], kind?: 'growing'): Html {
  return html`<ul class="card lines ${kind}">
    ${items.map((item) => html`<li>${item}</li>`)}
  </ul>`;
}

export const numberHead = (title: string): Html => html`<th scope="col" class="number">${title}</th>`;

/**
 * Wide tables scroll by themselves, by keyboard too, so that the page never does sideways. On a phone, they wrap
 * their rows instead. `head` has the title of each column, or its whole cell.
 */
export function table(name: string, head: (string | Html)[], rows: Content, kind = 'stacked'): Html {
  return html`<div class="card scroll ${kind}" role="region" aria-label="${name}" tabindex="0">
    <table>
      <thead>
        <tr>
          ${head.map((cell) => (typeof cell === 'string' ? html`<th scope="col">${cell}</th>` : cell))}
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  </div>`;
}
