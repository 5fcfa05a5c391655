/** A Clock that moves only when the test says so. */
export function manualClock(start = '2026-01-05T09:00:00Z') {
  let now = typeof start === 'number' ? start : Date.parse(start) / 1000;
  let skew = 0;
  const timers = new Set();

  function earliest(until) {
    let first;
    for (const timer of timers) if (timer.due <= until && !(first?.due <= timer.due)) first = timer;
    return first;
  }

  return {
    now: () => now,
    skew: () => skew,
    after(seconds, callback) {
      const timer = { due: now + Math.max(0, seconds), callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    /** Moves on, calling each timer at its own moment. */
    advance(seconds) {
      const until = now + seconds;
      for (let timer; (timer = earliest(until));) {
        timers.delete(timer);
        now = Math.max(now, timer.due);
        timer.callback();
      }
      now = until;
    },
    /** Moves on as for a stopped process: the timers that fall due are late, and wait for `advance`. */
    pause(seconds) {
      now += seconds;
    },
    jumpWallClock(seconds) {
      skew += seconds;
    },
    pendingTimers: () => timers.size,
  };
}
