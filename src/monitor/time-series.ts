// Memory over time, from a file. Each series is played as a container through the same history and causes.
import { FEW_SAMPLES } from '../causes/evidence/growth.js';
import { runOf } from '../causes/evidence/replicas.js';
import { warmingUp } from '../causes/evidence/visibility.js';
import { byUrgency } from '../causes/urgency.js';
import { createHistory } from '../history/cluster.js';
import { endLife, recordMemory, type ContainerHistory } from '../history/container.js';
import type { PodHistory } from '../history/pods.js';
import { lowest } from '../history/series.js';
import { workloadKey } from '../history/workloads.js';
import type { Finding, Growing, Report, Subject, Unknown } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import type { TimeSeries } from '../model/time-series.js';
import { HOUR, MINUTE } from '../model/units.js';
import { hasEnough, isDue } from '../trend/trend.js';
import { fastest, growingOf } from './growing.js';
import { containerSubject, judgeContainer, type Tracker } from './judge.js';
import { close, listStatuses } from './status.js';
import { withoutIgnored } from './ignoring.js';
import { tuneCauses, type TunedCause } from './tuning.js';
import { bequeath, retireLives, sweepWorkloads, withReplicas } from './workloads.js';

/** A restart shows as a fall by this share that lasts for a few samples. */
const FALL = { share: 0.15, samples: 3 };
/** A series that stops this long before its replicas do is of a pod that is gone. */
const GONE_SECONDS = 10 * MINUTE;
const RECENT = 8 * HOUR;

interface Track {
  series: TimeSeries;
  key: string;
  subject: Subject;
  pod: PodHistory;
  container: ContainerHistory;
  /** The index of its next sample, and of its last. */
  next: number;
  last: number;
}

function trackOf(series: TimeSeries, index: number): Track {
  const { namespace, pod: podName, container: name } = series.labels;
  const container = { name: name ?? '', limitBytes: series.limitBytes };
  const pod = {
    namespace: namespace ?? '',
    name: podName ?? series.name,
    deleted: false,
    containers: [container],
    seenAt: 0,
  };
  const workload = podName === undefined ? undefined : containerSubject(pod, container.name).workload;
  const subject = { series: series.name, namespace, workload, pod: podName, container: name };
  const [next, last] = [
    series.values.findIndex((value) => value > 0),
    series.values.findLastIndex((value) => value > 0),
  ];
  return { series, key: String(index), subject, pod, container, next, last };
}

/** A file does not say when a process restarted, but a climb that falls back to where it began does. */
function isRestart({ series: { values }, container: { life }, pod, next }: Track): boolean {
  const value = values[next] ?? NaN;
  if (!life || value > (1 - FALL.share) * life.memory.value) return false;
  const floor = lowest(life.memory, life.memory.time - HOUR);
  const fallen = Math.min((1 - FALL.share) * floor, (floor + life.lowest) / 2);
  if (value > fallen || values.subarray(next, next + FALL.samples).some((later) => later > fallen))
    return false;
  return runOf(pod.name, life)?.perSecond !== undefined;
}

/** A file is about the past, so only its last hours are judged at every sample, and the rest about hourly. */
function isWorthJudging({ series, container: { life }, last }: Track, time: number, soak: boolean): boolean {
  const left = (series.times[last] ?? NaN) - time;
  if (soak) return left === 0;
  return left <= RECENT || !life || life.samples === 1 || isDue(life.memory, RECENT);
}

