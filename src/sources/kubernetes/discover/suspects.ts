import { Client } from '../../../http/client.js';
import type { Snapshot } from '../../../model/snapshot.js';
import {
  ownPageOf,
  PATHS,
  targetKey,
  type ContainerId,
  type SuspectContainer,
} from '../../../model/target.js';
import { HOUR } from '../../../model/units.js';
import { askOnce } from '../poll/exchange.js';
import { repeat } from '../poll/schedule.js';
import type { Target } from '../poll/target.js';
import { dropTarget, type Discovery } from './context.js';
import { pageOfContainer } from './pod-page.js';

const REVIEW_EVERY_POLLS = 2;
/** What grows fastest changes from hour to hour, and a page takes hours to judge. */
const KEEP_POLLING_SECONDS = 6 * HOUR;
/** A pod with no page that answers is not tried again sooner. */
const RETRY_SECONDS = HOUR;

interface Watched {
  container: ContainerId;
  target: Target;
  suspectedAt: number;
}

/** Polls the own metrics pages of the few containers that leak or grow fastest. */
export class Suspects {
  // Whoever can make a pod chooses this address, so nothing secret goes there. Nor can its certificate be verified.
  private readonly client = new Client({ secrets: () => Promise.resolve({}), insecureSkipVerify: true });
  private readonly watched = new Map<string, Watched>();
  private readonly triedAt = new Map<string, number>();
  private readonly cancel: () => void;
  private reviewing?: Promise<void>;

  /** `suspects` gives the most suspect first. */
  constructor(
    private readonly discovery: Discovery,
    private readonly suspects: () => SuspectContainer[],
  ) {
    const every = REVIEW_EVERY_POLLS * discovery.interval;
    this.cancel = repeat(discovery.clock, every, every, () => {
      this.reviewing ??= this.review().finally(() => (this.reviewing = undefined));
    });
  }

  /** A deleted pod's address is soon another's. */
  onSnapshot(snapshot: Snapshot): void {
    if (snapshot.kind !== 'pod' || snapshot.type !== 'DELETED') return;
    for (const { container, target } of this.watched.values())
      if (container.namespace === snapshot.pod.namespace && container.pod === snapshot.pod.name)
        this.drop(target);
  }

  async stop(): Promise<void> {
    this.cancel();
    await this.reviewing;
    this.client.close();
  }

  private async review(): Promise<void> {
    const { clock, fleet, settings } = this.discovery;
    const { maxPods } = settings.cluster.lookCloser;
    const now = clock.now();
    const suspects = new Map(this.suspects().map((each) => [targetKey(ownPageOf(each)), each]));
    for (const [key, time] of this.triedAt) if (now - time > RETRY_SECONDS) this.triedAt.delete(key);
    for (const [key, watched] of this.watched) {
      if (suspects.has(key)) watched.suspectedAt = now;
      // An API server that is away says nothing of the pod.
      const target =
        now - watched.suspectedAt > KEEP_POLLING_SECONDS
          ? undefined
          : await this.find(watched.container).catch(() => watched.target);
      if (!this.watched.has(key) || this.discovery.signal.aborted) continue;
      if (target) fleet.set(target);
      else this.drop(watched.target);
    }
    const rankOf = (key: string): number => (suspects.get(key)?.leaks ? 2 : Number(suspects.has(key)));
    const untried = [...suspects].filter(([key]) => !this.watched.has(key) && !this.triedAt.has(key));
    for (const [key, container] of untried.slice(0, maxPods)) {
      const full = this.watched.size >= maxPods;
      const [weakest] = [...this.watched].sort(([a], [b]) => rankOf(a) - rankOf(b));
      if (full && rankOf(weakest?.[0] ?? key) >= rankOf(key)) return;
      const target = await this.find(container).catch(() => undefined);
      if (target && full && weakest) this.drop(weakest[1].target);
      if (target && (await this.answers(target))) {
        this.watched.set(key, { container, target, suspectedAt: now });
        fleet.set(target);
      } else this.triedAt.set(key, now);
    }
  }

  private async find(container: ContainerId): Promise<Target | undefined> {
    // A list, since that is the right which kubeleak already has.
    const { items } = await this.discovery.api.list({
      path: `/api/v1/namespaces/${encodeURIComponent(container.namespace)}/pods`,
      fieldSelector: `metadata.name=${container.pod}`,
    });
    const url = pageOfContainer(items[0], container.container);
    return url === undefined ? undefined : { ...ownPageOf(container), url, client: this.client };
  }

  private async answers(target: Target): Promise<boolean> {
    const { log, signal } = this.discovery;
    if (signal.aborted) return false;
    const { failure, detail } = await askOnce(target, PATHS.metrics, this.discovery, signal);
    log.info(
      { target: target.target, failure },
      detail ?? "Looking closer, at the container's own metrics page.",
    );
    return !failure;
  }

  private drop(target: Target): void {
    this.watched.delete(targetKey(target));
    dropTarget(this.discovery, target);
  }
}
