// A simulated fleet in a process of its own: an API server and kubelets on loopback, over HTTPS.
// Pages and summaries are rendered twice a poll interval for all nodes, so that this side leaves the processor to kubeleak.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import { openState } from '#src/serve/state.js';
import { loadSettings } from '#src/config/load.js';
import { renderPage, renderSummary } from '#src/simulate/render.js';
import { nodeObject, podObject, writeKubeconfig } from '../../test/support/api-server.js';
import { createAuthority } from '../../test/support/certificates.js';
import { INCIDENT_REFLECTORS, leakyPage } from '../leaky-page.js';
import { modelPod, PODS_PER_NODE, renamed, simulateModel } from './node.js';

// `page` is a file to serve as it is, unzipped, in place of the simulated page. `stateDir` gets 30 days of history.
const { nodes, leaking = 0, interval = 30, page, stateDir } = JSON.parse(process.argv[2]);
const ca = createAuthority();
const tls = { ...ca.server(), subject: undefined };
const model = simulateModel();
const plain = page && readFileSync(page);
const leaky = leaking > 0 && gzipSync([...leakyPage(INCIDENT_REFLECTORS)].join(''));
let healthy, summaryText;
function render() {
  const now = model.now();
  [healthy, summaryText] = [gzipSync(renderPage(now.page)), renderSummary(now.summary)];
}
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
    if (request.url.startsWith('/stats')) response.end(renamed(summaryText, index));
    else if (plain) response.end(plain);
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
      const node = Math.floor(index / PODS_PER_NODE);
      const { name, replicaSet, hash } = modelPod(index % PODS_PER_NODE);
      const pod = podObject(renamed(name, node), `node-${node}`, { labels: { 'pod-template-hash': hash } });
      pod.metadata.ownerReferences = [{ kind: 'ReplicaSet', name: renamed(replicaSet, node) }];
      // The summary gives each container's limit.
      delete pod.spec.containers[0].resources;
      return pod;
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
if (stateDir) {
  const settings = await loadSettings({ kubeconfig, stateDir });
  const stop = (await openState(settings, console)).keep(model.history(settings, nodes));
  await stop();
}
render();
setInterval(render, (interval * 1000) / 2);
process.send({
  kubeconfig,
  caFile: ca.certFile,
  ports,
  leaking: ports.flatMap((_, index) => (isLeaking(index) ? [`node-${index}`] : [])),
});
// Answers with the polls since it was last asked, and the longest time between two of one path.
process.on('message', () =>
  process.send({
    polls: gaps.length,
    longestGap: gaps.splice(0).reduce((longest, gap) => Math.max(longest, gap), 0),
  }),
);
process.on('disconnect', () => process.exit());
