/** A queue from which at most `perPass` callers go on in each pass of the event loop. */
function queue(perPass: number): () => Promise<void> {
  const waiting: (() => void)[] = [];
  function pass(): void {
    for (const resolve of waiting.splice(0, perPass)) resolve();
    if (waiting.length > 0) setImmediate(pass);
  }
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 1) setImmediate(pass);
    });
}

/**
 * Short of CPU, polls wait here, where they hold no memory, no connection and none of a kubelet's time. A scrape and
 * a checkpoint each take a slice of every pass, so with fewer to a pass, polls fall behind while those run.
 */
export const turnToAsk = queue(16);

/** However many big pages there are, they hold up the rest by one slice at a time. */
export const turnToCount = queue(1);
