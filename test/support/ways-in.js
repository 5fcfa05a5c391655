// Ways to an API server, and whether kubectl gets through by each. The end-to-end tests hold kubectl to this list.
import { createAuthority } from './certificates.js';
import { startSocksProxy, startTunnelProxy } from './proxies.js';

/** What the server's certificate must list, and its authority, which is an intermediate one. */
export const HOSTS = ['localhost', '127.0.0.1', '127.0.0.7', 'api.invalid'];
export const intermediateAuthority = () => createAuthority('intermediate', createAuthority('root'));

/** Each is `{name, cluster, env?, via?, refusal?}`: `via` is the proxy that must be asked, and `refusal` our reason. */
export async function waysIn(t, ca, port) {
  const plain = await startTunnelProxy(t);
  const guarded = await startTunnelProxy(t, { login: 'me:p@ss' });
  const secure = await startTunnelProxy(t, { tls: ca.server() });
  const socks = await startSocksProxy(t);
  const at = (host, more) => ({
    server: `https://${host}:${port}`,
    'certificate-authority': ca.certFile,
    ...more,
  });
  const named = (name) => at('127.0.0.1', { 'tls-server-name': name });
  const through = (via, host, url = via.url) => ({ via, cluster: at(host, { 'proxy-url': url }) });
  const loggedIn = (login) => through(guarded, 'api.invalid', guarded.url.replace('//', `//${login}@`));
  const wrongName = /another name or address/;
  return Object.entries({
    'an intermediate CA': { cluster: at('127.0.0.1') },
    'another CA of the same name': {
      cluster: at('127.0.0.1', { 'certificate-authority': intermediateAuthority().certFile }),
      refusal: /not signed by a trusted CA/,
    },
    'a host in tls-server-name': { cluster: named('api.invalid') },
    'an address in tls-server-name': { cluster: named('127.0.0.7') },
    'an unlisted address in tls-server-name': { cluster: named('127.0.0.8'), refusal: wrongName },
    'proxy-url to a host': through(plain, 'api.invalid'),
    'proxy-url to an address': through(plain, '127.0.0.7'),
    'proxy-url to an unlisted address': { ...through(plain, '127.0.0.8'), refusal: wrongName },
    'proxy-url and tls-server-name': {
      via: plain,
      cluster: at('127.0.0.8', { 'proxy-url': plain.url, 'tls-server-name': '127.0.0.7' }),
    },
    'a proxy with a password': loggedIn('me:p%40ss'),
    'a proxy with the wrong password': {
      ...loggedIn('me:guess'),
      refusal: /The proxy 127.0.0.1:\d+ answered 407/,
    },
    'a proxy on TLS': through(secure, 'api.invalid'),
    'SOCKS5 to a host': through(socks, 'api.invalid'),
    'SOCKS5 to an unlisted address': { ...through(socks, '127.0.0.8'), refusal: wrongName },
    HTTPS_PROXY: {
      via: plain,
      cluster: at('api.invalid'),
      env: { HTTPS_PROXY: plain.url, NO_PROXY: 'pi.invalid' },
    },
    'https_proxy with no scheme': {
      via: plain,
      cluster: at('api.invalid'),
      env: { https_proxy: `127.0.0.1:${plain.port}` },
    },
    'HTTPS_PROXY and a server on loopback': { cluster: at('127.0.0.1'), env: { HTTPS_PROXY: guarded.url } },
    'proxy-url against the environment': {
      ...through(socks, 'api.invalid'),
      env: { HTTPS_PROXY: guarded.url, NO_PROXY: '*' },
    },
  }).map(([name, way]) => ({ name, ...way }));
}
