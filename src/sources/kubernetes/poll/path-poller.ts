import type { PollSnapshot } from '../../../model/snapshot.js';
import { type Path, PATHS } from '../../../model/target.js';
import { Exchange } from './exchange.js';
import type { Polling, Target } from './target.js';

/** How often in one hang a path is asked ahead of its back-off, so a flapping network cannot feed the leak. */
const EARLY_RETRIES = 3;

/** Asks one path of one target, with never more than one request outstanding. */
export class PathPoller {
  /** From a timeout until a request ends in time. */
  stuck = false;
  /** When the latest request left. */
  asked = -Infinity;
  private exchange?: Exchange;
  /** The latest request timed out and was never answered, so the target may still be working on it. */
  private unanswered = false;
  private earlyRetries = EARLY_RETRIES;
  private query: string;

  constructor(
    private readonly target: Target,
    private readonly path: Path,
    private readonly polling: Polling,
    private readonly onOutcome: (snapshot: PollSnapshot) => void,
  ) {
    this.query = path === PATHS.summary ? '?only_cpu_and_memory=true' : '';
  }

  get pendingSeconds(): number {
    return this.exchange ? this.polling.clock.now() - this.exchange.started : 0;
  }

  /** The connection of an unanswered request was lost, as it is when the target restarts. */
  get dropped(): boolean {
    return this.unanswered && !this.exchange;
  }

  /** Asks, unless a request is under way or an unanswered one is younger than `backOffSeconds`. */
  poll(backOffSeconds: number): void {
    // Timers are not exact: a tick that is due at the end of the back-off must not miss it by a hair.
    const waited = this.polling.clock.now() - this.asked + 0.001;
    if (this.unanswered ? waited >= backOffSeconds : !this.exchange) this.ask();
  }

  /** Gives up on an unanswered request and asks again now, as there is reason to think that the hang is over. */
  retryEarly(): void {
    if (!this.unanswered || this.earlyRetries === 0) return;
    this.earlyRetries--;
    this.ask();
  }

  close(): void {
    this.exchange?.close();
    this.exchange = undefined;
    this.unanswered = false;
  }

  private ask(): void {
    this.close();
    this.exchange = new Exchange(this.target, this.path, this.query, this.polling, (snapshot, body) => {
      this.note(snapshot);
      this.polling.onPoll(snapshot, body);
      this.onOutcome(snapshot);
    });
    this.asked = this.exchange.started;
  }

  private note({ failure, late, summary }: PollSnapshot): void {
    if (failure !== 'timeout') this.exchange = undefined;
    if (!late) this.stuck = failure === 'timeout';
    this.unanswered = failure === 'timeout' || (late === true && failure === 'connection');
    if (failure !== 'timeout' && failure !== 'connection') this.earlyRetries = EARLY_RETRIES;
    // Some kubelets that take their stats from the runtime leave containers out of the short summary.
    if (summary?.pods.length && summary.pods.every((pod) => pod.containers.length === 0)) this.query = '';
  }
}
