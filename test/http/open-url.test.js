import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { openUrl } from '#src/http/open-url.js';
import { UserError } from '#src/model/errors.js';
import { hang, METRICS_PAGE, stall, startKubelet, status } from '../support/kubelet.js';

const AUTH = { insecureSkipVerify: false, allowTokenOverHttp: false };
const read = async (url, seconds = 30) => text(await openUrl(url, AUTH, seconds));

const { url } = await startKubelet(t, {
  routes: {
    '/hang': hang,
    '/stall': stall('a 1\n'),
    '/denied': status(403),
    '/cut': (request, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(METRICS_PAGE).subarray(0, 60)),
  },
});

t.test('a URL gives its whole body or a clear error', async (t) => {
  t.equal(await read(`${url}/metrics`), METRICS_PAGE);
  await t.rejects(read(`${url}/hang`, 0.1), /No whole answer/);
  await t.rejects(read(`${url}/stall`, 0.2), /No whole answer/);
  await t.rejects(read(`${url}/cut`), /gzip/);
  await t.rejects(read('ftp://127.0.0.1/'), /http or https/);
});

t.test('secrets in a URL are not repeated', async (t) => {
  for (const address of [`${url}/denied?key=secret`, url.replace('//', '//user:secret@')]) {
    const error = await read(address).catch((thrown) => thrown);
    t.type(error, UserError);
    t.notMatch(error.message, /secret/);
  }
});
