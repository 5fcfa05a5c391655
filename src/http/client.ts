import type { ClientRequest } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fetch, { type Response } from 'node-fetch';
import { codeOf, UserError } from '../model/errors.js';
import { Agents, KEEP_ALIVE_MS } from './agents.js';
import type { Credentials, Secrets } from './credentials.js';
import { RequestFailure, statusFailure } from './failure.js';
import { readRefusal } from './refusal.js';

export const ACCEPT = { page: 'text/plain;version=0.0.4', json: 'application/json' } as const;

const REFUSAL_MS = 1000;

export interface RequestOptions {
  accept: string;
  signal?: AbortSignal;
  /** Read the body of any error. That of a 403 is always read, as only it tells who refused. */
  readErrors?: boolean;
  /** The credentials are ready and a request leaves, unless this throws. `cancel` is a cheaper `signal`. */
  onStart?(cancel: () => void): void;
  /** The request is on a connection whose handshake is done. */
  onConnected?(): void;
  /** Whether the request may still be sent a second time. */
  mayRetry?(): boolean;
}

/** An answer with status 200. */
export interface Answer {
  /** As sent; see `decode`. */
  body: Readable;
  gzipped: boolean;
  /** False when only the closing of the connection marks the end, so that a cut cannot be seen. */
  framed: boolean;
}

/** Makes GET requests with one set of credentials, over kept-alive connections. Follows no redirect. */
export class Client {
  private agents?: Agents;
  private unverifiedClient?: Client;

  constructor(readonly credentials: Credentials) {}

  /** Throws a UserError if the credentials cannot be read or used. */
  async check(): Promise<void> {
    this.agentsFor(await this.credentials.secrets());
  }

  /** Any status but 200 throws. Pass what is thrown, here or by the body, to `failureOf`. */
  async get(url: string, options: RequestOptions): Promise<Answer> {
    const secrets = await this.credentials.secrets();
    try {
      return await this.send(url, options, secrets, true);
    } catch (error) {
      const refused = error instanceof RequestFailure && error.facts.status === 401;
      if (!refused || options.mayRetry?.() === false) throw error;
      const renewed = await this.credentials.secrets(secrets);
      if (renewed.token === secrets.token && renewed.cert === secrets.cert) throw error;
      return this.send(url, options, renewed, true);
    }
  }

  /** The same credentials, on connections of their own whose certificates are not checked. */
  unverified(): Client {
    return (this.unverifiedClient ??= new Client({ ...this.credentials, insecureSkipVerify: true }));
  }

  close(): void {
    this.agents?.retire();
    this.unverifiedClient?.close();
  }

  private agentsFor(secrets: Secrets): Agents {
    if (secrets.token !== undefined && /[^ -~]/.test(secrets.token)) {
      throw new UserError('The token is not one line of plain text. Its file must hold the token alone.');
    }
    if (!this.agents?.suits(secrets)) {
      this.agents?.retire();
      this.agents = new Agents(secrets, this.credentials);
    }
    return this.agents;
  }

  private async send(
    url: string,
    options: RequestOptions,
    secrets: Secrets,
    reuse: boolean,
  ): Promise<Answer> {
    options.signal?.throwIfAborted();
    const secure = /^https:/i.test(url);
    const headers = [
      ['Accept', options.accept],
      ['Accept-Encoding', 'gzip'],
      ['User-Agent', 'kubeleak'],
      ...(this.credentials.headers ?? []),
    ];
    if (secrets.token && (secure || this.credentials.allowTokenOverHttp)) {
      headers.push(['Authorization', `Bearer ${secrets.token}`]);
    }
    let request: ClientRequest | undefined;
    let proxyFailure: RequestFailure | undefined;
    const agent = this.agentsFor(secrets).agent(secure, reuse, (made) => {
      // node-fetch keeps only the code of an error.
      made.once('error', (error) => (proxyFailure = error instanceof RequestFailure ? error : undefined));
      request = made.once('socket', (socket: Socket) => {
        const connected = (): void => {
          socket.setKeepAlive(true, KEEP_ALIVE_MS);
          options.onConnected?.();
        };
        if (made.reusedSocket) options.onConnected?.();
        else if (secure || socket.connecting) socket.once(secure ? 'secureConnect' : 'connect', connected);
        else connected();
      });
    });
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- `destroy` does not reach a proxy that is being dialled
    options.onStart?.(() => request?.abort());
    let response: Response;
    try {
      // node-fetch would take a cut gzip stream for a whole one, so we inflate.
      response = await fetch(url, {
        agent,
        headers,
        signal: options.signal,
        redirect: 'manual',
        compress: false,
      });
    } catch (error) {
      // The server closed an idle connection just as we used it, so it never saw the request.
      const stale = request?.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(codeOf(error) ?? '');
      if (stale && options.mayRetry?.() !== false) return this.send(url, options, secrets, false);
      throw proxyFailure ?? error;
    }
    const { status } = response;
    if (status === 200) return answerOf(response);
    let said: string | undefined;
    if (status === 403 || options.readErrors) {
      const timer = setTimeout(() => request?.destroy(), REFUSAL_MS);
      said = await readRefusal(answerOf(response), secretsAmong(headers));
      clearTimeout(timer);
    }
    // A short body drains at once and leaves its connection for the next poll; any other is cut off.
    response.body?.resume();
    await nextTurn();
    request?.destroy();
    throw statusFailure(status, response.headers.get('retry-after'), said);
  }
}

function answerOf({ headers, body }: Response): Answer {
  return {
    body: body as Readable,
    gzipped: /gzip/i.test(headers.get('content-encoding') ?? ''),
    framed: headers.has('content-length') || headers.has('transfer-encoding'),
  };
}

export function isSecretHeader(name: string): boolean {
  return /authorization|cookie|token|key|secret/i.test(name);
}

function secretsAmong(headers: string[][]): string[] {
  return headers.flatMap(([name = '', value = '']) =>
    isSecretHeader(name) ? (value.split(' ').findLast(Boolean) ?? []) : [],
  );
}
