// Proxies on loopback. Whatever host is asked for, they dial only 127.0.0.1, so no name needs to resolve.
import { connect, createServer } from 'node:net';
import { once } from 'node:events';
import { listen } from './kubelet.js';

function splice(client, port) {
  const server = connect(port, '127.0.0.1');
  for (const [from, to] of [
    [client, server],
    [server, client],
  ]) {
    from
      .on('error', () => {})
      .on('close', () => to.destroy())
      .pipe(to);
  }
}

/** An HTTP proxy that tunnels: `{url, asked}`. With `login`, as in `me:secret`, it refuses everyone else. */
export async function startTunnelProxy(t, { login, tls } = {}) {
  const proxy = await listen(t, (request, response) => response.writeHead(405).end(), tls);
  proxy.server.on('connect', ({ url, headers }, client) => {
    proxy.asked.push(url);
    client.on('error', () => {});
    if (proxy.silent) return client.resume().on('end', () => client.destroy());
    const refusal = login && headers['proxy-authorization'] !== `Basic ${btoa(login)}` ? 407 : proxy.refusal;
    if (refusal) return client.end(`HTTP/1.1 ${refusal} No\r\nContent-Length: 0\r\n\r\n`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(client, Number(url.split(':').at(-1)));
  });
  return Object.assign(proxy, { asked: [] });
}

/** A SOCKS5 proxy without a password, as `ssh -D` gives: `{url, asked}`. */
export async function startSocksProxy(t) {
  const asked = [];
  const clients = new Set();
  const server = createServer(async (client) => {
    clients.add(client);
    await once(client, 'data');
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, 'data');
    const port = request.readUInt16BE(request.length - 2);
    const host = request[3] === 3 ? request.subarray(5, -2) : request.subarray(4, -2).join('.');
    asked.push(`${host}:${port}`);
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    splice(client, port);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => {
    clients.forEach((client) => client.destroy());
    server.close();
  });
  return { url: `socks5://127.0.0.1:${server.address().port}`, asked };
}
