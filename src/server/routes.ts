import { Readable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { reportToJson } from '../report/json.js';
import type { ServerContext } from './context.js';
import { createScraper } from './metrics/scrape.js';

/** Neither depends on the targets: a sick cluster must not get its monitor restarted or unscraped. */
export function addProbeRoutes(app: FastifyInstance): void {
  app.get('/healthz', () => 'ok\n');
  app.get('/readyz', () => 'ok\n');
}

export function addDataRoutes(app: FastifyInstance, context: ServerContext): void {
  const scraper = createScraper(context);
  app.addHook('onClose', () => scraper.close());

  app.get('/metrics', async (request, reply) => {
    const gzip = acceptsGzip(request.headers['accept-encoding']);
    const blocks = await scraper.scrape({ gzip });
    if (gzip) reply.header('content-encoding', 'gzip');
    const length = blocks.reduce((sum, block) => sum + block.length, 0);
    reply.type(prometheusContentType).headers({ vary: 'accept-encoding', 'content-length': length });
    return reply.send(Readable.from(blocks));
  });

  app.get('/api/v1/report', () => reportToJson(context.view.report(), context.clock.skew()));
}

function acceptsGzip(acceptEncoding = ''): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))/i.test(acceptEncoding);
}
