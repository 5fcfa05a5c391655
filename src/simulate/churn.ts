import type { Pod } from '../model/pod.js';
import type { EventType } from '../model/snapshot.js';
import { HOUR, MINUTE } from '../model/units.js';
import { podName } from './container.js';
import type { World } from './process.js';
import { leakedSince, type Scenario } from './scenario.js';

const JOB_SECONDS = 2 * MINUTE;

export interface PodEvent {
  type: EventType;
  pod: Pod;
}

/** The pods of the rest of the cluster: the ones that stay, and the ones that come and go. */
export function simulateChurn(
  { churn, otherPods }: Scenario,
  { random, start }: World,
): (time: number) => PodEvent[] {
  const running: { ends: number; pod: Pod }[] = [];
  let [made, others] = [0, 0];

  function podOf(
    namespace: string,
    workload: Pod['workload'],
    owner: Pod['workload'],
    more: Partial<Pod>,
  ): Pod {
    return {
      namespace,
      name: podName(owner.name, random),
      uid: `uid-${made}-${others}`,
      owner,
      workload,
      ownTolerations: false,
      containers: [],
      ...more,
    };
  }

  function shortLived(time: number): Pod {
    if (churn?.daemonSetOn !== undefined && made % 10 === 0) {
      const daemonSet = { kind: 'DaemonSet', name: 'log-agent' };
      return podOf('logging', daemonSet, daemonSet, { node: churn.daemonSetOn, ownTolerations: true });
    }
    const name = made % 4 === 1 ? 'cleanup' : 'report';
    const job = { kind: 'Job', name: `${name}-${Math.floor((start + time) / MINUTE)}` };
    return podOf('batch', { kind: 'CronJob', name }, job, {
      ownTolerations: name === 'report' && churn?.tolerations !== false,
    });
  }

  return (time) => {
    const events: PodEvent[] = [];
    for (; others < (otherPods?.count ?? 0) + ((otherPods?.perHour ?? 0) * time) / HOUR; others++) {
      const workers = { kind: 'StatefulSet', name: 'workers' };
      events.push({ type: 'ADDED', pod: podOf('default', workers, workers, { name: `workers-${others}` }) });
    }
    const due = churn
      ? leakedSince({ at: churn.at ?? 0, until: churn.until, perHour: churn.podsPerHour }, 0, time)
      : 0;
    for (; made < due; made++) {
      const pod = shortLived(time);
      running.push({ ends: time + JOB_SECONDS, pod });
      events.push({ type: 'ADDED', pod });
    }
    const ended = running.splice(0, running.findLastIndex(({ ends }) => ends <= time) + 1);
    return [...events, ...ended.map(({ pod }): PodEvent => ({ type: 'DELETED', pod }))];
  };
}
