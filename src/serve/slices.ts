import { setImmediate } from 'node:timers/promises';

const SLICE_MILLISECONDS = 12;

/** Work that may be paused at each `yield`. */
export type Steps<Result = void> = Generator<undefined, Result, undefined>;

/** Lets the event loop run every few milliseconds, or our own work would be timed as a slow kubelet. */
export async function runInSlices<Result>(
  steps: Steps<Result>,
  afterStep?: () => Promise<void> | undefined,
): Promise<Result> {
  let deadline = performance.now() + SLICE_MILLISECONDS;
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    const more = afterStep?.();
    if (more) await more;
    if (performance.now() > deadline) {
      await setImmediate();
      deadline = performance.now() + SLICE_MILLISECONDS;
    }
  }
}
