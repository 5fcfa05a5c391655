import { unitOf } from '../../model/profile.js';
import type { ProfileView } from '../../model/view.js';
import { type Bar, flameBars } from '../../profiles/flame.js';
import { shortName } from '../../profiles/names.js';
import { formatAmount } from '../../profiles/words.js';
import { formatDuration } from '../../text/format.js';
import { type Content, html, type Html } from './html.js';

const ROW_PIXELS = 26;
/** The room above a bar for its details, which wrap on a phone. */
const DETAIL_PIXELS = 120;
/** A function with this share of the whole in itself stands out. */
const MIN_MARKED_SHARE = 0.1;
/** A function's own name, with any closures inside it, such as `UpdatePod.func1`. */
const OWN_NAME = /[^.]*(?:\.(?:func|gowrap)?\d+|\.py:\d+)*$/;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** It needs no script: a bar takes the focus from a tap or a key, and then shows its details. */
function bar(
  { name, value, row, start, width }: Bar,
  marked: boolean,
  { kind, runtime, isGrowth }: ProfileView,
): Html {
  const amount = `${formatAmount(value, unitOf(kind), runtime)}${isGrowth ? ' more' : ''}, ${Math.round(100 * width)}%`;
  const label = shortName(name);
  const cut = label.search(OWN_NAME);
  const top = row * ROW_PIXELS;
  // The style shows each part of a label whole or not at all, the function's own name before its package.
  return html`<g
    class="${marked ? 'source' : 'caller'}"
    tabindex="0"
    role="img"
    aria-label="${name}: ${amount}"
  >
    <foreignObject x="${percent(start)}" y="${top}" width="${percent(width)}" height="${ROW_PIXELS}"
      ><p class="bar"><span>${label.slice(cut)}</span><span>${label.slice(0, cut)}</span></p></foreignObject
    >
    <foreignObject class="detail" y="${top - DETAIL_PIXELS}" width="100%" height="${DETAIL_PIXELS}"
      ><p><b>${amount}</b> ${name}</p></foreignObject
    >
  </g>`;
}

export function flameGraph(view: ProfileView): Content {
  // Row by row, so that a bar's details are painted over the rows above it.
  const bars = flameBars(view.stacks).toSorted((a, b) => a.row - b.row);
  if (bars.length === 0) return undefined;
  const isHeap = view.kind === 'heap';
  const period = view.seconds === undefined ? '' : ` in ${formatDuration(view.seconds)}`;
  const title = `${isHeap ? 'Heap' : view.runtime ? 'Threads' : 'Goroutines'} ${view.isGrowth ? `gained${period}` : 'in one profile'}`;
  const rows = (bars.at(-1)?.row ?? 0) + 1;
  // A function may be reached along many paths, each of them narrow.
  const ownShares = new Map<string, number>();
  for (const { name, own, value, width } of bars)
    ownShares.set(name, (ownShares.get(name) ?? 0) + (width * own) / value);
  // It folds, so that a keyboard need not go through every bar.
  return html`<details class="flame" open>
    <summary><strong>Flame graph: ${title.toLowerCase()}</strong></summary>
    <ul class="legend">
      <li class="source">${isHeap ? 'Allocates' : 'Holds'} a tenth or more itself</li>
      <li class="caller">Other functions</li>
      <li class="note">Callers are above what they call, and width is ${isHeap ? 'memory' : 'number'}.</li>
      <li class="note on-screen">Select a bar for its name and size.</li>
    </ul>
    <svg width="100%" height="${rows * ROW_PIXELS}" role="group" aria-label="${title}">
      ${bars.map((each) => bar(each, each.own > 0 && (ownShares.get(each.name) ?? 0) >= MIN_MARKED_SHARE, view))}
    </svg>
  </details>`;
}
