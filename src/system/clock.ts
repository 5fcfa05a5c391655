import type { Clock } from '../model/runtime.js';

const now = (): number => (performance.timeOrigin + performance.now()) / 1000;

export const systemClock: Clock = {
  now,
  skew() {
    const skew = Date.now() / 1000 - now();
    // The two clocks always differ a little; passing that on would make every exported instant jitter.
    return Math.abs(skew) < 2 ? 0 : Math.round(skew);
  },
  after(seconds, callback) {
    const timer = setTimeout(callback, seconds * 1000);
    return () => clearTimeout(timer);
  },
};
