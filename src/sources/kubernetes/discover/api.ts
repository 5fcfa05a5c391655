import { createHash } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import type { Clock } from '../../../model/runtime.js';
import { releaseBuffers } from '../../../system/speed-ups/collector.js';
import { MINUTE, MiB } from '../../../model/units.js';
import { parseJson } from '../../../formats/bounded-json.js';
import { type Fields, isObject, numberOf, objectOf, objectsOf, textOf } from '../../../formats/json.js';
import { LIMITS } from '../../../formats/limits.js';
import type { Connection } from '../access/connect.js';
import { decode, JsonBody, tooLarge } from '../../../http/body.js';
import { ACCEPT } from '../../../http/client.js';
import { failureOf, RequestFailure, statusFailure, timedOut } from '../../../http/failure.js';
import { explain } from '../../../http/remedy.js';

/** Half of client-go's, since a page is parsed in one go. */
const PAGE_SIZE = 250;
/** Five million objects, or a server that hands out tokens for ever. */
const MAX_PAGES = 20_000;
const WATCH_SECONDS = 5 * MINUTE;
/** etcd holds no object over 1.5 MiB, unless it is told to. */
const EVENT_BYTES = 16 * MiB;

/** A collection of objects, such as `/api/v1/nodes`. */
export interface Collection {
  path: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface Page {
  items: Fields[];
  resourceVersion: string;
  /** Missing on the last page. */
  next?: Cursor;
}

/** Where a list goes on, and the tokens of its pages so far. */
export interface Cursor {
  token: string;
  used: Set<string>;
}

function cursorAfter(token: string, used = new Set<string>()): Cursor {
  const digest = createHash('sha1').update(token).digest('base64');
  if (used.has(digest) || used.size === MAX_PAGES)
    throw new RequestFailure(
      'bad-response',
      'Its list never ends. A proxy may be dropping "continue" from the query.',
    );
  return { token, used: used.add(digest) };
}

function readEvent(line: string): { type: unknown; object: Fields } {
  const event = objectOf(parseJson(line));
  const { type, object } = event;
  // A proxy that has already sent its 200 can only say so in the body.
  if (event.kind === 'Status') throw statusFailure(numberOf(event.code) ?? 500);
  if (!isObject(object)) throw new RequestFailure('bad-response', 'The answer is not a Kubernetes watch.');
  return { type, object };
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

  async list(collection: Collection, next?: Cursor, limit = PAGE_SIZE): Promise<Page> {
    try {
      return await this.page(collection, next, limit);
    } catch (error) {
      // Some clusters' objects are so large that a page of them does not fit the heap.
      if (limit < PAGE_SIZE || failureOf(error).failure !== 'too-large') throw error;
      return this.page(collection, next, PAGE_SIZE / 10);
    }
  }

  async *pages(collection: Collection): AsyncGenerator<Page> {
    let next: Cursor | undefined;
    do {
      const page = await this.list(collection, next);
      yield page;
      next = page.next;
    } while (next);
  }

  private async page(collection: Collection, next: Cursor | undefined, limit: number): Promise<Page> {
    const body = new JsonBody(LIMITS.objectBytes);
    await this.get(collection, { limit: String(limit), ...(next && { continue: next.token }) }, 0, (chunk) =>
      body.write(chunk),
    );
    const list = objectOf(body.parse());
    const metadata = objectOf(list.metadata);
    const resourceVersion = textOf(metadata.resourceVersion);
    // Taking any other answer for an empty list would read as if every object had been deleted.
    if (!resourceVersion || (list.items !== null && !Array.isArray(list.items))) {
      throw new RequestFailure('bad-response', 'The answer is not a Kubernetes list.');
    }
    const token = textOf(metadata.continue);
    return {
      items: objectsOf(list.items),
      resourceVersion,
      next: token ? cursorAfter(token, next?.used) : undefined,
    };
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
        const { type, object } = readEvent(line);
        listener.onEvent(type, object);
      }
    };
    await this.get(collection, query, seconds, onChunk, () => listener.onOpen());
    onChunk(Buffer.from('\n'));
  }

  explain(failure: RequestFailure, { path, labelSelector }: Collection): string {
    const url = this.connection.url + path;
    if (failure.facts.status === 400 && labelSelector) {
      return `The API server refused the label selector ${JSON.stringify(labelSelector)}. Write it as for kubectl -l.`;
    }
    return explain(failure, { server: 'API server', url });
  }

  private async get(
    { path, ...selectors }: Collection,
    query: Record<string, string>,
    bodySeconds: number,
    onChunk: (chunk: Buffer) => void,
    onOpen?: () => void,
  ): Promise<void> {
    const search = new URLSearchParams({
      ...query,
      ...Object.fromEntries(Object.entries(selectors).filter(([, selector]) => selector)),
    });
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
        releaseBuffers(chunk.length);
      }
    } catch (error) {
      const overdue = abort.signal.aborted;
      stop();
      throw overdue ? timedOut(this.timeout, 'connection') : failureOf(error);
    } finally {
      cancel?.();
      this.signal.removeEventListener('abort', stop);
    }
  }
}
