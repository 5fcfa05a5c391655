import type { Logger } from '../../model/runtime.js';

/** Logs each kind of fault of one thing once, and its recovery once. */
export class FaultLog {
  private logged?: Set<string>;

  constructor(
    private readonly log: Logger,
    private readonly fields: object,
  ) {}

  fail(failure: string, detail: string): void {
    if (this.logged?.has(failure)) return;
    (this.logged ??= new Set()).add(failure);
    this.log.warn({ ...this.fields, failure }, detail);
  }

  recover(): void {
    if (this.logged) this.log.info(this.fields, 'Recovered.');
    this.logged = undefined;
  }
}
