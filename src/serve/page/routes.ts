import type { ServerContext } from '../context.js';
import { ASSETS } from './assets/index.js';
import { findingPage } from './finding-page.js';
import { type Page, sendPage } from './layout.js';
import { type Query, readQuery, withWayBack } from './links.js';
import { nodePage } from './node-page.js';
import { overviewPage } from './overview.js';
import { runbookIndex, runbookPage } from './runbooks.js';
import { workloadPage } from './workload-page.js';
import type { FastifyInstance, FastifyRequest } from 'fastify';

type PageRequest = FastifyRequest<{ Params: { alert: string } }>;

export function addPageRoutes(app: FastifyInstance, context: ServerContext): void {
  function add(
    path: string,
    root: string,
    render: (query: Query, request: PageRequest) => Page | Promise<Page>,
  ): void {
    app.get(path, async (request: PageRequest, reply) => {
      const given = readQuery(request.url);
      const query = path === '/' ? withWayBack(given) : given;
      return sendPage(reply, await render(query, request), root, context, query);
    });
  }

  add('/', './', (query) => overviewPage(query, context));
  add('/node', './', (query) => nodePage(query, context));
  add('/workload', './', (query) => workloadPage(query, context));
  add('/finding', './', (query) => findingPage(query, context));
  app.get('/runbooks', (_request, reply) => reply.redirect('runbooks/'));
  add('/runbooks/', '../', () => runbookIndex(context));
  add('/runbooks/:alert', '../', (query, { params }) => runbookPage(params.alert, query, context));

  for (const [name, { type, body }] of Object.entries(ASSETS)) {
    app.get(`/assets/${name}`, (_request, reply) =>
      reply.type(type).header('cache-control', 'private, max-age=31536000, immutable').send(body),
    );
  }
}
