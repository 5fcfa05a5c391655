import type { Readable } from 'node:stream';
import { recognise } from '../../../model/kinds.js';
import type { PollSnapshot } from '../../../model/snapshot.js';
import { idOf, type Path, PATHS } from '../../../model/target.js';
import { KiB, MiB } from '../../../model/units.js';
import { inflateStart } from '../../../formats/gzip.js';
import { LIMITS } from '../../../formats/limits.js';
import { formatDuration } from '../../../text/format.js';
import { inflateBody, tooLarge } from '../../../http/body.js';
import { ACCEPT } from '../../../http/client.js';
import { failureOf, RequestFailure, timedOut } from '../../../http/failure.js';
import { explain } from '../../../http/remedy.js';
import { inflatePage, SMALL_INFLATED_BYTES } from '../../../system/speed-ups/page-inflater.js';
import { releaseBuffers } from '../../../system/speed-ups/collector.js';
import { turnToAsk, turnToCount } from '../../../system/turns.js';
import { type Content, partOf, type Reader, readerFor } from './readers.js';
import { type AwakeTime, Stopwatch } from './stopwatch.js';
import type { Target } from './target.js';

/** A page gives way to other work after this much, which takes a millisecond or two to count. */
const SLICE_BYTES = 128 * KiB;
/** A longer body is only counted. Escaped, this much still fits a line of a recording. */
const KEPT_BYTES = 40 * MiB;

export interface ExchangeOptions {
  time: AwakeTime;
  timeout: number;
  keepBodies?: boolean;
}

/**
 * One request. It reports once if it ends in time. If not, it reports a timeout and stays open, since giving
 * up would not free the kubelet; should it end after all, it reports again as `late`.
 */
export class Exchange {
  readonly started: number;
  private readonly url: string;
  private cancel?: () => void;
  private state: 'asking' | 'held' | 'over' = 'asking';
  private connected = false;
  private stopwatch?: Stopwatch;
  private reader?: Reader;
  private readonly heldBack: Buffer[] = [];
  private status?: number;
  private bytes = 0;

  constructor(
    private readonly target: Target,
    private readonly path: Path,
    query: string,
    private readonly options: ExchangeOptions,
    private readonly report: (snapshot: PollSnapshot, body?: Buffer) => void,
  ) {
    this.started = options.time.clock.now();
    this.url = target.target === undefined ? target.url + path + query : target.url;
    void this.run();
  }

  get held(): boolean {
    return this.state === 'held';
  }

  get over(): boolean {
    return this.state === 'over';
  }

  /** Ends the request without a report. */
  close(): void {
    if (this.over) return;
    this.state = 'over';
    this.stopwatch?.stop();
    this.cancel?.();
  }

  private async run(): Promise<void> {
    const chunks: Buffer[] | undefined = this.options.keepBodies ? [] : undefined;
    let content: Content;
    try {
      content = await this.read(chunks);
    } catch (error) {
      if (!this.over) this.fail(failureOf(error));
      return;
    }
    if (this.over) return;
    const snapshot = this.snapshot(content);
    this.state = 'over';
    this.stopwatch?.stop();
    this.report(snapshot, chunks && this.bytes <= KEPT_BYTES ? Buffer.concat(chunks) : undefined);
  }

  private async read(kept?: Buffer[]): Promise<Content> {
    const { time, timeout } = this.options;
    await turnToAsk();
    const { body, gzipped, framed } = await this.target.client.get(this.url, {
      accept: this.path === PATHS.summary ? ACCEPT.json : ACCEPT.page,
      onStart: (cancel) => {
        this.throwIfOver();
        this.cancel = cancel;
        this.connected = false;
        this.stopwatch ??= new Stopwatch(time, timeout, () => this.timeOut());
      },
      onConnected: () => (this.connected = true),
      mayRetry: () => this.state === 'asking',
    });
    this.status = 200;
    this.stopwatch?.pause();
    const reader = (this.reader = readerFor(this.path));
    let sliceBytes = 0;
    const sent = this.timed(body);
    for await (const chunk of gzipped ? inflatePage(sent, this.heldBack, inflateBody) : sent) {
      if (sliceBytes >= SLICE_BYTES) {
        sliceBytes = 0;
        await turnToCount();
      }
      this.throwIfOver();
      sliceBytes += chunk.length;
      reader.write(chunk);
      releaseBuffers(chunk.length);
      if ((this.bytes += chunk.length) <= KEPT_BYTES) kept?.push(chunk);
    }
    return reader.end(framed || gzipped);
  }

  /** Runs the stopwatch only while we wait for the next chunk, never while we inflate or count the last. */
  private async *timed(body: Readable): AsyncGenerator<Buffer> {
    let bytes = 0;
    this.stopwatch?.resume();
    for await (const chunk of body as AsyncIterable<Buffer>) {
      this.stopwatch?.pause();
      // The readers limit what is inflated; this stops an endless gzip stream that inflates to nothing.
      if ((bytes += chunk.length) > LIMITS.pageBytes) throw tooLarge(LIMITS.pageBytes);
      yield chunk;
      this.stopwatch?.resume();
    }
    this.stopwatch?.pause();
  }

  private throwIfOver(): void {
    if (this.over) throw new Error('The request was closed.');
  }

  private timeOut(): void {
    const { timeout } = this.options;
    if (!this.connected) {
      this.fail(
        new RequestFailure('connection', `No connection could be made in ${formatDuration(timeout)}.`),
      );
      return;
    }
    const snapshot = this.failed(timedOut(timeout));
    this.state = 'held';
    this.report({ ...snapshot, seconds: timeout });
  }

  private fail(failure: RequestFailure): void {
    const snapshot = this.failed(failure);
    this.close();
    this.report(snapshot);
  }

  private failed(failure: RequestFailure): PollSnapshot {
    const { component: server, proxied } = this.target;
    this.status = failure.facts.status ?? this.status;
    return this.snapshot({
      failure: failure.failure,
      detail: explain(failure, { server, proxied, url: this.url }),
      ...(['timeout', 'too-large'].includes(failure.failure) && this.readSoFar()),
    });
  }

  private readSoFar(): Content | undefined {
    if (this.heldBack.length === 0) return this.reader?.soFar();
    const start = inflateStart(Buffer.concat(this.heldBack), SMALL_INFLATED_BYTES);
    return start && partOf(this.path, start);
  }

  private snapshot(outcome: Partial<PollSnapshot>): PollSnapshot {
    const time = this.options.time.clock.now();
    return {
      kind: 'poll',
      time,
      ...idOf(this.target),
      ...(this.target.target !== undefined && outcome.page && { component: recognise(outcome.page) }),
      path: this.path,
      seconds: this.held ? time - this.started : (this.stopwatch?.seconds ?? 0),
      ...(this.status !== undefined && { status: this.status }),
      ...(this.held && { late: true }),
      ...outcome,
    };
  }
}

/** The first outcome of one request, which is then closed. For checks that are not repeated at every interval. */
export function askOnce(
  target: Target,
  path: Path,
  options: ExchangeOptions,
  signal?: AbortSignal,
): Promise<PollSnapshot> {
  return new Promise((resolve) => {
    const close = (): void => exchange.close();
    const exchange = new Exchange(target, path, '', options, (snapshot) => {
      signal?.removeEventListener('abort', close);
      close();
      resolve(snapshot);
    });
    signal?.addEventListener('abort', close);
  });
}
