import { ParseError } from '../../formats/errors.js';
import { PROTOBUF_PROFILE } from '../../formats/signatures.js';
import { readProfiles } from '../../formats/profile/read.js';
import { openSaved } from '../../formats/saved.js';
import { decode, tooLarge } from '../../http/body.js';
import { failureOf, type RequestFailure, timedOut } from '../../http/failure.js';
import { PROFILE_KINDS, type ProfileKind, profilePath, type WantedProfile } from '../../model/profile.js';
import type { Clock, Logger } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import type { ProfileSnapshot } from '../../model/snapshot.js';
import { type Component, idOf, subjectOf, type TargetId, targetKey } from '../../model/target.js';
import { HOUR, MiB } from '../../model/units.js';
import { reduce } from '../../profiles/packed.js';
import { repeat } from './poll/schedule.js';
import type { Target } from './poll/target.js';

/** docs/profiles.md states these. */
export const CAPTURE = {
  /** The least gap between two captures of a target: five minutes at the default interval. */
  gapInPolls: 10,
  /** As sent, which is gzipped. */
  bytes: 8 * MiB,
  /** A large heap takes longer to write than a page. */
  timeouts: 3,
  pauseAfterRefusal: 6 * HOUR,
} as const;

const CHECK_SECONDS = 5;

export interface ProfilerOptions {
  clock: Clock;
  log: Logger;
  /** The targets worth profiling now, the most urgent first. */
  wanted: () => WantedProfile[];
  /** How a target is reached, if it is being polled. */
  find: (id: TargetId) => Target | undefined;
  onSnapshot: (snapshot: ProfileSnapshot) => void;
}

/** A named target's address is that of its page, and its profiles lie beside that. */
function urlOf({ url, target }: Target, kind: ProfileKind): string {
  if (target === undefined) return url + profilePath(kind);
  const { origin, pathname } = new URL(url);
  return origin + (/^(.*)\/metrics\/?$/.exec(pathname)?.[1] ?? '') + profilePath(kind);
}

function fixFor({ failure, facts: { status } }: RequestFailure, component: Component): string {
  if (failure === 'forbidden') {
    return component === 'kubelet'
      ? 'It needs "get" on nodes/proxy, which also permits running commands in pods; the chart grants it with profiles.kubelets.'
      : 'It needs "get" on the nonResourceURLs /debug/pprof/heap and /debug/pprof/goroutine; the chart grants them with profiles.enabled.';
  }
  if (status !== 404 && status !== 405 && failure !== 'bad-response') return '';
  if (component === 'kubelet') return 'Set enableProfilingHandler and enableDebuggingHandlers in its config.';
  if (component === 'process') return "Serve net/http/pprof on the port of the process's metrics.";
  return component === 'etcd'
    ? 'Start etcd with --enable-pprof, and watch its client port.'
    : 'Start it with --profiling.';
}

/** Takes the profiles that are wanted. */
export class Profiler {
  /** One capture at a time in the whole process, even while a reload has two feeds running. */
  private static running: Promise<void> | undefined;
  private readonly pausedUntil = new Map<string, number>();
  private readonly logged = new Set<string>();
  private readonly stopped = new AbortController();
  private readonly cancel: () => void;

  constructor(
    private readonly settings: Pick<Settings, 'profiles' | 'interval' | 'timeout'>,
    private readonly options: ProfilerOptions,
  ) {
    const every = Math.min(settings.interval, CHECK_SECONDS);
    this.cancel = repeat(options.clock, every, every, () => this.startNext());
  }

  /** Takes whatever is due now, for a run that is about to end. */
  async finish(): Promise<void> {
    const deadline = this.options.clock.now() + CAPTURE.timeouts * this.settings.timeout;
    do {
      await Profiler.running;
      if (this.options.clock.now() < deadline) this.startNext();
    } while (Profiler.running);
  }

  stop(): void {
    this.cancel();
    this.stopped.abort();
  }

  private startNext(): void {
    if (Profiler.running || this.stopped.signal.aborted) return;
    const { profiles, interval } = this.settings;
    const now = this.options.clock.now();
    for (const [key, until] of this.pausedUntil) if (until <= now) this.pausedUntil.delete(key);
    for (const wanted of this.options.wanted()) {
      const target = this.options.find(wanted);
      const gap = CAPTURE.gapInPolls * (target?.interval ?? interval);
      const paused = this.pausedUntil.has(targetKey(wanted)) || now - (wanted.last ?? -Infinity) < gap;
      if (!target || paused || (wanted.component === 'kubelet' && !profiles.kubelets)) continue;
      this.pausedUntil.set(targetKey(wanted), now + gap);
      Profiler.running = this.capture(target, wanted).finally(() => (Profiler.running = undefined));
      return;
    }
  }

  private async capture(target: Target, wanted: WantedProfile): Promise<void> {
    const { clock, onSnapshot } = this.options;
    const taken: Pick<ProfileSnapshot, 'profile' | 'file' | 'refusal'>[] = [];
    for (const kind of PROFILE_KINDS) {
      try {
        taken.push(await this.take(target, kind));
      } catch (error) {
        if (this.stopped.signal.aborted) return;
        taken.push({ refusal: this.refused(wanted, kind, error) });
        break;
      }
    }
    // Together, so that no report is made from half a capture.
    const time = clock.now();
    for (const each of taken)
      onSnapshot({ kind: 'profile', time, ...idOf(wanted), reason: wanted.reason, ...each });
  }

  private async take(target: Target, kind: ProfileKind): Promise<Pick<ProfileSnapshot, 'profile' | 'file'>> {
    const seconds = CAPTURE.timeouts * this.settings.timeout;
    const overdue = new AbortController();
    const cancel = this.options.clock.after(seconds, () => overdue.abort());
    const signal = AbortSignal.any([overdue.signal, this.stopped.signal]);
    const pieces: Buffer[] = [];
    let bytes = 0;
    try {
      for await (const chunk of decode(
        await target.client.get(urlOf(target, kind), { accept: '*/*', signal }),
      )) {
        if ((bytes += chunk.length) > CAPTURE.bytes) throw tooLarge(CAPTURE.bytes);
        pieces.push(chunk);
      }
    } catch (error) {
      throw overdue.signal.aborted ? timedOut(seconds) : error;
    } finally {
      cancel();
      overdue.abort();
    }
    const file = new Uint8Array(Buffer.concat(pieces));
    const saved = await openSaved([file]);
    const [profile] = PROTOBUF_PROFILE.test(saved.head) ? await readProfiles(saved) : [];
    if (profile?.kind !== kind || profile.cutShort)
      throw new ParseError(`The answer is no whole ${kind} profile.`);
    return { profile: reduce(profile), file };
  }

  private refused(wanted: WantedProfile, kind: ProfileKind, error: unknown): string {
    const failure = failureOf(error);
    // A process that is restarting is soon back. Any other answer would be the same next time, or did harm.
    if (failure.failure !== 'connection')
      this.pausedUntil.set(targetKey(wanted), this.options.clock.now() + CAPTURE.pauseAfterRefusal);
    const refusal =
      `GET ${profilePath(kind)} failed. ${failure.message} ${fixFor(failure, wanted.component)}`.trim();
    const topic = `${wanted.component} ${failure.failure}`;
    if (!this.logged.has(topic))
      this.options.log.warn(subjectOf(wanted), `No profile could be taken. ${refusal}`);
    this.logged.add(topic);
    return refusal;
  }
}
