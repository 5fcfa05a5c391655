import { groupBy } from '../../model/collections.js';
import type { UnknownReason } from '../../model/report.js';
import { type Content, html, type Html, joined } from '../../report/html/html.js';
import { badge, prose } from '../../report/html/parts.js';
import { explainUnknown, REASONS, type UnknownGroup } from '../../report/unknown.js';
import { formatCount, plural, someOf } from '../../text/format.js';
import { subjectLink } from './cards.js';
import { section } from './layout.js';
import type { Query } from './links.js';

/** These call for no action, so they start folded. */
const ROUTINE = new Set<UnknownReason>(['no-signal', 'warming-up']);
const EXAMPLES = 3;

export function unknownSection(groups: UnknownGroup[], query: Query): Content {
  if (groups.length === 0) return undefined;
  const reasons = [...groupBy(groups, ({ reason }) => reason)].map(([reason, some]) =>
    ofReason(reason, some, query),
  );
  const note = 'What kubeleak cannot tell now, and why.';
  return section('unknown', 'Not judged', note, html`<div class="card">${reasons}</div>`);
}

function ofReason(reason: UnknownReason, groups: UnknownGroup[], query: Query): Html {
  const names = new Set(groups.flatMap(({ subjects }) => [...subjects.keys()]));
  const causes = new Set(groups.flatMap((group) => [...group.causes]));
  return html`<details id="unknown-${reason}" class="reason" ${!ROUTINE.has(reason) && html`open`}>
    <summary>
      <span>${badge('unknown', REASONS[reason])}</span>
      <strong>${names.size > 1 ? plural(names.size, 'target') : [...names]}</strong>
      <span class="muted">${someOf([...causes], EXAMPLES)}</span>
    </summary>
    <ul>
      ${groups.map((group) => {
        const examples = [...group.subjects.values()]
          .slice(0, EXAMPLES)
          .map((subject) => subjectLink(subject, query));
        const rest = group.subjects.size - examples.length;
        return html`<li>
          <p>${prose(explainUnknown(group))}</p>
          <p class="muted">
            ${[...group.causes].join(', ')} on
            ${joined(examples, ', ')}${rest > 0 && ` and ${formatCount(rest)} more`}
          </p>
        </li>`;
      })}
    </ul>
  </details>`;
}
