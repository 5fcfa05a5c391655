import type { FastifyInstance, FastifyReply } from 'fastify';
import type { ServerContext } from '../context.js';
import { ASSETS } from './assets/index.js';
import { layout, type Page } from './layout.js';
import { readQuery } from './links.js';
import { nodePage } from './node-page.js';
import { overviewPage } from './overview.js';
import { runbookIndex, runbookPage } from './runbooks.js';

export function addPageRoutes(app: FastifyInstance, context: ServerContext): void {
  const send = (reply: FastifyReply, page: Page, root = './'): FastifyReply =>
    reply
      .code(page.status ?? 200)
      .type('text/html; charset=utf-8')
      .send(layout(page, root, context).markup);

  app.get('/', async ({ url }, reply) => send(reply, await overviewPage(readQuery(url), context)));
  app.get('/node', async ({ url }, reply) => send(reply, await nodePage(readQuery(url), context)));
  app.get('/runbooks', (_request, reply) => reply.redirect('runbooks/'));
  app.get('/runbooks/', (_request, reply) => send(reply, runbookIndex(context), '../'));
  app.get<{ Params: { alert: string } }>('/runbooks/:alert', ({ params }, reply) =>
    send(reply, runbookPage(params.alert, context), '../'),
  );

  for (const [name, { type, body }] of Object.entries(ASSETS)) {
    app.get(`/assets/${name}`, (_request, reply) =>
      reply.type(type).header('cache-control', 'private, max-age=31536000, immutable').send(body),
    );
  }
}
