import type { OomKill, Pod } from '../model/pod.js';
import type { PodMemory } from '../model/summary.js';
import { DAY, HOUR, MiB } from '../model/units.js';
import { memoryNoise, type World } from './process.js';
import type { Random } from './random.js';
import { leakedSince, progress, type ContainerScenario } from './scenario.js';

const RESTART_SECONDS = 10;
const START_UP_SECONDS = 40;

export interface SimulatedPod {
  /** The pod as the API server would show it. */
  pod(): Pod;
  /** Lets time pass. True if the container was killed meanwhile. */
  advance(time: number): boolean;
  memory(time: number): PodMemory | undefined;
}

export function podName(prefix: string, random: Random): string {
  const letters = 'bcdfghjklmnpqrstvwxz2456789';
  return `${prefix}-${Array.from({ length: 5 }, () => letters[random.integer(0, letters.length - 1)]).join('')}`;
}

/** A Deployment's pod with one container. */
export function simulatePod(scenario: ContainerScenario, node: string, world: World): SimulatedPod {
  const { namespace, workload, name, limitBytes, baseBytes, leak, settles, daily, fills = [] } = scenario;
  const replicaSet = `${workload}-7c9d5b6f84`;
  const identity = {
    namespace,
    name: podName(replicaSet, world.random),
    uid: `uid-${world.random.integer(0, 2 ** 31)}-${node}`,
  };
  const noise = memoryNoise(world, 0.004 * (limitBytes ?? 4 * baseBytes), scenario.sawBytes);
  const spikes = [...(scenario.spikes ?? [])];
  let born = scenario.startsAt ?? -3 * DAY;
  let kill: OomKill | undefined;

  const floor = (time: number): number =>
    baseBytes * (1 - 0.6 * Math.exp(-(time - born) / START_UP_SECONDS)) +
    (leak ? leakedSince({ ...leak, perHour: leak.bytesPerHour }, born, time) : 0) +
    (daily ? (daily.bytes * (1 + Math.cos((2 * Math.PI * (time - daily.peakAt)) / DAY))) / 2 : 0) +
    fills.reduce((sum, { bytes, ...fill }) => sum + progress({ ...fill, size: bytes }, time), 0) +
    (settles
      ? settles.bytes * (1 - Math.exp(-Math.max(0, time - Math.max(born, settles.at)) / settles.seconds))
      : 0);
  const highestFloor = (limitBytes ?? Infinity) - (scenario.sawBytes ?? 0);

  return {
    pod: () => ({
      ...identity,
      node,
      owner: { kind: 'ReplicaSet', name: replicaSet },
      workload: { kind: 'Deployment', name: workload },
      ownTolerations: false,
      containers: [{ name, limitBytes, kills: kill ? [kill] : [] }],
    }),
    advance(time) {
      const spiked = (spikes[0] ?? Infinity) <= time;
      if (!spiked && (time < born || floor(time) < highestFloor)) return false;
      const end = Math.floor(spiked ? (spikes.shift() ?? time) : time);
      kill = {
        id: `containerd://${identity.uid}-${end}`,
        startedAt: world.start + born,
        finishedAt: world.start + end,
        ...(scenario.heapOf && { heapOf: scenario.heapOf }),
      };
      born = end + RESTART_SECONDS;
      return true;
    },
    memory(time) {
      if (time < born) return undefined;
      const maxBytes = (limitBytes ?? Infinity) - 1;
      const rssBytes = Math.round(Math.min(maxBytes, Math.max(MiB, floor(time) + noise(time))));
      const cache = 2 * MiB + ((scenario.cacheBytesPerHour ?? 0) * (time - Math.max(0, born))) / HOUR;
      const workingSetBytes = Math.round(Math.min(maxBytes, rssBytes + cache));
      return {
        ...identity,
        containers: [
          {
            name,
            time: Math.floor(world.start + time),
            startTime: world.start + born,
            rssBytes,
            workingSetBytes,
            limitBytes,
          },
        ],
      };
    },
  };
}
