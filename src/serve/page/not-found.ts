import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Content, html } from '../../report/html/html.js';
import { shardOf } from '../../sources/kubernetes/shard.js';
import { nearest } from '../../text/nearest.js';
import type { ServerContext } from '../context.js';
import { type Page, sendPage } from './layout.js';
import { type Query, readQuery, searchLink } from './links.js';

/** Pages that are always there, by the addresses that may have been meant. */
const PLACES: Record<string, string> = {
  node: '#nodes',
  workload: '#workloads',
  finding: '#findings',
  'runbooks/': 'runbooks/',
  metrics: 'metrics',
  'api/v1/report': 'api/v1/report',
  healthz: 'healthz',
  readyz: 'readyz',
};
const MAX_PLACE_LENGTH = 40;

export function notFound(title: string, explanation: Content): Page {
  const body = html`<h1>${title}</h1>
    <p class="lead">${explanation}</p>`;
  return { title, body, status: 404 };
}

/** For an address that no route has, or that cannot be read at all. */
export function sendNotFound(
  { url }: FastifyRequest,
  reply: FastifyReply,
  context: ServerContext,
): FastifyReply {
  const [path = ''] = url.split('?');
  const root = '../'.repeat(Math.max(0, path.split('/').length - 2)) || './';
  const meant = nearest(
    path.slice(1, MAX_PLACE_LENGTH).replace(/^(runbooks\/).*/i, '$1'),
    Object.keys(PLACES),
  );
  const place = PLACES[meant] ?? '';
  // Whether the node or the finding exists is not for this page to tell, so it offers a search for it.
  const link = place.startsWith('#') ? searchLink(readQuery(url)) + place : place;
  const page = notFound('No such page', [
    html`The nearest is <a href="${root}${link}">/${link}</a>. `,
    html`<a href="${root}">See all findings and nodes.</a>`,
  ]);
  // No token has been asked for, so the page tells nothing of this installation.
  return sendPage(reply, { ...page, anonymous: true }, root, context);
}

/** For what this process does not have. `query` holds its labels. Each link leads to a page that is always there. */
export function missing(title: string, explanation: string, query: Query, context: ServerContext): Page {
  const search = searchLink(query);
  return notFound(title, [
    `${explanation} `,
    otherShard(query, context),
    search && html`<a href="./${search}">Search for it.</a> `,
    html`<a href="./">See all findings.</a>`,
  ]);
}

/** Shards know nothing of each other, but which node belongs to which follows from its name. */
function otherShard(
  { node, component = 'kubelet', target, workload }: Query,
  { settings }: ServerContext,
): Content {
  const { shard, totalShards } = settings();
  if (totalShards === 1) return undefined;
  const named = (index: number): Content =>
    html`<strong>shard ${index}</strong>, the kubeleak pod whose name ends in -${index}`;
  if (workload !== undefined && node === undefined)
    return 'Each of its pods is judged by the shard of its node: add node=NAME to this address to learn which. ';
  const byNode = node !== undefined && target === undefined && component === 'kubelet';
  const name = byNode ? node : target;
  const owner = name === undefined ? 0 : shardOf(name, totalShards);
  // The first shard takes the control plane's nodes, whatever their names.
  const unless = byNode && shard !== 0 && owner !== 0;
  if (owner === shard) return unless && html`If that is a control-plane node, it belongs to ${named(0)}. `;
  return html`It belongs to ${named(owner)}${unless && ', or to shard 0 if that is a control-plane node'}. `;
}
