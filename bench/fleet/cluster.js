// A simulated fleet in a process of its own: an API server and kubelets on loopback, over HTTPS.
// Pages and summaries are rendered once, so that this side leaves the processor to kubeleak.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import { renderPage, renderSummary } from '#src/simulate/render.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { nodeObject, podObject, writeKubeconfig } from '../../test/support/api-server.js';
import { createAuthority } from '../../test/support/certificates.js';
import { INCIDENT_REFLECTORS, leakyPage } from '../leaky-page.js';
import { fleetNode, PODS_PER_NODE } from './node.js';

// `page` is a file to serve as it is, unzipped, in place of the simulated page.
const { nodes, leaking = 0, page } = JSON.parse(process.argv[2]);
const ca = createAuthority();
const tls = { ...ca.server(), subject: undefined };
const [target] = createSimulation({ start: Date.now() / 1000, nodes: [fleetNode('@node')] }).targets;
const healthy = gzipSync(renderPage(target.answer('/metrics', 0).state));
const plain = page && readFileSync(page);
const leaky = leaking > 0 && gzipSync([...leakyPage(INCIDENT_REFLECTORS)].join(''));
const { summary } = target.answer('/stats/summary', 0);
summary.pods.forEach((pod, index) =>
  Object.assign(pod, { name: `service-${index}-@node`, uid: `uid-service-${index}-@node` }),
);
const summaryText = renderSummary(summary);
const lastPoll = new Map();
const gaps = [];

async function listen(handler) {
  const server = createServer({ ...tls, keepAliveTimeout: 90_000 }, handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}

const isLeaking = (index) => leaking > 0 && index % Math.round(nodes / leaking) === 0;

function kubelet(index) {
  return (request, response) => {
    const now = performance.now() / 1000;
    const key = index + request.url;
    if (lastPoll.has(key)) gaps.push(now - lastPoll.get(key));
    lastPoll.set(key, now);
    if (request.url.startsWith('/stats')) {
      const sampled = `"time":"${new Date().toISOString().slice(0, 19)}Z"`;
      response.end(summaryText.replaceAll('@node', `node-${index}`).replace(/"time":"[^"]*"/g, sampled));
    } else if (plain) response.end(plain);
    else response.writeHead(200, { 'content-encoding': 'gzip' }).end(isLeaking(index) ? leaky : healthy);
  };
}

const ports = [];
for (let index = 0; index < nodes; index++) ports.push(await listen(kubelet(index)));

const LISTS = {
  '/api/v1/nodes': [nodes, (index) => nodeObject(`node-${index}`, { port: ports[index] })],
  '/api/v1/pods': [
    nodes * PODS_PER_NODE,
    (index) => {
      const node = `node-${Math.floor(index / PODS_PER_NODE)}`;
      return podObject(`service-${index % PODS_PER_NODE}-${node}`, node);
    },
  ],
};

const apiPort = await listen((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'https://api');
  if (searchParams.has('watch')) return response.flushHeaders();
  const [count, make] = LISTS[pathname] ?? [0];
  const from = Number(searchParams.get('continue'));
  const to = Math.min(count, from + Number(searchParams.get('limit')));
  const items = Array.from({ length: to - from }, (_, index) => make(from + index));
  response.end(
    JSON.stringify({ metadata: { resourceVersion: '1', continue: to < count ? String(to) : '' }, items }),
  );
});

const kubeconfig = writeKubeconfig(
  { server: `https://127.0.0.1:${apiPort}`, 'certificate-authority': ca.certFile },
  { token: 'bench' },
);
process.send({
  kubeconfig,
  caFile: ca.certFile,
  ports,
  leaking: ports.flatMap((_, index) => (isLeaking(index) ? [`node-${index}`] : [])),
});
// Answers with the longest time between two polls of one path since it was last asked.
process.on('message', () => process.send(gaps.splice(0).reduce((longest, gap) => Math.max(longest, gap), 0)));
process.on('disconnect', () => process.exit());
