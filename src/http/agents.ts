import http, { type ClientRequest } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, createSecureContext, type SecureContext } from 'node:tls';
import { codeOf, UserError } from '../model/errors.js';
import type { Credentials, Secrets } from './credentials.js';
import type { Proxy } from './proxy.js';

export const KEEP_ALIVE_MS = 30_000;
// Longer than any server keeps an idle connection; this only frees those of targets that are gone.
const IDLE_MS = 600_000;

function secureContextOf({ ca, cert, key }: Secrets): SecureContext {
  if (ca !== undefined && !ca.includes('-----BEGIN ')) {
    throw new UserError('The CA holds no certificate. It must be in PEM form.');
  }
  try {
    // As in Go, any certificate in the CA file is trusted, an intermediate one too.
    return createSecureContext({ ca, cert, key, allowPartialTrustChain: ca !== undefined });
  } catch (error) {
    throw new UserError(
      `The client certificate and key cannot be used (${codeOf(error) ?? ''}). They must be a pair, in PEM form.`,
    );
  }
}

/** Checks the certificate against `name`. An IP address may not be sent in the handshake. */
function expecting(name: string): https.AgentOptions {
  return {
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
  };
}

/** Given a callback, Node 24 keeps a connection's first request, with its whole answer, for as long as it is open. */
class TlsAgent extends https.Agent {
  override createConnection(options: https.RequestOptions): ReturnType<https.Agent['createConnection']> {
    return super.createConnection(options);
  }
}

/** The connections made with one set of certificates. They share one TLS context, which is the costly part. */
export class Agents {
  private readonly agents = new Map<string, http.Agent>();
  private readonly tls: https.AgentOptions;
  private readonly proxy?: Proxy;
  private onRequest?: (request: ClientRequest) => void;

  constructor(
    private readonly secrets: Secrets,
    { insecureSkipVerify, serverName, proxy }: Credentials,
  ) {
    this.proxy = proxy;
    this.tls = {
      secureContext: secureContextOf(secrets),
      rejectUnauthorized: !insecureSkipVerify,
      maxCachedSessions: 0,
      ...(serverName && expecting(serverName)),
    };
  }

  suits({ ca, cert, key }: Secrets): boolean {
    return ca === this.secrets.ca && cert === this.secrets.cert && key === this.secrets.key;
  }

  /** The agent for a request that is about to be made, which it shows to `onRequest`: node-fetch keeps it to itself. */
  agent(secure: boolean, keepAlive: boolean, onRequest: (request: ClientRequest) => void): http.Agent {
    const name = `${String(secure)} ${String(keepAlive)}`;
    const agent = this.agents.get(name) ?? this.create(secure, keepAlive);
    this.agents.set(name, agent);
    this.onRequest = onRequest;
    return agent;
  }

  /** Closes idle connections now, and the others as their requests end. */
  retire(): void {
    for (const agent of this.agents.values()) {
      agent.maxFreeSockets = 0;
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    }
  }

  private create(secure: boolean, keepAlive: boolean): http.Agent {
    const options = { keepAlive, keepAliveMsecs: KEEP_ALIVE_MS, timeout: IDLE_MS };
    const agent =
      this.proxy?.agent(secure, { ...options, ...this.tls }) ??
      (secure ? new TlsAgent({ ...options, ...this.tls }) : new http.Agent(options));
    const add = (agent as unknown as { addRequest(...args: unknown[]): void }).addRequest.bind(agent);
    return Object.assign(agent, {
      addRequest: (request: ClientRequest, ...rest: unknown[]) => {
        this.onRequest?.(request);
        this.onRequest = undefined;
        add(request, ...rest);
      },
    });
  }
}
