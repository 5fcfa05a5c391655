import { StringDecoder } from 'node:string_decoder';
import type { Clock } from '../../../model/runtime.js';
import { MINUTE, MiB } from '../../../model/units.js';
import { type Fields, isObject, objectOf, objectsOf, textOf, tryJson } from '../../../formats/json.js';
import { LIMITS } from '../../../formats/limits.js';
import { formatDuration } from '../../../text/format.js';
import type { Connection } from '../access/connect.js';
import { decode, JsonBody, tooLarge } from '../../../http/body.js';
import { ACCEPT } from '../../../http/client.js';
import { failureOf, RequestFailure } from '../../../http/failure.js';
import { explain } from '../../../http/remedy.js';

/** Half of client-go's, since a page is parsed in one go. */
const PAGE_SIZE = 250;
const WATCH_SECONDS = 5 * MINUTE;
/** etcd holds no object over 1.5 MiB, unless it is told to. */
const EVENT_BYTES = 16 * MiB;

/** A collection of objects, such as `/api/v1/nodes`. */
export interface Collection {
  path: string;
  labelSelector?: string;
}

export interface Page {
  items: Fields[];
  resourceVersion: string;
  /** Missing on the last page. */
  next?: string;
}

/** Lists and watches. Whatever goes wrong is thrown as a RequestFailure. */
export class Api {
  constructor(
    private readonly connection: Connection,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
    /** By default as long as the API server itself allows a request. */
    private readonly timeout = MINUTE,
  ) {}

  async list(collection: Collection, next?: string, limit = PAGE_SIZE): Promise<Page> {
    const body = new JsonBody(LIMITS.objectBytes);
    await this.get(collection, { limit: String(limit), ...(next && { continue: next }) }, 0, (chunk) =>
      body.write(chunk),
    );
    const list = objectOf(body.parse());
    const metadata = objectOf(list.metadata);
    const resourceVersion = textOf(metadata.resourceVersion);
    // Taking any other answer for an empty list would read as if every object had been deleted.
    if (!resourceVersion || list.items === undefined) {
      throw new RequestFailure('bad-response', 'The answer is not a Kubernetes list.');
    }
    return { items: objectsOf(list.items), resourceVersion, next: textOf(metadata.continue) };
  }

  /** Resolves when the server ends the watch, as it does after `seconds`. */
  async watch(
    collection: Collection,
    resourceVersion: string,
    listener: { onOpen(): void; onEvent(type: unknown, object: Fields): void },
    seconds = WATCH_SECONDS,
  ): Promise<void> {
    const query = {
      watch: 'true',
      resourceVersion,
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(seconds),
    };
    const decoder = new StringDecoder();
    let partial = '';
    const onChunk = (chunk: Buffer): void => {
      const lines = decoder.write(chunk).split('\n');
      lines[0] = partial + (lines[0] ?? '');
      partial = lines.pop() ?? '';
      if (partial.length > EVENT_BYTES) throw tooLarge(EVENT_BYTES);
      for (const line of lines.filter((each) => each.trim() !== '')) {
        const { type, object } = objectOf(tryJson(line));
        if (!isObject(object))
          throw new RequestFailure('bad-response', 'The answer is not a Kubernetes watch.');
        listener.onEvent(type, object);
      }
    };
    await this.get(collection, query, seconds, onChunk, () => listener.onOpen());
  }

  explain(failure: RequestFailure, { path, labelSelector }: Collection): string {
    const url = this.connection.url + path;
    if (failure.facts.status === 400 && labelSelector) {
      return `The API server refused the label selector ${JSON.stringify(labelSelector)}. Write it as for kubectl -l.`;
    }
    return explain(failure, { server: 'API server', url });
  }

  private async get(
    { path, labelSelector }: Collection,
    query: Record<string, string>,
    bodySeconds: number,
    onChunk: (chunk: Buffer) => void,
    onOpen?: () => void,
  ): Promise<void> {
    const search = new URLSearchParams({ ...query, ...(labelSelector && { labelSelector }) });
    const abort = new AbortController();
    const stop = (): void => abort.abort();
    let cancel: (() => void) | undefined;
    const allow = (seconds: number): void => {
      cancel?.();
      cancel = this.clock.after(seconds, stop);
    };
    this.signal.addEventListener('abort', stop);
    try {
      this.signal.throwIfAborted();
      const answer = await this.connection.api.get(`${this.connection.url}${path}?${search.toString()}`, {
        accept: ACCEPT.json,
        signal: abort.signal,
        onStart: () => allow(this.timeout),
      });
      allow(bodySeconds + this.timeout);
      onOpen?.();
      for await (const chunk of decode(answer)) {
        abort.signal.throwIfAborted();
        onChunk(chunk);
      }
    } catch (error) {
      const overdue = abort.signal.aborted;
      stop();
      throw overdue
        ? new RequestFailure('connection', `No whole answer came in ${formatDuration(this.timeout)}.`)
        : failureOf(error);
    } finally {
      cancel?.();
      this.signal.removeEventListener('abort', stop);
    }
  }
}
