import { type Path, type TargetId, targetKey } from '../../../model/target.js';
import type { Polling, Target } from './target.js';
import { type Stagger, TargetPoller } from './target-poller.js';

/** So few polls are no burden even when they come together, and a small cluster shows results at once. */
const FEW_TARGETS = 16;
const FEW_TARGETS_GAP_SECONDS = 0.02;
/** Targets polled at one moment. A process that wakes for each alone, with cold caches, takes a quarter more CPU. */
const TOGETHER = 8;
/** Multiples of it fill an interval evenly, however many there turn out to be. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** The targets that are being polled. */
export class Fleet {
  private readonly pollers = new Map<string, TargetPoller>();
  private added = 0;

  constructor(private readonly polling: Polling) {}

  /** Starts to poll a target, or moves it to a new address. */
  set(target: Target): void {
    if (this.pollers.get(targetKey(target))?.target.url === target.url) return;
    this.delete(target);
    this.pollers.set(targetKey(target), new TargetPoller(target, this.polling, this.nextStagger()));
  }

  /** False if the target was not being polled. */
  delete(id: TargetId): boolean {
    this.pollers.get(targetKey(id))?.stop();
    return this.pollers.delete(targetKey(id));
  }

  find(id: TargetId): Target | undefined {
    return this.pollers.get(targetKey(id))?.target;
  }

  pendingSeconds(id: TargetId, path: Path): number {
    return this.pollers.get(targetKey(id))?.pendingSeconds(path) ?? 0;
  }

  stop(): void {
    for (const poller of this.pollers.values()) poller.stop();
    this.pollers.clear();
  }

  private nextStagger(): Stagger {
    const { interval } = this.polling;
    const slowShare = (this.added * GOLDEN_RATIO) % 1;
    const share = (Math.floor(this.added++ / TOGETHER) * GOLDEN_RATIO) % 1;
    if (this.pollers.size < FEW_TARGETS) {
      const delay = Math.min(slowShare * interval, this.pollers.size * FEW_TARGETS_GAP_SECONDS);
      return { metrics: delay, summary: delay, slowShare: 0 };
    }
    // Half an interval apart, the two paths share one connection and keep it from going idle.
    return { metrics: share * interval, summary: ((share + 0.5) % 1) * interval, slowShare };
  }
}
