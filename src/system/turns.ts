// Who goes first when the one thread is short of time: a scrape, which has a timeout, and then the rest in small steps.

const scrapes = new Set<Promise<unknown>>();

/** Other work waits at its next step for `answer`. */
export function aheadOfOtherWork<Answer>(answer: Promise<Answer>): Promise<Answer> {
  scrapes.add(answer);
  return answer.finally(() => scrapes.delete(answer));
}

/** Waits only for the scrapes that are under way now, so no number of readers can stop other work for good. */
export function afterScrapes(): Promise<unknown> {
  return Promise.allSettled(scrapes);
}

/** A queue from which only so many callers go on in each pass of the event loop. */
function queue(perPass: number): () => Promise<void> {
  const waiting: (() => void)[] = [];
  const passSoon = (): void => void afterScrapes().then(() => setImmediate(pass));
  function pass(): void {
    for (const resolve of waiting.splice(0, perPass)) resolve();
    if (waiting.length > 0) passSoon();
  }
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 1) passSoon();
    });
}

/**
 * Short of CPU, polls wait here, where they hold no memory, no connection and none of a kubelet's time. A checkpoint
 * takes a slice of every pass, so with fewer to a pass, polls fall behind while it is written.
 */
export const turnToAsk = queue(16);

/** However many big pages there are, they hold up the rest by one slice at a time. */
export const turnToCount = queue(1);
