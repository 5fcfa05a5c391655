// A report as one file, which loads nothing and runs nothing.
import type { ProfileReport } from '../profile-report.js';
import { flameGraph } from './flame-graph.js';
import { type Content, html, trusted } from './html.js';
import { prose } from './parts.js';
import { profileTable } from './profile.js';
import { STYLES } from './styles/index.js';

/** A drop with a rising line in it. */
export const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<path d="M12 1C8 6.5 3.5 10.5 3.5 14.8a8.5 8.3 0 0 0 17 0C20.5 10.5 16 6.5 12 1z" fill="#3b74f0"/>
<path d="m7.3 17.5 3-3.2 2.2 1.7 3.8-4.5" fill="none" stroke="#fff" stroke-width="1.8"
 stroke-linecap="round" stroke-linejoin="round"/>
</svg>`;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

export function standalonePage(command: string, title: string, body: Content): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="content-security-policy" content="${POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>${title} · kubeleak</title>
        <link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}" />
        ${trusted(`<style>${STYLES}</style>`)}
      </head>
      <body class="saved">
        <header class="top"><span class="brand">${trusted(icon)}kubeleak ${command}</span></header>
        <main>${body}</main>
        <footer>All times are UTC.</footer>
      </body>
    </html>`.markup;
}

export function profileHtml({ headline, tables, notes, flame }: ProfileReport): string {
  const graph = flame && flameGraph(flame);
  const body = html`<h1>${headline}</h1>
    ${graph && html`<section class="card padded">${graph}</section>`}
    ${tables.map((table) => html`<section class="card padded profiles">${profileTable(table)}</section>`)}
    ${notes.map((note) => html`<p class="muted">${prose(note)}</p>`)}`;
  return standalonePage('profile', headline, body);
}
