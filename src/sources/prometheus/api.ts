import { setTimeout as sleep } from 'node:timers/promises';
import type { AuthSettings } from '../../model/settings.js';
import { MiB } from '../../model/units.js';
import { objectOf, objectsOf } from '../../formats/json.js';
import { formatDuration } from '../../text/format.js';
import { decode, JsonBody } from '../../http/body.js';
import { ACCEPT, Client } from '../../http/client.js';
import { fileCredentials } from '../../http/credentials.js';
import { failureOf, RequestFailure } from '../../http/failure.js';
import { explain } from '../../http/remedy.js';

const MAX_ANSWER_BYTES = 32 * MiB;
const RETRIES = 3;

export interface Connection {
  url: string;
  auth: AuthSettings;
  headers: [name: string, value: string][];
  /** Of one query, in seconds. */
  timeout: number;
}

export type Labels = Partial<Record<string, string>>;

export interface Result {
  labels: Labels;
  points: [time: number, value: string][];
}

/** Whether a smaller query might succeed. Prometheus says 422 for too many samples, and 503 for too long. */
export function isTooHeavy(error: unknown): boolean {
  if (!(error instanceof RequestFailure)) return false;
  return (
    ['timeout', 'too-large'].includes(error.failure) || [413, 422, 503, 504].includes(error.facts.status ?? 0)
  );
}

/** Prometheus's query API, asked one query at a time. */
export class Prometheus {
  /** What the server said of its own answers, such as that they are partial. */
  readonly warnings = new Set<string>();
  private readonly client: Client;

  constructor(private readonly connection: Connection) {
    this.client = new Client({
      ...fileCredentials(connection.auth, () => performance.now() / 1000),
      headers: connection.headers,
    });
  }

  range(query: string, start: number, end: number, step: number): Promise<Result[]> {
    return this.ask('query_range', { query, start: String(start), end: String(end), step: String(step) });
  }

  instant(query: string, time: number): Promise<Result[]> {
    return this.ask('query', { query, time: String(time) });
  }

  close(): void {
    this.client.close();
  }

  private async ask(path: string, parameters: Record<string, string>, attempt = 0): Promise<Result[]> {
    const { url: base, timeout } = this.connection;
    // The server is told the timeout, so that it stops working on what we no longer wait for.
    const query = new URLSearchParams({ ...parameters, timeout: String(timeout) });
    const url = `${base}/api/v1/${path}?${query.toString()}`;
    const signal = AbortSignal.timeout(Math.ceil(timeout * 1000));
    try {
      return this.read(await this.download(url, signal));
    } catch (error) {
      const failure = signal.aborted
        ? new RequestFailure('timeout', `No whole answer came in ${formatDuration(timeout)}.`)
        : failureOf(error);
      const { status, code, retryAfter = 2 ** attempt } = failure.facts;
      if (attempt < RETRIES && (status === 429 || status === 502 || code === 'ECONNRESET')) {
        await sleep(1000 * Math.min(retryAfter, 30));
        return this.ask(path, parameters, attempt + 1);
      }
      throw new RequestFailure(failure.failure, advise(failure, url), failure.facts);
    }
  }

  private async download(url: string, signal: AbortSignal): Promise<unknown> {
    const body = new JsonBody(MAX_ANSWER_BYTES);
    for await (const chunk of decode(await this.client.get(url, { accept: ACCEPT.json, signal }))) {
      body.write(chunk);
    }
    return body.parse();
  }

  private read(answer: unknown): Result[] {
    const { status, data, warnings } = objectOf(answer);
    const { result } = objectOf(data);
    if (status !== 'success' || !Array.isArray(result)) {
      throw new RequestFailure('bad-response', "The answer is not from Prometheus's query API.");
    }
    if (Array.isArray(warnings) && this.warnings.size < 3)
      this.warnings.add(String(warnings[0]).slice(0, 200));
    return objectsOf(result).map(({ metric, values, value }) => ({
      labels: objectOf(metric) as Labels,
      points: (Array.isArray(values) ? values : [value]).filter(Array.isArray) as Result['points'],
    }));
  }
}

function advise(failure: RequestFailure, url: string): string {
  const advice: Partial<Record<number, string>> = {
    400: 'Check --selector, and the selectors in the config.',
    401: 'Give a valid --token-file or --header. Over http://, a token also needs --allow-token-over-http.',
    403: 'These credentials may not run queries. A multi-tenant server may need a --header such as X-Scope-OrgID.',
    404: "Give the address that comes before /api/v1/query, with the server's path prefix if it has one.",
  };
  const { status = 0 } = failure.facts;
  const lead = `Prometheus at ${new URL(url).origin}: ${failure.message}`;
  if (isTooHeavy(failure)) return lead;
  return advice[status] ? `${lead} ${advice[status]}` : explain(failure, { server: 'server', url });
}
