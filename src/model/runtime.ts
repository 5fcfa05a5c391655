/** What long-running parts need from the process. Passed in, so tests can run a day in a moment. */
export interface Clock {
  /** Seconds since the epoch. Never jumps, even when the wall clock does. */
  now(): number;
  /** Add this to an instant from `now` to get wall-clock time. Zero until the wall clock jumps. */
  skew(): number;
  /** Calls back once after `seconds`. Returns a function that cancels the call. */
  after(seconds: number, callback: () => void): () => void;
}

/** The part of pino that we use. */
export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (fields: object, message: string) => void>;
