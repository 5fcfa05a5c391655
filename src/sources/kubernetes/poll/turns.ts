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

/**
 * Short of CPU, polls wait here, where they hold no memory, no connection and none of a kubelet's time. A scrape takes
 * a slice of every pass, so it goes ahead of them until a few hundred are waiting.
 */
export const turnToAsk = queue((waiting) => Math.min(8, Math.ceil(waiting / 200)));

/** However many big pages there are, they hold up the rest by one slice at a time. */
export const turnToCount = queue(() => 1);
