import { once } from 'node:events';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import t from '#tap';
import { createAuthority } from '../support/certificates.js';
import { scratchFolder, waitUntil } from '../support/programs.js';
import { fixedView, startServer } from '../support/status-server.js';

const GUARDED = [
  '/',
  '/node?name=a',
  '/metrics',
  '/api/v1/report',
  '/assets/page.css',
  '/runbooks/',
  '/%6detrics',
];
const listen = (t, server) => startServer(t, fixedView(), { server });
const userError = (message) => ({ name: 'UserError', message });

function fileWith(text) {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, text);
  return file;
}

async function statusOverTls(url, ca) {
  const [response] = await once(get(`${url}/healthz`, { ca: ca.cert, agent: false }), 'response');
  return response.resume().statusCode;
}

t.test('the probes do not depend on the targets', async (t) => {
  const server = await startServer(t, {});
  for (const path of ['/healthz', '/readyz']) t.equal(await server.text(path), 'ok\n');
  t.match(await server.text('/other'), 'No such page');
  t.equal((await fetch(`${server.url}/metrics`, { method: 'POST' })).status, 404);
});

t.test('a token guards all but the probes, and rotates', async (t) => {
  const tokenFile = fileWith('first:secret\n');
  const server = await listen(t, { tokenFile });
  const status = async (path, authorization = '') =>
    (await fetch(server.url + path, { headers: { authorization } })).status;

  for (const path of GUARDED) t.equal(await status(path), 401, path);
  for (const path of ['/healthz', '/readyz']) t.equal(await status(path), 200, path);
  for (const wrong of [
    'Bearer',
    'Bearer first',
    'Bearer first:secrets',
    'first:secret',
    `Basic ${btoa('first:secret')}`,
    'Basic %',
  ]) {
    t.equal(await status('/metrics', wrong), 401, wrong);
  }
  t.equal(await status('/metrics', 'bearer first:secret'), 200);
  t.equal(await status('/', `Basic ${btoa('anyone:first:secret')}`), 200);

  writeFileSync(tokenFile, 'second');
  t.equal(await status('/metrics', 'Bearer first:secret'), 401);
  t.equal(await status('/metrics', 'Bearer second'), 200);

  writeFileSync(tokenFile, '');
  t.strictSame([await status('/metrics'), await status('/metrics', 'Bearer second')], [503, 503]);
  t.match(server.logged, { length: 1, 0: /is empty/ });
});

t.test('HTTPS follows a renewed certificate, and survives a broken one', async (t) => {
  const [oldAuthority, newAuthority] = [createAuthority('old'), createAuthority('new')];
  const { certFile, keyFile } = oldAuthority.server();
  const server = await listen(t, { certFile, keyFile });
  t.equal(await statusOverTls(server.url, oldAuthority), 200);

  const renewed = newAuthority.server();
  copyFileSync(renewed.certFile, certFile);
  await waitUntil(
    'a warning',
    async () => (await statusOverTls(server.url, oldAuthority)) && server.logged.length,
    10,
  );
  t.match(server.logged[0], 'The old certificate stays in use');
  t.equal(await statusOverTls(server.url, oldAuthority), 200);

  copyFileSync(renewed.keyFile, keyFile);
  t.equal(await waitUntil('the renewal', () => statusOverTls(server.url, newAuthority), 10), 200);
});

t.test('a server that cannot start says why and what to do', async (t) => {
  const port = Number(new URL((await listen(t)).url).port);
  await t.rejects(listen(t, { port }), userError(/port is in use.*--listen/));

  const authority = createAuthority();
  const [{ certFile, keyFile }, other] = [authority.server(), authority.server()];
  await t.rejects(listen(t, { certFile, keyFile: other.keyFile }), userError(/its own unencrypted key/));
  await t.rejects(listen(t, { certFile: fileWith('text'), keyFile }), userError(/not a PEM file/));
  await t.rejects(listen(t, { tokenFile: fileWith(' \n') }), userError(/is empty/));
  rmSync(keyFile);
  await t.rejects(listen(t, { certFile, keyFile }), userError(/server\.keyFile.*ENOENT/));
  await t.rejects(listen(t, { tokenFile: keyFile }), userError(/server\.tokenFile.*ENOENT/));
});

t.test('closing does not wait for a stalled client', async (t) => {
  const { certFile, keyFile } = createAuthority().server();
  for (const tls of [{}, { certFile, keyFile }]) {
    const server = await listen(t, tls);
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {});
    await once(socket, 'connect');
    const closed = new Promise((resolve) => socket.once('close', resolve));
    await server.close();
    await t.resolves(closed);
  }
});