/** Plays the series of one workload side by side, so that they are evidence for each other. */
function play(tracks: Track[], tracker: Tracker): void {
  const { statuses, cluster, onChange } = tracker;
  const timeOf = ({ series, next }: Track): number => series.times[next] ?? NaN;
  const end = tracks.reduce(
    (latest, { series, last }) => Math.max(latest, series.times[last] ?? NaN),
    -Infinity,
  );
  const waiting = tracks.toSorted((a, b) => timeOf(b) - timeOf(a));
  let running: Track[] = [];
  while (running.length + waiting.length > 0) {
    const first = waiting.at(-1);
    let time = first ? timeOf(first) : Infinity;
    for (const track of running) time = Math.min(time, timeOf(track));
    if (first && timeOf(first) === time) {
      running.push(...waiting.splice(-1));
      continue;
    }
    for (const track of running) {
      if (timeOf(track) > time) continue;
      const { series, container, pod, key, subject } = track;
      const rssBytes = series.values[track.next] ?? NaN;
      if (rssBytes > 0) {
        if (isRestart(track)) endLife(container);
        recordMemory(container, time, { name: container.name, rssBytes });
        if (isWorthJudging(track, time, tracker.soak))
          judgeContainer(tracker, { key, subject, pod, container }, time, time);
      }
      if (track.next++ < track.last) continue;
      running = running.filter((other) => other !== track);
      if (end - time <= GONE_SECONDS) continue;
      retireLives(cluster.workloads, pod, container, subject, true);
      bequeath(statuses, key, pod, time + GONE_SECONDS);
      close(statuses, key, time, onChange);
      container.life = undefined;
    }
    if (tracks.length > 1) tracker.leaking = sweepWorkloads(statuses, time, onChange);
  }
}

function doubtOf({ container: { life }, subject, last }: Track, [tuning]: TunedCause[]): Unknown[] {
  const needed = tuning?.optionsFor(subject)?.minClimb ?? 80 * MINUTE;
  const short = life && life.memory.time - life.memory.since < needed;
  const doubt = short
    ? warmingUp(needed)
    : last < 0 || (life && !hasEnough(life.memory))
      ? FEW_SAMPLES
      : undefined;
  return tuning && doubt?.state === 'unknown'
    ? [{ cause: tuning.cause.id, subject, reason: doubt.reason, detail: doubt.detail }]
    : [];
}

export function judgeTimeSeries(all: TimeSeries[], settings: Pick<Settings, 'causes'>, soak = false): Report {
  const groups = new Map<string, Track[]>();
  for (const track of all.map(trackOf)) {
    const key = track.subject.workload === undefined ? track.key : workloadKey(track.subject);
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(track);
  }
  const tuned = tuneCauses(settings.causes);
  const judging = (labelled: boolean): TunedCause[] =>
    tuned.filter(({ cause }) => cause.judgesSeries === (labelled ? 'container' : 'other'));
  const lists = {
    open: [] as Finding[],
    ended: [] as Finding[],
    unknown: [] as Unknown[],
    growing: [] as (Growing | undefined)[],
  };
  let time = 0;
  for (const tracks of groups.values()) {
    const tracker: Tracker = {
      cluster: createHistory(),
      statuses: new Map(),
      leaking: new Map(),
      tuned,
      forContainers: judging(tracks[0]?.subject.container !== undefined),
      soak,
      onChange(finding) {
        if (finding.until !== undefined && !soak) lists.ended.push(finding);
      },
    };
    play(
      tracks.filter(({ last }) => last >= 0),
      tracker,
    );
    const { findings, unknown } = listStatuses(tracker.statuses);
    lists.open.push(...withReplicas(findings));
    lists.unknown.push(...unknown);
    for (const track of tracks) {
      const {
        container: { life, limitBytes },
        subject,
        key,
      } = track;
      time = Math.max(time, life?.memory.time ?? 0);
      if (!soak || track.last < 0) lists.unknown.push(...doubtOf(track, tracker.forContainers));
      if (life && !findings.some((finding) => tracker.statuses.get(key)?.subject === finding.subject))
        lists.growing.push(growingOf({ subject: () => subject, series: life.memory, limitBytes }));
      // Its series is no longer needed, and there may be tens of thousands.
      track.container.life = track.container.previous = undefined;
    }
  }
  const { open, ended, unknown, growing } = lists;
  return withoutIgnored(
    { time, findings: byUrgency([...open, ...ended], time), unknown, growing: fastest(growing) },
    tuned,
  );
}
