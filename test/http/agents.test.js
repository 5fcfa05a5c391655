import { setImmediate as pass } from 'node:timers/promises';
import t from '#tap';
import { Client } from '#src/http/client.js';
import { createAuthority } from '../support/certificates.js';
import { collect } from '../support/collect.js';
import { listen } from '../support/kubelet.js';

t.test('an open connection keeps nothing of the requests that it has carried', async (t) => {
  const authority = createAuthority();
  const server = await listen(t, (request, response) => response.end('up 1\n'), authority.server());
  const client = new Client({ secrets: async () => ({ ca: authority.cert }) });
  t.teardown(() => client.close());
  async function ask() {
    const options = { accept: '*/*' };
    await (await client.get(server.url, options)).body.toArray();
    await pass();
    return new WeakRef(options);
  }
  const asked = [await ask(), await ask(), await ask()];
  await pass();
  collect();
  t.strictSame(
    asked.map((each) => each.deref()),
    [undefined, undefined, undefined],
  );
  t.strictSame([server.connections, server.openConnections()], [1, 1]);
});
