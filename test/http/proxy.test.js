import t from '#tap';
import { environmentProxy, findProxy } from '#src/http/proxy.js';

// Each row's answer is that of Go's http.ProxyFromEnvironment.
const EXEMPT = [
  ['api.example.com', '*', true],
  ['api.example.com', '', false],
  ['api.example.com', 'example.com', true],
  ['example.com', 'other.org, EXAMPLE.com ', true],
  ['example.com', '.example.com', false],
  ['api.example.com', '.example.com', true],
  ['api.example.com', '*.example.com', true],
  ['example.com', '*.example.com', false],
  ['myexample.com', 'example.com', false],
  ['example.com.', ',', false],
  ['example.com:6443', 'example.com:6443', true],
  ['example.com:6443', 'example.com:443', false],
  ['example.com', 'example.com:443', true],
  ['10.1.2.3:6443', '10.0.0.0/8', true],
  ['11.1.2.3', '10.0.0.0/8', false],
  ['10.1.2.3', '10.0.0.0/99,10.0.0.0/', false],
  ['10.1.2.3', '10.1.2.3', true],
  ['10.1.2.3', '2.3', false],
  ['10.1.2.3:6443', '10.1.2.3:6443', true],
  ['[fd00::1]', 'fd00::/8', true],
  ['[fd00::1]', 'fd00:0::1', true],
  ['[fd00::1]:6443', '[fd00::1]:6443', true],
  ['[fd00::1]', '10.0.0.0/8', false],
  ['localhost', '', true],
  ['127.0.0.9', '', true],
  ['[::1]', '', true],
];

t.test('NO_PROXY is read as kubectl reads it', async (t) => {
  for (const [host, list, exempt] of EXEMPT) {
    const proxy = environmentProxy(`https://${host}`, { HTTPS_PROXY: 'proxy:3128', no_proxy: list });
    t.equal(proxy, exempt ? undefined : 'proxy:3128', `${host} under "${list}"`);
  }
});

t.test('a bad address is refused without being quoted', async (t) => {
  await t.rejects(findProxy('https://api.invalid', { HTTPS_PROXY: 'ftp://me:secret@proxy' }), {
    message: 'HTTPS_PROXY must be an http://, https:// or socks5:// address.',
  });
});
