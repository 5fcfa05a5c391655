// A report as one file, which loads nothing and runs nothing.
import type { ProfileView } from '../../model/view.js';
import type { ProfileTable } from '../profile-tables.js';
import { flameGraph } from './flame-graph.js';
import { type Content, html, trusted } from './html.js';
import { icon } from './icon.js';
import { prose } from './parts.js';
import { profileTable } from './profile.js';
import { STYLES } from './styles/index.js';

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

export interface ProfileReport {
  headline: string;
  tables: ProfileTable[];
  notes: string[];
  flame?: ProfileView;
}

export function profileHtml({ headline, tables, notes, flame }: ProfileReport): string {
  const graph = flame && flameGraph(flame);
  const body = html`<h1>${headline}</h1>
    ${graph && html`<section class="card padded">${graph}</section>`}
    ${tables.map((table) => html`<section class="card padded profiles">${profileTable(table)}</section>`)}
    ${notes.map((note) => html`<p class="muted">${prose(note)}</p>`)}`;
  return standalonePage('profile', headline, body);
}
