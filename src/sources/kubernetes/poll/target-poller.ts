import type { PollSnapshot } from '../../../model/snapshot.js';
import { type Path, PATHS, subjectOf } from '../../../model/target.js';
import { MINUTE } from '../../../model/units.js';
import { FaultLog } from '../fault-log.js';
import { PathPoller } from './path-poller.js';
import { repeat } from './schedule.js';
import type { Polling, Target } from './target.js';

const BACK_OFF = 30 * MINUTE;
const NAMED_BACK_OFF = 2 * MINUTE;
/** For what is not worth a stuck request every half hour: cAdvisor's page, or the main paths of a silent node. */
const LONG_BACK_OFF = 4 * BACK_OFF;
/** cAdvisor's page is large, but it is the only view of a kubelet's memory while both main paths hang. */
const CADVISOR_IN_HANG = 5 * MINUTE;

/** Seconds until the first poll of `/metrics` and of the summary, and the share of the slow census's interval. */
export interface Stagger {
  metrics: number;
  summary: number;
  slowShare: number;
}

/** Decides what to ask one target, and when. */
export class TargetPoller {
  private readonly pollers: Partial<Record<Path, PathPoller>> = {};
  private readonly faults: Partial<Record<Path, FaultLog>> = {};
  private readonly main: PathPoller[];
  private readonly timers: (() => void)[];
  /** Even `/metrics/probes` gets no answer: the node is down or cut off. */
  private silent = false;
  private startTime?: number;

  constructor(
    readonly target: Target,
    private readonly polling: Polling,
    stagger: Stagger,
  ) {
    const { clock, slowCensus } = polling;
    const { interval = polling.interval } = target;
    const metrics = this.poller(PATHS.metrics);
    this.main = [metrics];
    this.timers = [repeat(clock, stagger.metrics, interval, () => this.pollMain(metrics))];
    if (target.component !== 'kubelet') return;

    const summary = this.poller(PATHS.summary);
    this.main.push(summary);
    this.timers.push(
      repeat(clock, stagger.summary, interval, () => {
        this.pollMain(summary);
        if (this.hanging) this.checkOnHang();
      }),
    );
    for (const path of [PATHS.cadvisor, PATHS.probes].filter((each) => this.inSlowCensus(each))) {
      const delay = stagger.metrics + stagger.slowShare * slowCensus.interval;
      this.timers.push(
        repeat(clock, delay, slowCensus.interval, () => this.poller(path).poll(LONG_BACK_OFF)),
      );
    }
  }

  pendingSeconds(path: Path): number {
    return this.pollers[path]?.pendingSeconds ?? 0;
  }

  stop(): void {
    for (const cancel of this.timers) cancel();
    for (const poller of Object.values(this.pollers)) poller.close();
  }

  private get hanging(): boolean {
    return this.main.some((poller) => poller.stuck);
  }

  private inSlowCensus(path: Path): boolean {
    const { cadvisor, probes } = this.polling.slowCensus;
    return (path === PATHS.cadvisor && cadvisor) || (path === PATHS.probes && probes);
  }

  private poller(path: Path): PathPoller {
    return (this.pollers[path] ??= new PathPoller(this.target, path, this.polling, (snapshot) => {
      this.onOutcome(snapshot);
    }));
  }

  private pollMain(poller: PathPoller): void {
    if (poller.dropped && !this.silent) poller.retryEarly();
    // Only a kubelet is known to pay for each request that it never answers.
    if (this.target.target !== undefined) poller.poll(NAMED_BACK_OFF);
    else poller.poll(this.silent ? LONG_BACK_OFF : BACK_OFF);
  }

  private checkOnHang(): void {
    const probes = this.poller(PATHS.probes);
    // It makes no call to the runtime, so one that was dropped leaves nothing behind.
    probes.poll(probes.dropped ? 0 : BACK_OFF);
  }

  private onOutcome(snapshot: PollSnapshot): void {
    const { path, failure } = snapshot;
    const isMain = path === PATHS.metrics || path === PATHS.summary;
    if (isMain || this.inSlowCensus(path)) this.logOutcome(snapshot);
    if (this.target.component !== 'kubelet') return;
    if (!this.hanging) {
      if (isMain) this.endHang();
    } else if (path === PATHS.probes) {
      this.onProbes(snapshot);
    } else if (isMain && failure === 'timeout') {
      this.checkOnHang();
    }
  }

  private onProbes({ failure, page, time }: PollSnapshot): void {
    const wasSilent = this.silent;
    this.silent = failure === 'timeout' || failure === 'connection';
    if (this.silent) return;
    const startTime = page?.vitals.startTime;
    const restarted = Math.abs((startTime ?? NaN) - (this.startTime ?? NaN)) > 2;
    this.startTime = startTime;
    if (wasSilent || restarted) {
      for (const poller of this.main) poller.retryEarly();
    } else if (this.main.every((poller) => poller.stuck)) {
      const cadvisor = this.poller(PATHS.cadvisor);
      if (time - cadvisor.asked >= CADVISOR_IN_HANG) cadvisor.poll(LONG_BACK_OFF);
    }
  }

  private endHang(): void {
    this.silent = false;
    this.startTime = undefined;
    for (const path of [PATHS.probes, PATHS.cadvisor])
      if (!this.inSlowCensus(path)) this.pollers[path]?.close();
  }

  private logOutcome({ path, failure, detail, late }: PollSnapshot): void {
    if (late) return;
    if (!failure) this.faults[path]?.recover();
    else
      (this.faults[path] ??= new FaultLog(this.polling.log, { ...subjectOf(this.target), path })).fail(
        failure,
        detail ?? '',
      );
  }
}
