// A stand-in for the API server: paged lists, watches and the node proxy, with faults on demand.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority } from './certificates.js';
import { listen, METRICS_PAGE, SUMMARY } from './kubelet.js';
import { scratchFolder } from './programs.js';

export function nodeObject(name, { port = 0, labels = {}, addresses } = {}) {
  return {
    metadata: { name, labels },
    status: {
      conditions: [{ type: 'Ready', status: 'True' }],
      addresses: addresses ?? [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: port } },
    },
  };
}

export function podObject(name, nodeName, { namespace = 'shop', labels = {}, command, status = {} } = {}) {
  const containers = [
    { name: 'app', image: 'example.invalid/app', command, resources: { limits: { memory: '128Mi' } } },
  ];
  return {
    metadata: { name, namespace, labels, uid: `uid-${name}` },
    spec: { nodeName, containers },
    status,
  };
}

/** The status of a pod whose container was OOM-killed at `time`, two minutes into its life. */
export function killedStatus(time) {
  const at = (seconds) => new Date(Math.floor(seconds) * 1000).toISOString();
  const terminated = {
    reason: 'OOMKilled',
    exitCode: 137,
    containerID: `containerd://${Math.floor(time)}`,
    startedAt: at(time - 120),
    finishedAt: at(time),
  };
  const container = { name: 'app', image: 'example.invalid/app', imageID: '', ready: false, restartCount: 1 };
  return { containerStatuses: [{ ...container, lastState: { terminated } }] };
}

export function writeKubeconfig(cluster, user, file = join(scratchFolder(), 'kubeconfig')) {
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'test',
    clusters: [{ name: 'test', cluster }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    users: [{ name: 'test', user }],
  };
  writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
  return file;
}

/** Set `intercept` to a handler that returns true for the requests that it answers itself. */
export async function startApiServer(t, { pageSize = 250, token = 'cluster-token' } = {}) {
  const ca = createAuthority();
  const objects = { nodes: new Map(), pods: new Map(), endpointslices: new Map(), namespaces: new Map() };
  const watches = new Set();
  const history = [];
  let [version, oldest] = [1, 0];

  const send = (response, event) => response.write(`${JSON.stringify(event)}\n`);

  function watch(response, from, matches) {
    response.flushHeaders();
    if (from < oldest) {
      send(response, { type: 'ERROR', object: { kind: 'Status', code: 410 } });
      return response.end();
    }
    const tell = ({ kind, type, object }) => matches(kind, object) && send(response, { type, object });
    history.filter(({ object }) => Number(object.metadata.resourceVersion) > from).forEach(tell);
    const entry = { response, tell };
    watches.add(entry);
    response.on('close', () => watches.delete(entry));
  }

  function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, api.url);
    const query = Object.fromEntries(searchParams);
    api.requests.push({ path: pathname, query, headers: request.headers });
    if (request.headers.authorization !== `Bearer ${api.token}`) return response.writeHead(401).end();
    if (api.intercept?.(pathname, query, response)) return;
    if (pathname.includes('/proxy/'))
      return response.end(pathname.endsWith('summary') ? SUMMARY : METRICS_PAGE);
    const [, namespace, wanted] = /^\/apis?\/(?:[\w.]+\/)?v1\/(?:namespaces\/([^/]+)\/)?(\w+)$/.exec(
      pathname,
    );
    const [label, value] = query.labelSelector?.split('=') ?? [];
    const matches = (kind, { metadata }) =>
      kind === wanted &&
      (!namespace || metadata.namespace === namespace) &&
      (!query.fieldSelector || query.fieldSelector === `metadata.name=${metadata.name}`) &&
      (!label || metadata.labels[label] === value);
    if (query.watch && query.timeoutSeconds === '1') return response.end();
    if (query.watch) return watch(response, Number(query.resourceVersion), matches);
    const all = [...objects[wanted].values()].filter((object) => matches(wanted, object));
    const from = Number(query.continue ?? 0);
    const to = from + Math.min(pageSize, Number(query.limit));
    const metadata = { resourceVersion: String(version), continue: to < all.length ? String(to) : '' };
    response.end(JSON.stringify({ metadata, items: all.slice(from, to) }));
  }

  function change(type, given) {
    const kind =
      given.kind === 'Namespace'
        ? 'namespaces'
        : given.endpoints
          ? 'endpointslices'
          : given.metadata.namespace
            ? 'pods'
            : 'nodes';
    const object = { ...given, metadata: { ...given.metadata, resourceVersion: String(++version) } };
    type ??= objects[kind].has(object.metadata.name) ? 'MODIFIED' : 'ADDED';
    if (type === 'DELETED') objects[kind].delete(object.metadata.name);
    else objects[kind].set(object.metadata.name, object);
    history.push({ kind, type, object });
    for (const { tell } of watches) tell(history.at(-1));
  }

  const api = await listen(t, handle, ca.server());
  return Object.assign(api, {
    ca,
    token,
    requests: [],
    kubeconfig: writeKubeconfig({ server: api.url, 'certificate-authority': ca.certFile }, { token }),
    put: (...given) => given.forEach((object) => change(undefined, object)),
    remove: (...given) => given.forEach((object) => change('DELETED', object)),
    /** Forgets past events, so that a watch from before them gets a 410. */
    compact() {
      oldest = version;
      history.length = 0;
    },
    bookmark() {
      const object = { metadata: { resourceVersion: String(++version) } };
      for (const { response } of watches) send(response, { type: 'BOOKMARK', object });
      return version;
    },
    endWatches: () => watches.forEach(({ response }) => response.end()),
    watching: () => watches.size,
  });
}
