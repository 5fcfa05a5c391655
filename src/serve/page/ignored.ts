import type { Report } from '../../model/report.js';
import { ignoredSentence } from '../../report/ignored.js';
import { type Content, html } from '../../report/html/html.js';

/** What the config hides, so that a quiet page is not taken for a healthy cluster. */
export function ignoredSection({ ignored = [] }: Report): Content {
  return (
    ignored.length > 0 &&
    html`<section id="ignored">
      <div class="heading">
        <h2>Ignored</h2>
        <p>By the config.</p>
      </div>
      <ul class="card lines">
        ${ignored.map((entry) => html`<li>${ignoredSentence(entry)}</li>`)}
      </ul>
    </section>`
  );
}
