import { Readable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { aheadOfOtherWork } from '../system/turns.js';
import type { ServerContext } from './context.js';
import { renderMetrics } from './metrics/scrape.js';
import { selfMetrics } from './metrics/self.js';
import { addProfileRoutes } from './profiles.js';
import { renderReport } from './report.js';
import { lengthOf, shareAnswer } from './shared-answer.js';
import { runInSlices } from './slices.js';

/** Neither depends on the targets: a sick cluster must not get its monitor restarted or unscraped. */
export function addProbeRoutes(app: FastifyInstance): void {
  app.get('/healthz', () => 'ok\n');
  app.get('/readyz', () => 'ok\n');
}

export function addDataRoutes(app: FastifyInstance, context: ServerContext): void {
  function addShared(
    path: string,
    type: string,
    render: () => Promise<Buffer[]>,
    { goesFirst = false } = {},
  ): void {
    const answer = shareAnswer(context.clock, render);
    app.addHook('onClose', () => answer.close());
    app.get(path, async (request, reply) => {
      const gzip = acceptsGzip(request.headers['accept-encoding']);
      const pending = answer.get({ gzip });
      const blocks = await (goesFirst ? aheadOfOtherWork(pending) : pending);
      if (gzip) reply.header('content-encoding', 'gzip');
      reply.type(type).headers({ vary: 'accept-encoding', 'content-length': lengthOf(blocks) });
      return reply.send(Readable.from(blocks));
    });
  }

  // The first scrape should already tell of the event loop's lag.
  selfMetrics();
  addProfileRoutes(app, context);
  addShared('/metrics', prometheusContentType, () => renderMetrics(context), { goesFirst: true });
  // A large cluster's report may be too short to be kept, so if it went first, its readers could hold polls up.
  addShared('/api/v1/report', 'application/json; charset=utf-8', () => runInSlices(renderReport(context)));
}

function acceptsGzip(acceptEncoding = ''): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))/i.test(acceptEncoding);
}
