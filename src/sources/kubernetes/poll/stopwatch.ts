import type { Clock } from '../../../model/runtime.js';

const BEAT_SECONDS = 0.05;
const SLACK_SECONDS = 0.01;

/**
 * Time that passes only while this process could have heard an answer. A heartbeat that comes late shows
 * that the event loop was blocked or the process paused, and that stretch is left out.
 */
export class AwakeTime {
  private blockedSeconds = 0;
  private nextBeat = Infinity;
  private users = 0;
  private cancel?: () => void;

  constructor(readonly clock: Clock) {}

  now(): number {
    return Math.min(this.clock.now(), this.nextBeat + SLACK_SECONDS) - this.blockedSeconds;
  }

  /** The heartbeat runs only between `hold` and `release`, so an idle process sleeps. */
  hold(): void {
    if (this.users++ === 0) this.beat();
  }

  release(): void {
    if (--this.users > 0) return;
    this.cancel?.();
    this.nextBeat = Infinity;
  }

  private beat(): void {
    const now = this.clock.now();
    this.blockedSeconds += Math.max(0, now - this.nextBeat - SLACK_SECONDS);
    this.nextBeat = now + BEAT_SECONDS;
    this.cancel = this.clock.after(BEAT_SECONDS, () => this.beat());
  }
}

/** Adds up the time spent waiting for a server, and calls back when that reaches a limit. */
export class Stopwatch {
  private waited = 0;
  private waitingSince?: number;
  private cancel?: () => void;
  private stopped = false;

  constructor(
    private readonly time: AwakeTime,
    private readonly limit: number,
    private readonly onLimit: () => void,
  ) {
    time.hold();
    this.resume();
    this.arm(limit);
  }

  get seconds(): number {
    return this.waited + (this.waitingSince === undefined ? 0 : this.time.now() - this.waitingSince);
  }

  pause(): void {
    this.waited = this.seconds;
    this.waitingSince = undefined;
  }

  resume(): void {
    if (!this.stopped) this.waitingSince ??= this.time.now();
  }

  stop(): void {
    if (this.stopped) return;
    this.pause();
    this.stopped = true;
    this.cancel?.();
    this.time.release();
  }

  private arm(seconds: number): void {
    this.cancel = this.time.clock.after(seconds, () => {
      const left = this.limit - this.seconds;
      if (left > 0.001) {
        this.arm(Math.max(left, SLACK_SECONDS));
      } else {
        this.stop();
        this.onLimit();
      }
    });
  }
}
