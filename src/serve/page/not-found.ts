import type { FastifyReply, FastifyRequest } from 'fastify';
import { nearest } from '../../text/nearest.js';
import type { ServerContext } from '../context.js';
import { html } from '../../report/html/html.js';
import { notFound, sendPage } from './layout.js';

const PLACES = ['node', 'finding', 'runbooks/', 'metrics', 'api/v1/report', 'healthz', 'readyz'];
const LONGEST_PLACE = 40;

/** For an address that no route has, or that cannot be read at all. */
export function sendNotFound(
  { url }: FastifyRequest,
  reply: FastifyReply,
  context: ServerContext,
): FastifyReply {
  const [path = '', query] = url.split('?', 2);
  const root = '../'.repeat(Math.max(0, path.split('/').length - 2)) || './';
  const place = nearest(path.slice(1, LONGEST_PLACE).replace(/^(runbooks\/).*/i, '$1'), PLACES);
  const page = notFound('No such page', [
    html`The nearest is <a href="${root}${place}${query && `?${query}`}">/${place}</a>. `,
    html`<a href="${root}">See all findings and nodes.</a>`,
  ]);
  // No token has been asked for, so the page tells nothing of this installation.
  return sendPage(reply, { ...page, anonymous: true }, root, context);
}
