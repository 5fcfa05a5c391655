import { type Content, html, type Html } from '../../report/html/html.js';
import { formatTime } from '../../text/format.js';
import type { ServerContext } from '../context.js';
import { version } from '../version.js';
import { assetLink } from './assets/index.js';
import { overviewLink, type Query } from './links.js';
import type { FastifyReply } from 'fastify';

export interface Page {
  title: string;
  body: Content;
  status?: number;
  /** Nothing on it changes with time, so it is not kept current. */
  still?: true;
  /** It may be read by someone who has no token. */
  anonymous?: true;
}

export function sendPage(
  reply: FastifyReply,
  page: Page,
  root: string,
  context: ServerContext,
  query: Query = {},
): FastifyReply {
  return reply
    .code(page.status ?? 200)
    .type('text/html; charset=utf-8')
    .send(layout(page, root, context, query).markup);
}

/** `root` leads from the page's own address back to kubeleak's, such as `./` or `../`. */
function layout(
  { title, body, still, anonymous }: Page,
  root: string,
  { clock, settings, simulated }: ServerContext,
  query: Query,
): Html {
  const { shard, totalShards } = settings();
  const now = formatTime(clock.now() + clock.skew());
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>${title} · kubeleak</title>
        <link rel="icon" href="${root}${assetLink('icon.svg')}" />
        <link rel="stylesheet" href="${root}${assetLink('page.css')}" />
        <script defer src="${root}${assetLink('morphdom.js')}"></script>
        <script type="module" src="${root}${assetLink('page.js')}"></script>
      </head>
      <body>
        <a class="skip button" href="#content">Skip to content</a>
        <header class="top">
          <a class="brand" href="${root}"
            ><img src="${root}${assetLink('icon.svg')}" alt="" width="22" height="22" />kubeleak</a
          >
          <nav aria-label="Main">
            <a href="${overviewLink(root, query, 'findings')}">Findings</a>
            <a href="${overviewLink(root, query, 'nodes')}">Nodes</a>
            <a href="${overviewLink(root, query, 'workloads')}">Workloads</a>
            <a href="${root}runbooks/">Runbooks</a>
            <a href="${root}metrics">Metrics</a>
            <a href="${root}api/v1/report">JSON</a>
          </nav>
          <p><time id="updated" datetime="${now}">${now.slice(11, 19)} UTC</time> <a href="">Refresh</a></p>
        </header>
        ${!still && !anonymous && html`<p id="offline" class="banner critical" role="alert"></p>`}
        ${
          simulated &&
          html`<p class="banner" role="note">
            <strong>Simulated cluster.</strong> The nodes and their faults are made up; the diagnosis is
            kubeleak's own.
          </p>`
        }
        ${!anonymous && totalShards > 1 && html`<p class="banner" role="note"><strong>Shard ${shard} of ${totalShards}, counting from 0.</strong> The other shards' nodes and findings are not shown here.</p>`}
        <main id="content">${body}</main>
        <footer>kubeleak ${!anonymous && version} · All times are UTC.</footer>
      </body>
    </html>`;
}

export function heading(title: string, note?: Content, level: 'h2' | 'h3' = 'h2'): Html {
  // prettier-ignore
  return html`<div class="heading"><${level}>${title}</${level}>${note && html`<p>${note}</p>`}</div>`;
}

/** A part of a page that a link can lead to. */
export function section(id: string, title: string, note: Content, ...body: Content[]): Html {
  return html`<section id="${id}">${heading(title, note)}${body}</section>`;
}

/** Leads back to a section of the overview, such as "Nodes". */
export function breadcrumb(title: string, query: Query): Html {
  return html`<p class="muted">
    <a href="${overviewLink('./', query, title.toLowerCase())}">${title}</a> /
  </p>`;
}

/** The top of a page: its title, and beside that those of its facts that are known. */
export function hero(title: Content, facts: [name: string, value: Content][]): Html {
  const known = facts.filter(([, value]) => value !== undefined && value !== false);
  return html`<div class="hero">
    <div>${title}</div>
    <dl class="facts">
      ${known.map(
        ([name, value]) =>
          html`<div>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
    </dl>
  </div>`;
}
