import type { Advice } from '../advice.js';
import { html, type Html } from './html.js';
import { copyable, prose } from './parts.js';

export function step({ text, commands, snippet }: Omit<Advice, 'stage'>): Html {
  return html`<p>${prose(text)}</p>
    ${commands.map(({ caption, run, on }) => [html`<p class="caption on-${on}">${prose(caption)}</p>`, copyable(run)])}
    ${snippet && copyable(snippet.yaml)}`;
}
