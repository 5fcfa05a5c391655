// A stand-in for a kubelet or a controller-manager, on loopback.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { gzipSync } from 'node:zlib';

export const METRICS_PAGE = `# TYPE go_goroutines gauge
go_goroutines 160
# TYPE go_memstats_next_gc_bytes gauge
go_memstats_next_gc_bytes 5.3e+07
# TYPE process_resident_memory_bytes gauge
process_resident_memory_bytes 9.7e+07
# TYPE process_open_fds gauge
process_open_fds 38
# TYPE process_start_time_seconds gauge
process_start_time_seconds 1.7e+09
`;

export const SUMMARY = JSON.stringify({
  node: { nodeName: 'worker-1', memory: { availableBytes: 4e9 } },
  pods: [
    {
      podRef: { namespace: 'shop', name: 'cart-1', uid: 'cart-1' },
      containers: [{ name: 'cart', memory: { workingSetBytes: 5e7, rssBytes: 4e7 } }],
    },
  ],
});

/** A route that accepts the request and does not answer. */
export const hang = () => {};

/** A route that sends the start of an answer and then nothing. */
export const stall = (start) => (request, response) => response.write(start);

/** A route that answers with a status. */
export const status = (code, headers) => (request, response) => response.writeHead(code, headers).end('no');

/** An HTTP server on loopback for the length of test `t`; HTTPS when `tls` has `cert` and `key`. */
export async function listen(t, handler, tls) {
  const server = tls
    ? https.createServer({ ...tls, subject: undefined }, handler)
    : http.createServer(handler);
  const sockets = new Set();
  Object.assign(server, { keepAliveTimeout: 0, requestTimeout: 0 });
  let port = 0;
  const listener = {
    server,
    connections: 0,
    openConnections: () => sockets.size,
    dropConnections: () => sockets.forEach((socket) => socket.destroy()),
    /** Listens again, on the same port. */
    async start() {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      port = server.address().port;
      Object.assign(listener, { port, url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}` });
    },
    async stop() {
      listener.dropConnections();
      if (server.listening) await once(server.close(), 'close');
    },
  };
  server.on('connection', (socket) => {
    listener.connections++;
    sockets.add(socket.on('close', () => sockets.delete(socket)));
  });
  await listener.start();
  t.teardown(listener.stop);
  return listener;
}

/**
 * `routes` maps a path to its body or to a `(request, response)` handler; change it, or `token`, at any time.
 * The result also has `url`, `requests`, `count(path)`, `open(path)` (unanswered responses), `reset()`,
 * `stop()` and `start()`.
 */
export async function startKubelet(t, { routes = {}, tls, token } = {}) {
  const healthy = {
    '/metrics': METRICS_PAGE,
    '/stats/summary': SUMMARY,
    '/metrics/probes': '',
    '/metrics/cadvisor': 'container_memory_rss{id="/system.slice/kubelet.service"} 9e+07\n',
    ...routes,
  };
  const unanswered = new Map();

  function handle(request, response) {
    const [path, query = ''] = request.url.split('?');
    kubelet.requests.push({ path, query, headers: request.headers });
    unanswered.set(response, path);
    response.on('close', () => unanswered.delete(response));
    const refused = kubelet.token && request.headers.authorization !== `Bearer ${kubelet.token}`;
    const route = refused ? status(401) : (kubelet.routes[path] ?? status(404));
    if (typeof route === 'function') route(request, response);
    else if (path.startsWith('/metrics') && request.headers['accept-encoding']?.includes('gzip')) {
      response.writeHead(200, { 'content-encoding': 'gzip', 'content-type': 'text/plain; version=0.0.4' });
      response.end(gzipSync(route));
    } else response.end(route);
  }

  const kubelet = Object.assign(await listen(t, handle, tls), {
    token,
    routes: { ...healthy },
    requests: [],
    count: (path) => kubelet.requests.filter((request) => request.path === path).length,
    open: (path) => [...unanswered.keys()].filter((response) => unanswered.get(response) === path),
    isHolding: (path) =>
      kubelet.open(path).some((each) => !each.writableEnded && !each.flowing && !each.destroyed),
    reset: () => (kubelet.routes = { ...healthy }),
  });
  return kubelet;
}
