import { setTimeout as sleep } from 'node:timers/promises';
import type { AuthSettings } from '../../model/settings.js';
import { MiB } from '../../model/units.js';
import { decode, JsonBody } from '../../http/body.js';
import { ACCEPT, Client } from '../../http/client.js';
import { type Credentials, fileCredentials } from '../../http/credentials.js';
import { failureOf, RequestFailure, timedOut } from '../../http/failure.js';
import type { Proxy } from '../../http/proxy.js';
import { advise } from './advice.js';
import { readAnswer, type Result } from './answer.js';
import type { Stretch } from './steps.js';

const MAX_ANSWER_BYTES = 32 * MiB;
const MAX_WARNINGS = 3;
const RETRIES = 3;

export interface Connection {
  url: string;
  auth: AuthSettings;
  headers: [name: string, value: string][];
  proxy?: Proxy;
  /** The cluster's, in place of `auth`, for a server that is reached through the API server. */
  credentials?: Credentials;
  /** Of one query, in seconds. */
  timeout: number;
}

/** Prometheus's query API, asked one query at a time. */
export class Prometheus {
  /** What the server said of its own answers, such as that they are partial. */
  readonly warnings = new Set<string>();
  /** Google's and Azure's services refuse a query that does not name its metric. */
  needsNames = false;
  private readonly client: Client;
  private readonly closing = new AbortController();

  constructor(private readonly connection: Connection) {
    const { auth, headers, proxy } = connection;
    const { credentials = { ...fileCredentials(auth, () => performance.now() / 1000), proxy } } = connection;
    this.client = new Client({ ...credentials, headers: [...(credentials.headers ?? []), ...headers] });
  }

  range(query: string, { start, step, steps }: Stretch): Promise<Result[]> {
    const end = start + (steps - 1) * step;
    return this.ask('query_range', {
      query,
      start: String(start),
      end: String(end),
      step: String(step),
      // Thanos reads its downsampled history only when asked to.
      max_source_resolution: 'auto',
    });
  }

  instant(query: string, time: number): Promise<Result[]> {
    return this.ask('query', { query, time: String(time) });
  }

  /** Also ends the query that is running. */
  close(): void {
    this.closing.abort();
    this.client.close();
  }

  private async ask(path: string, parameters: Record<string, string>, attempt = 0): Promise<Result[]> {
    const { url: base, timeout } = this.connection;
    const { signal: closed } = this.closing;
    // The server is told the timeout, so that it stops working on what we no longer wait for.
    // Thanos would otherwise turn a store's error into a warning, beside what the other stores had.
    const query = new URLSearchParams({ ...parameters, timeout: String(timeout), partial_response: 'false' });
    const url = `${base}/api/v1/${path}?${query.toString()}`;
    const overdue = AbortSignal.timeout(Math.ceil(timeout * 1000));
    try {
      const { results, warning } = readAnswer(await this.download(url, AbortSignal.any([overdue, closed])));
      if (warning !== undefined && this.warnings.size < MAX_WARNINGS) this.warnings.add(warning);
      return results;
    } catch (error) {
      closed.throwIfAborted();
      const failure = overdue.aborted ? timedOut(timeout) : failureOf(error);
      const { status, code, retryAfter = 2 ** attempt } = failure.facts;
      if (attempt < RETRIES && (status === 429 || status === 502 || code === 'ECONNRESET')) {
        await sleep(1000 * Math.min(retryAfter, 30), undefined, { signal: closed });
        return this.ask(path, parameters, attempt + 1);
      }
      throw new RequestFailure(failure.failure, advise(failure, url), failure.facts);
    }
  }

  private async download(url: string, signal: AbortSignal): Promise<unknown> {
    const body = new JsonBody(MAX_ANSWER_BYTES);
    const answer = await this.client.get(url, { accept: ACCEPT.json, signal, readErrors: true });
    for await (const chunk of decode(answer)) body.write(chunk);
    return body.parse();
  }
}
