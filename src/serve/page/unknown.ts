import type { UnknownReason } from '../../model/report.js';
import { explainUnknown, REASONS, type UnknownGroup } from '../../report/unknown.js';
import { plural, someOf } from '../../text/format.js';
import { type Content, html, type Html } from '../../report/html/html.js';
import { subjectLink } from './cards.js';
import type { Query } from './links.js';
import { badge, prose, some } from '../../report/html/parts.js';

/** These call for no action, so they start folded. */
const ROUTINE = new Set<UnknownReason>(['no-signal', 'warming-up']);
const EXAMPLES = 3;

export function unknownSection(groups: UnknownGroup[], query: Query): Content {
  const reasons = [...new Set(groups.map(({ reason }) => reason))];
  return (
    groups.length > 0 &&
    html`<section id="unknown">
      <div class="heading">
        <h2>Not judged</h2>
        <p>What kubeleak cannot tell now, and why.</p>
      </div>
      <div class="card">
        ${reasons.map((reason) =>
          ofReason(
            reason,
            groups.filter((group) => group.reason === reason),
            query,
          ),
        )}
      </div>
    </section>`
  );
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
        return html`<li>
          <p>${prose(explainUnknown(group))}</p>
          <p class="muted">${[...group.causes].join(', ')} on ${some(examples, group.subjects.size)}</p>
        </li>`;
      })}
    </ul>
  </details>`;
}
