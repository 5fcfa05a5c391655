const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const REPEAT_MS = 1000;

/** Calls back at SIGINT or SIGTERM. One that comes a second later ends the process at once, as usual. */
export function onInterrupt(callback: () => void): { release(): void } {
  let interrupted = false;
  const stopListening = (): void => {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  };
  const interrupt = (): void => {
    interrupted = true;
    callback();
    // npx and timeout pass on a signal that the process also gets itself. The copy must not cost the result.
    setTimeout(stopListening, REPEAT_MS).unref();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  return {
    release() {
      if (!interrupted) stopListening();
    },
  };
}

export function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => onInterrupt(resolve));
}
