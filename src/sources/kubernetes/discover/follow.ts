import { type Fields, numberOf, objectOf, textOf } from '../../../formats/json.js';
import { failureOf, RequestFailure, statusFailure } from '../../../http/failure.js';
import { afterScrapes } from '../../../system/turns.js';
import type { Collection, Cursor } from './api.js';
import type { Discovery, Problem } from './context.js';
import { Inventory, type Handler } from './inventory.js';

const FIRST_DELAY_SECONDS = 1;
const MAX_DELAY_SECONDS = 30;
const MAX_RETRY_AFTER_SECONDS = 300;
/** A watch that stayed open this long has worked, even if it had nothing to say. */
const STEADY_SECONDS = 10;
const ROUTINE_FAILURES = 3;
const ENDS_AT_ONCE = 'Its watches end as soon as they begin. A proxy in between may not pass streams on.';

/** 410: our version is too old. 504 within a watch: it is too new, as after a restore of etcd. */
function needsNewList({ facts }: RequestFailure, watching: boolean): boolean {
  return facts.status === 410 || (watching && facts.status === 504);
}

function pause({ clock, signal }: Discovery, seconds: number): Promise<void> {
  return new Promise((resolve) => {
    const cancel = clock.after(seconds, end);
    function end(): void {
      cancel();
      signal.removeEventListener('abort', end);
      resolve();
    }
    signal.addEventListener('abort', end);
    if (signal.aborted) end();
  });
}

/** Lists a collection and then watches it, through any failure, until the discovery's signal is aborted. */
export async function follow<Item, Kept>(
  discovery: Discovery,
  collection: Collection,
  handler: Handler<Item, Kept>,
  onState: (problem?: Problem) => void,
): Promise<void> {
  const { api, clock, signal } = discovery;
  const inventory = new Inventory(handler);
  const stopped = (): boolean => signal.aborted;
  /** Where to resume the watch; missing while a list is needed. */
  let version: string | undefined;
  /** Where to resume the list, so that a 429 on its last page does not start it over. */
  let nextPage: Cursor | undefined;
  let failures = 0;
  let openedAt = Infinity;
  let breaking = false;
  let events = 0;
  let cancelSteady: (() => void) | undefined;

  async function list(): Promise<string> {
    if (nextPage === undefined) inventory.startList();
    for (;;) {
      await afterScrapes();
      const page = await api.list(collection, nextPage);
      signal.throwIfAborted();
      for (const item of page.items) inventory.apply(item);
      nextPage = page.next;
      if (nextPage !== undefined) continue;
      inventory.endList();
      return page.resourceVersion;
    }
  }

  function worked(): void {
    if (breaking) onState();
    failures = 0;
    breaking = false;
  }

  function onOpen(): void {
    openedAt = clock.now();
    // One that keeps opening only to break must first deliver something or last, or its state would flap.
    if (breaking) cancelSteady = clock.after(STEADY_SECONDS, worked);
    else onState();
  }

  function onEvent(type: unknown, object: Fields): void {
    if (type === 'ERROR') throw statusFailure(numberOf(object.code) ?? 500);
    events++;
    worked();
    if (type !== 'BOOKMARK') inventory.apply(object, type === 'DELETED');
    version = textOf(objectOf(object.metadata).resourceVersion) ?? version;
  }

  while (!stopped()) {
    let retryAfter = 0;
    try {
      version ??= await list();
      const before = events;
      await api.watch(collection, version, { onOpen, onEvent });
      if (events === before && clock.now() - openedAt < STEADY_SECONDS)
        throw new RequestFailure('connection', ENDS_AT_ONCE);
      worked();
    } catch (error) {
      if (stopped()) return;
      const failure = failureOf(error);
      failures = clock.now() - openedAt > STEADY_SECONDS ? 1 : failures + 1;
      retryAfter = Math.min(failure.facts.retryAfter ?? 0, MAX_RETRY_AFTER_SECONDS);
      const expired = needsNewList(failure, version !== undefined);
      if (expired) version = undefined;
      if (expired || failure.failure === 'bad-response') nextPage = undefined;
      // A broken watch or a 429 is routine, and no problem unless it goes on.
      const broke = openedAt !== Infinity && ['connection', 'http-error'].includes(failure.failure);
      const routine = expired || broke || failure.facts.status === 429;
      if (!routine || failures > ROUTINE_FAILURES) {
        breaking = openedAt !== Infinity;
        onState({ reason: failure.failure, detail: api.explain(failure, collection) });
      }
    } finally {
      cancelSteady?.();
    }
    openedAt = Infinity;
    const backOff = Math.min(MAX_DELAY_SECONDS, FIRST_DELAY_SECONDS * 2 ** Math.max(0, failures - 1));
    // Jitter, so that shards do not return to a restarted API server together.
    await pause(discovery, Math.max(retryAfter, backOff * (0.5 + Math.random() / 2)));
  }
}
