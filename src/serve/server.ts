import fastify, { type FastifyInstance, type FastifyServerFactory } from 'fastify';
import { hostAndPort } from '../http/address.js';
import { codeOf, messageOf, UserError } from '../model/errors.js';
import { followRenewals, readCertificate } from './certificate.js';
import type { ServerContext } from './context.js';
import { sendNotFound } from './page/not-found.js';
import { addPageRoutes } from './page/routes.js';
import { addDataRoutes, addProbeRoutes } from './routes.js';
import { readToken, requireToken } from './token.js';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';

export interface Server {
  /** Resolves to the address to open. */
  listen(): Promise<string>;
  close(): Promise<void>;
}

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; " +
    "base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

// Longer than any usual scrape interval, so Prometheus keeps its connection.
const SOCKET_OPTIONS = { keepAliveTimeout: 150_000 };

const LISTEN_FIXES: Partial<Record<string, string>> = {
  EADDRINUSE: 'the port is in use. Stop what holds it, or choose another with --listen',
  EACCES: 'permission denied. Choose a port above 1023 with --listen',
  EADDRNOTAVAIL: 'this machine has no such address. Choose another with --listen',
  ENOTFOUND: 'the host name is not known. Choose another with --listen',
};

export function createServer(context: ServerContext): Server {
  let app: FastifyInstance | undefined;
  const sockets = new Set<Socket>();

  return {
    async listen() {
      const settings = context.settings().server;
      const certificate = await readCertificate(settings);
      await readToken(settings.tokenFile);

      app = createApp(context, (handler) => {
        if (!certificate) return createHttpServer(SOCKET_OPTIONS, handler);
        const server = createHttpsServer({ ...SOCKET_OPTIONS, ...certificate }, handler);
        followRenewals(server, certificate, settings, context.log);
        return server;
      });
      app.server.on('connection', (socket: Socket) => {
        sockets.add(socket.once('close', () => sockets.delete(socket)));
      });

      const { host, port } = settings;
      await app.listen({ host, port }).catch((error: unknown) => {
        const fix = LISTEN_FIXES[codeOf(error) ?? ''] ?? messageOf(error);
        throw new UserError(`Cannot listen on ${hostAndPort(host, port)}: ${fix}.`);
      });
      const bound = app.server.address() as AddressInfo;
      const reachable = ['0.0.0.0', '::'].includes(bound.address) ? '127.0.0.1' : host;
      return `${certificate ? 'https' : 'http'}://${hostAndPort(reachable, bound.port)}`;
    },
    async close() {
      // Every route only reads, so nothing is lost by not waiting for a slow client or a stalled handshake.
      app?.server.close();
      for (const socket of sockets) socket.destroy();
      await app?.close();
    },
  };
}

function createApp(context: ServerContext, serverFactory: FastifyServerFactory): FastifyInstance {
  const app = fastify({
    serverFactory,
    // An address that cannot be decoded is turned away before any hook has run.
    frameworkErrors: (_error, request, reply) => void sendNotFound(request, reply.headers(HEADERS), context),
  });
  app.addHook('onRequest', (_request, reply, done) => {
    reply.headers(HEADERS);
    done();
  });
  app.setNotFoundHandler((request, reply) => sendNotFound(request, reply, context));
  app.setErrorHandler((error, request, reply) => {
    context.log.error({ err: error, route: request.routeOptions.url }, 'A request failed.');
    return reply.code(500).type('text/plain').send('kubeleak failed to answer. Its log says why.\n');
  });
  addProbeRoutes(app);
  app.register((guarded, _options, done) => {
    requireToken(guarded, context);
    addDataRoutes(guarded, context);
    addPageRoutes(guarded, context);
    done();
  });
  return app;
}
