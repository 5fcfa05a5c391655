import { gzipSync } from 'node:zlib';
import t from '#tap';
import { Client } from '#src/http/client.js';
import { explain } from '#src/http/remedy.js';
import { listen } from '../support/kubelet.js';

let answer;
const server = await listen(t, (request, response) => answer(response, request));
const client = new Client({ secrets: async () => ({ token: 'hunter2' }), allowTokenOverHttp: true });
t.teardown(() => client.close());

function refusedBy(handler, asking = { readErrors: true }) {
  answer = handler;
  const signal = AbortSignal.timeout(20_000);
  return client.get(server.url, { accept: '*/*', signal, ...asking }).catch((error) => error);
}
const said = async (body, headers) =>
  (await refusedBy((response) => response.writeHead(400, headers).end(body))).facts.said;

await t.test("an error's body becomes one harmless line", async (t) => {
  t.equal(
    await said('{"status":"error","error":"parse\\nerror \\u001b[2J"}'),
    await said('parse error \x1b[2J'),
  );
  t.notMatch(await said('parse error \x1b[2J'), '\x1b');
  t.equal(await said('{"error":{"code":400,"message":"nested"}}'), 'nested');
  t.equal(await said(gzipSync('{"message":"packed"}'), { 'content-encoding': 'gzip' }), 'packed');
  t.equal(await said('bad token Bearer hunter2'), 'bad token Bearer ***');
  t.equal(await said('<html>Sign in</html>'), undefined);
  t.equal(await said(''), undefined);
  t.equal((await said('x'.repeat(5e6))).length, 501);
  t.equal(await said(`query "${'a\\"'.repeat(40)}": bad token "x"`), 'query "…": bad token "x"');
});

await t.test('a body that never ends is given up on', async (t) => {
  const { facts } = await refusedBy((response) => response.writeHead(500).write('out of'));
  t.match(facts, { status: 500, said: 'out of' });
});

await t.test('GKE Autopilot gets no advice to grant what it will not allow', async (t) => {
  const advice = async (message) => {
    const failure = await refusedBy(
      (response) => response.writeHead(403).end(JSON.stringify({ message })),
      {},
    );
    return explain(failure, { server: 'kubelet', url: server.url, proxied: true });
  };
  t.match(await advice('nodes "a" is forbidden'), /Grant "get" on nodes\/proxy/);
  for (const authorizer of ['GKE Warden authz', 'GKEAutopilot authz'])
    t.match(
      await advice(`nodes "a" is forbidden: ${authorizer}: denied`),
      /Forbidden\. GKE Autopilot refuses/,
    );
});
