import type { Clock } from '../../../model/runtime.js';

/** Calls `tick` after `delay` and then every `interval`, without drift. Returns a function that stops it. */
export function repeat(clock: Clock, delay: number, interval: number, tick: () => void): () => void {
  let due = clock.now() + delay;
  let cancel = clock.after(delay, fire);
  function fire(): void {
    const missed = Math.max(0, Math.floor((clock.now() - due) / interval));
    due += (missed + 1) * interval;
    cancel = clock.after(due - clock.now(), fire);
    // After a long pause every timer is overdue; waiting for their own turns keeps the polls apart.
    if (missed === 0) tick();
  }
  return () => cancel();
}
