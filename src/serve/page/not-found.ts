import type { FastifyReply, FastifyRequest } from 'fastify';
import { nearest } from '../../text/nearest.js';
import type { ServerContext } from '../context.js';
import { html } from '../../report/html/html.js';
import { notFound, sendPage } from './layout.js';
import { readQuery, searchLink } from './links.js';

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
