import type { ClientRequest } from 'node:http';
import type { AgentOptions } from 'node:https';
import type { Socket } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { codeOf } from '../model/errors.js';
import { RequestFailure } from './failure.js';

type Destination = Parameters<HttpsProxyAgent<string>['connect']>[1];

/** Kept-alive connections through an HTTP or SOCKS5 proxy. A proxy's refusal is never taken for the server's. */
export class Tunnels extends HttpsProxyAgent<string> {
  constructor(
    proxy: URL,
    private readonly setting: string,
    secure: boolean,
    private readonly tls: AgentOptions,
  ) {
    super(proxy, tls);
    this.protocol = secure ? 'https:' : 'http:';
  }

  override async connect(request: ClientRequest, destination: Destination): Promise<Socket> {
    const abandoned = new AbortController();
    const abandon = (): void => abandoned.abort();
    let status = 200;
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- a request with no socket yet emits no `close`
    request.once('abort', abandon);
    request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => (status = statusCode));
    const socket = await this.dialler(abandoned.signal)
      .connect(request, { ...destination, ...identityOf(destination.host ?? ''), ...this.tls })
      .catch((error: unknown) => {
        throw this.failure(`gave no connection (${codeOf(error) ?? 'refused'})`);
      })
      .finally(() => request.off('abort', abandon));
    if (status === 200) return socket;
    socket.destroy();
    throw this.failure(`answered ${status}${status === 407 ? ', and wants a user name and password' : ''}`);
  }

  /** One for each connection, so that a request that gives up on a silent proxy takes its socket with it. */
  private dialler(signal: AbortSignal): Pick<HttpsProxyAgent<string>, 'connect'> {
    const { proxy, tls } = this;
    // As with kubectl, it is the proxy that resolves names, and the cluster's CA that vouches for a proxy on TLS.
    return proxy.protocol.startsWith('socks')
      ? new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'))
      : new HttpsProxyAgent(proxy, {
          signal,
          keepAlive: tls.keepAlive,
          secureContext: tls.secureContext,
          rejectUnauthorized: tls.rejectUnauthorized,
        });
  }

  private failure(what: string): RequestFailure {
    return new RequestFailure('connection', `The proxy ${this.proxy.host} ${what}.`, {
      proxySetting: this.setting,
    });
  }
}

/** In a tunnel to an IP address, Node would check the certificate against the proxy's name. */
function identityOf(host: string): AgentOptions {
  return { checkServerIdentity: (_, certificate: PeerCertificate) => checkServerIdentity(host, certificate) };
}
