import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import type { StaticTarget } from '../model/settings.js';
import type { Component } from '../model/target.js';
import { renderPage, renderSummary } from './render.js';
import type { Simulation } from './simulation.js';

export interface SimulationServer {
  kubelets: StaticTarget[];
  controllerManagers: StaticTarget[];
  close(): void;
}

/** Serves every simulated target on loopback, each under a path of its own. `now` is in seconds since the epoch. */
export async function serveSimulation(
  { targets, start }: Simulation,
  now: () => number,
): Promise<SimulationServer> {
  function respond(request: IncomingMessage, response: ServerResponse): void {
    const [, index, path] = /^\/(\d+)(\/[^?]*)/.exec(request.url ?? '') ?? [];
    const target = targets[Number(index)];
    const known = path === '/metrics/probes' ? path : target?.paths.find((candidate) => candidate === path);
    const answer = known && target?.answer(known, now() - start);
    if (!answer) response.writeHead(404).end();
    else if (answer.kind === 'page')
      response
        .writeHead(200, { 'content-type': 'text/plain; version=0.0.4', 'content-encoding': 'gzip' })
        .end(gzipSync(renderPage(answer.state)));
    else if (answer.kind === 'summary')
      response.writeHead(200, { 'content-type': 'application/json' }).end(renderSummary(answer.summary));
    else if (answer.kind === 'forbidden') response.writeHead(403).end();
    else if (answer.kind === 'down') request.socket.destroy();
  }

  const server = createServer({ keepAliveTimeout: 90_000 }, respond).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const addresses = (component: Component): StaticTarget[] =>
    targets.flatMap((target, index) =>
      target.component === component ? [{ name: target.node, url: `http://127.0.0.1:${port}/${index}` }] : [],
    );
  return {
    kubelets: addresses('kubelet'),
    controllerManagers: addresses('controller-manager'),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
