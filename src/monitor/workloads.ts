// What outlives a pod: the lives of its containers go into its workload's history, and a leak passes to its successor.
import type { FollowUp } from '../causes/cause.js';
import { causes } from '../causes/index.js';
import type { ContainerHistory } from '../history/container.js';
import { containerSubject, type PodHistory } from '../history/pods.js';
import { recordRun, workloadKey } from '../history/workloads.js';
import { getOrMake, groupBy } from '../model/collections.js';
import type { Finding, NewImage, Subject } from '../model/report.js';
import { MINUTE } from '../model/units.js';
import { runOf } from '../trend/replicas.js';
import type { Tracker } from './judge.js';
import { close, hasFinding, recovering, type Leaking, type OnChange, type Statuses } from './status.js';

const INHERITED = causes.filter(({ outlivesPod }) => outlivesPod).map(({ id }) => id);
/** A controller replaces a pod at once. With no successor by now, the workload is gone. */
const SUCCESSION_SECONDS = 5 * MINUTE;
const WAITING = 'workload/';
/** A Job's pod may well hold all that it has read, and a bare pod has no successor. */
const HAS_NO_SUCCESSOR = new Set(['Job', 'CronJob', 'Pod']);

const isReplaced = ({ workload }: PodHistory): boolean => !HAS_NO_SUCCESSOR.has(workload?.kind ?? '');

/** Enters each life that has ended in the workload's history, once. With `gone`, the running one has ended too. */
export function archiveRuns(
  { cluster, handled }: Tracker,
  pod: PodHistory,
  { name, life, previous, kills }: ContainerHistory,
  gone = false,
): void {
  for (const ended of [kills?.at(-1)?.life, previous, gone ? life : undefined]) {
    if (!ended || handled.has(ended)) continue;
    handled.add(ended);
    const run = isReplaced(pod) ? runOf(pod.name, ended) : undefined;
    if (run) recordRun(cluster.workloads, workloadKey(containerSubject(pod, name)), run, ended.memory);
  }
}

/** Sets aside the leak of a pod that is going, for the pod that replaces it. */
export function handOverFinding(
  statuses: Statuses,
  key: string,
  pod: PodHistory,
  now: number,
  interval: number,
): void {
  const entry = statuses.get(key);
  if (!entry || !isReplaced(pod)) return;
  const waitingKey = WAITING + workloadKey(entry.subject);
  for (const id of INHERITED) {
    const status = entry.byCause.get(id);
    if (!status?.open || statuses.has(waitingKey)) continue;
    entry.byCause.delete(id);
    const open = {
      ...recovering(status.open, now),
      followUp: { ...status.open.followUp, confirmedAt: now + interval },
    };
    statuses.set(waitingKey, { ...entry, byCause: new Map([[id, { open }]]) });
  }
}

/** Passes a leak that was set aside to a pod of its workload that is newer than the growth, and has no finding. */
export function inherit(statuses: Statuses, key: string, subject: Subject, { life }: ContainerHistory): void {
  const waitingKey = WAITING + workloadKey(subject);
  const waiting = statuses.get(waitingKey);
  if (!waiting || hasFinding(statuses, key)) return;
  for (const { open } of waiting.byCause.values()) {
    if (!open || (life?.memory.since ?? Infinity) <= (open.followUp.growth?.from ?? Infinity)) return;
    [open.finding, open.atPeak] = [
      { ...open.finding, subject },
      { ...open.atPeak, subject },
    ];
  }
  statuses.delete(waitingKey);
  statuses.set(key, { ...waiting, subject });
}

/** Ends the leaks that no pod has inherited, and lists the rest. */
export function sweepWorkloads(statuses: Statuses, now: number, onChange: OnChange): Leaking {
  const leaking: Leaking = new Map();
  for (const [key, { subject, byCause }] of statuses) {
    for (const id of subject.container === undefined ? [] : INHERITED) {
      const followUp = byCause.get(id)?.open?.followUp;
      if (!followUp) continue;
      if (key.startsWith(WAITING) && now - (followUp.confirmedAt ?? 0) > SUCCESSION_SECONDS)
        close(statuses, key, now, onChange);
      else noteLeak(leaking, subject, followUp);
    }
  }
  return leaking;
}

export function noteLeak(leaking: Leaking, subject: Subject, followUp: FollowUp): void {
  getOrMake(leaking, workloadKey(subject), () => []).push(followUp);
}

/** Each finding knows the pods that came before its own. Its live replicas are counted here, and share the news of a new image. */
export function withReplicas(findings: Finding[]): Finding[] {
  const leaks = findings.filter(({ replicas, newImage }) => replicas ?? newImage);
  const shared = new Map<string, { pods: string[]; newImage?: NewImage }>();
  for (const [key, own] of groupBy(leaks, ({ subject }) => workloadKey(subject))) {
    const pods = [...new Set(own.flatMap(({ replicas }) => replicas?.pods ?? []))];
    shared.set(key, { pods, newImage: own.findLast(({ newImage }) => newImage)?.newImage });
  }
  return findings.map((finding) => {
    const { replicas, subject } = finding;
    const all = replicas && shared.get(workloadKey(subject));
    return all ? { ...finding, replicas: { ...replicas, pods: all.pods }, newImage: all.newImage } : finding;
  });
}
