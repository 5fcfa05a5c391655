// What the profiles say of a finding: its functions, a flame graph, and the files.
import { type Suspect, unitOf } from '../../model/profile.js';
import type { Finding } from '../../model/report.js';
import { targetOf } from '../../model/target.js';
import type { ProfileView } from '../../model/view.js';
import { type Bar, flameBars } from '../../profiles/flame.js';
import { shortName } from '../../profiles/names.js';
import { formatAmount, pathOf } from '../../profiles/words.js';
import { functionsCaveat } from '../profiled.js';
import { formatDuration } from '../../text/format.js';
import type { CardContext } from './card-context.js';
import { type Content, html, type Html } from './html.js';

const ROW_PIXELS = 22;
/** A narrower bar has no room for a word. */
const LEAST_LABELLED = 0.04;

/** A function with this share of the whole in itself stands out. */
const LEAST_MARKED = 0.1;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

function functionRow(suspect: Suspect, sign: string): Html {
  return html`<tr>
    <td class="figure">${sign}${formatAmount(suspect.flat, suspect.unit)}</td>
    <td>
      <code>${suspect.name}</code>
      <p class="muted">${pathOf(suspect)}</p>
    </td>
  </tr>`;
}

function bar({ name, value, row, start, width, own }: Bar, { kind, isGrowth }: ProfileView): Html {
  return html`<svg
    x="${percent(start)}"
    y="${row * ROW_PIXELS}"
    width="${percent(width)}"
    height="${ROW_PIXELS}"
    class="${own >= (LEAST_MARKED * value) / width ? 'source' : 'caller'}"
  >
    <title>${name}: ${formatAmount(value, unitOf(kind))}${isGrowth && ' more'}</title>
    <rect width="100%" height="100%" />
    ${width >= LEAST_LABELLED && html`<text x="5" y="15">${shortName(name)}</text>`}
  </svg>`;
}

function flameGraph(view: ProfileView): Content {
  const bars = flameBars(view.stacks);
  if (bars.length === 0) return undefined;
  const what = view.kind === 'heap' ? 'Heap' : 'Goroutines';
  const title = view.isGrowth
    ? `${what} gained${view.seconds === undefined ? '' : ` in ${formatDuration(view.seconds)}`}`
    : `${what} in the first profile`;
  const rows = Math.max(...bars.map(({ row }) => row)) + 1;
  return html`<figure class="flame">
    <figcaption>
      <strong>${title}</strong>
      <span class="muted"
        >Callers are above what they call, and width is ${view.kind === 'heap' ? 'memory' : 'number'}.</span
      >
    </figcaption>
    <svg width="100%" height="${rows * ROW_PIXELS}" role="img" aria-label="Flame graph. ${title}.">
      ${bars.map((each) => bar(each, view))}
    </svg>
  </figure>`;
}

/** Nothing, unless the finding's process was profiled. */
export function profileSection(finding: Finding, context: CardContext): Content {
  const { subject, functions, profiled, since } = finding;
  if (subject.component === undefined) return undefined;
  const id = targetOf(subject);
  const files = context.downloads?.(finding);
  if (!functions && !files) return undefined;
  const isGrowth = profiled?.earlierTotal !== undefined;
  const kinds = [...new Set(functions?.map(({ unit }) => unit))];
  const graphs = kinds.flatMap((unit) =>
    context.history.profiles(id, since).filter(({ kind }) => unitOf(kind) === unit),
  );
  return html`<section class="profiles">
    <h4>${!functions ? 'Profiles' : isGrowth ? 'The functions that grew' : 'The largest functions'}</h4>
    ${
      functions
        ? html`<table>
              <tbody>
                ${functions.map((each) => functionRow(each, isGrowth ? '+' : ''))}
              </tbody>
            </table>
            <p class="muted">${functionsCaveat(finding)}</p>`
        : html`<p class="muted">No function stands out so far.</p>`
    }
    ${graphs.map(flameGraph)} ${files}
  </section>`;
}
