// What profiles and dumps say of a finding: its holders, types and functions, a flame graph, and the files.
import { unitOf } from '../../model/profile.js';
import type { Finding } from '../../model/report.js';
import { targetOf } from '../../model/target.js';
import type { MonitorView } from '../../model/view.js';
import { type ProfileTable, tablesOfFinding } from '../profile-tables.js';
import { flameGraph } from './flame-graph.js';
import { type Content, html, type Html } from './html.js';

export function profileTable({ title, rows, caveat }: ProfileTable): Html {
  return html`<h4>${title}</h4>
    <table>
      <tbody>
        ${rows.map(
          ({ figure, name, source, detail }) =>
            html`<tr>
              <td class="figure">${figure}</td>
              <td>
                <code>${name}</code>
                ${[source, detail].map((line) => line && html`<p class="muted">${line}</p>`)}
              </td>
            </tr>`,
        )}
      </tbody>
    </table>
    ${caveat && html`<p class="muted">${caveat}</p>`}`;
}

/** Nothing, unless the finding's process was profiled. */
export function profileSection(
  finding: Finding,
  history: Pick<MonitorView, 'profiles'>,
  downloads: Content,
): Content {
  const { subject, functions = [], since } = finding;
  const tables = tablesOfFinding(finding);
  if (tables.length === 0 && !downloads) return undefined;
  const graphs = history
    .profiles(targetOf(subject), since)
    .filter(({ kind }) => functions.some(({ unit }) => unit === unitOf(kind)));
  return html`<section class="profiles">
    ${
      tables.length > 0
        ? tables.map(profileTable)
        : html`<h4>Profiles</h4>
            <p class="muted">No function stands out so far.</p>`
    }
    ${graphs.map(flameGraph)} ${downloads}
  </section>`;
}
