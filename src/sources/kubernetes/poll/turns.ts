/** A queue from which only a few callers go on in each pass of the event loop. How many may depend on its length. */
function queue(perPass: (waiting: number) => number): () => Promise<void> {
  const waiting: (() => void)[] = [];
  function pass(): void {
    for (const resolve of waiting.splice(0, perPass(waiting.length))) resolve();
    if (waiting.length > 0) setImmediate(pass);
  }
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 1) setImmediate(pass);
    });
}

let readers = 0;

/** Polls give way while a reader waits for `answer`, though less and less once hundreds are waiting. */
export function aheadOfPolls<Answer>(answer: Promise<Answer>): Promise<Answer> {
  readers++;
  return answer.finally(() => readers--);
}

/**
 * Short of CPU, polls wait here, where they hold no memory, no connection and none of a kubelet's time. A checkpoint
 * takes a slice of every pass, so with fewer to a pass, polls fall behind while it is written.
 */
export const turnToAsk = queue((waiting) => Math.min(16, readers > 0 ? Math.ceil(waiting / 200) : waiting));

/** However many big pages there are, they hold up the rest by one slice at a time. */
export const turnToCount = queue(() => 1);
