import type { Summary } from '../model/summary.js';
import { PATHS, type Path, type TargetId } from '../model/target.js';
import { DAY, GiB, MiB, MINUTE } from '../model/units.js';
import { simulatePod, type SimulatedPod } from './container.js';
import {
  controllerManagerProfile,
  kubeletProfile,
  memoryNoise,
  simulateProcess,
  total,
  type ProcessState,
  type World,
} from './process.js';
import {
  isActive,
  leakedSince,
  type Event,
  type Fault,
  type NodeScenario,
  type ProcessScenario,
} from './scenario.js';

const STANDBY_SIZE = 0.12;
const CACHE_FILL_SECONDS = 4 * MINUTE;
const OUTAGES = ['down', 'cut-off', 'forbidden', 'gap', 'lost-request'] as const;

export type Answer =
  | { kind: 'page'; seconds: number; state: ProcessState }
  | { kind: 'summary'; seconds: number; summary: Summary }
  | { kind: 'hang' | (typeof OUTAGES)[number] };

export interface SimulatedTarget extends TargetId {
  paths: Path[];
  pods: SimulatedPod[];
  answer(path: Path, time: number): Answer;
}

function outage(events: Event[] | undefined, path: Path, time: number): Answer | undefined {
  for (const event of events ?? []) {
    const kind = OUTAGES.find((each) => each === event.kind);
    if (kind && isActive(event, time) && (kind !== 'lost-request' || path === PATHS.summary)) return { kind };
  }
  return undefined;
}

export function simulateKubelet(scenario: NodeScenario, world: World): SimulatedTarget {
  const {
    name: node,
    pods: usualPods = 20,
    dailySwing = 0,
    faults = [],
    events,
    containers = [],
    memoryBytes = 8 * GiB,
  } = scenario;
  const { random, start, noise } = world;
  const process = simulateProcess(scenario, kubeletProfile(random), world);
  const ordinary = Array.from(
    { length: Math.max(0, (scenario.podsInSummary ?? usualPods) - containers.length) },
    (_, index) => ({
      namespace: 'shop',
      workload: `service-${index}`,
      name: 'app',
      limitBytes: index % 3 === 2 ? undefined : 256 * MiB,
      baseBytes: random.between(20, 150) * MiB,
    }),
  );
  const pods = [...containers, ...ordinary].map((container) => simulatePod(container, node, world));
  const [phase, shimBytes, runtimeNoise] = [
    random.between(0, DAY),
    random.between(4, 14) * MiB,
    memoryNoise(world, 3 * MiB),
  ];
  const podCount = (time: number): number =>
    Math.max(
      1,
      Math.round(
        usualPods * (1 + dailySwing * Math.sin((2 * Math.PI * (time + phase)) / DAY)) +
          total(events, 'pods', time),
      ),
    );
  const latency = (usual: number): number => usual * Math.exp(0.25 * random.normal());

  function summary(time: number): Summary {
    const { residentBytes = 0, startTime } = process(time, podCount(time)).vitals;
    const leaked = (applies: (fault: Fault) => boolean): number =>
      faults.filter(applies).reduce((sum, fault) => sum + leakedSince(fault, 0, time), 0);
    const wander = runtimeNoise(time);
    const runtime = Math.round(
      60 * MiB + shimBytes * podCount(time) + leaked(({ cause }) => cause === 'runtime-leak') + wander,
    );
    const memories = pods.map((pod) => pod.memory(time));
    const filled = containers.reduce(
      (sum, { fillsNode }, index) => sum + (fillsNode ? (memories[index]?.containers[0]?.rssBytes ?? 0) : 0),
      0,
    );
    const inPods = podCount(time) * 50 * MiB + filled;
    const hostCache = total(events, 'cache', time) / 2;
    const host = GiB + hostCache + leaked(({ cause }) => cause === 'node-leak');
    const hostProcesses =
      300 * MiB + leaked(({ cause, name }) => cause === 'node-leak' && name === 'process');
    const known = residentBytes + runtime + inPods;
    // The runtime's page cache grows with every image pulled, and means nothing.
    const cache = Math.round((time % DAY) * 10_000);
    const workingSetBytes = Math.round(known + cache + host + 6 * wander);
    return {
      nodeName: node,
      availableBytes: Math.round(Math.max(50 * MiB, memoryBytes - known - host)),
      node: {
        startTime: start - 30 * DAY,
        rssBytes: Math.round(known + hostProcesses + 2 * wander),
        workingSetBytes,
        usageBytes: Math.round(workingSetBytes + GiB + hostCache),
      },
      system: [
        {
          name: 'kubelet',
          startTime,
          rssBytes: Math.round(0.6 * residentBytes),
          workingSetBytes: Math.round(0.7 * residentBytes),
        },
        { name: 'runtime', startTime: start - 30 * DAY, rssBytes: runtime, workingSetBytes: runtime + cache },
        { name: 'pods', startTime: start - 30 * DAY, rssBytes: inPods, workingSetBytes: inPods },
      ],
      pods: memories.filter((memory) => memory !== undefined),
    };
  }

  return {
    node,
    component: 'kubelet',
    paths: [PATHS.metrics, PATHS.summary],
    pods,
    answer(path, time) {
      const away = outage(events, path, time);
      if (away) return away;
      const hang = faults.find((fault) => fault.cause === 'stats-hang' && isActive(fault, time));
      if (hang && (path === PATHS.summary || (path === PATHS.metrics && hang.metricsToo)))
        return { kind: 'hang' };
      if (path === PATHS.summary)
        return { kind: 'summary', seconds: latency(scenario.statsSeconds ?? 0.06), summary: summary(time) };
      if (path !== PATHS.metrics) {
        return {
          kind: 'page',
          seconds: latency(0.01),
          state: {
            vitals: {},
            families: [{ name: 'prober_probe_total', type: 'counter', label: 'pod', values: usualPods }],
          },
        };
      }
      // Short-lived pods make the count flicker, without the time to cost anything.
      const runningPods = podCount(time) + Math.round(0.6 * noise * Math.abs(random.normal()));
      const { vitals, families } = process(time, podCount(time));
      families.push(
        {
          name: 'kubelet_container_log_filesystem_used_bytes',
          type: 'gauge',
          label: 'uid',
          values: 2 * runningPods,
        },
        {
          name: 'kubelet_volume_stats_used_bytes',
          type: 'gauge',
          label: 'persistentvolumeclaim',
          values: 3 * podCount(time),
        },
      );
      return {
        kind: 'page',
        seconds: latency(0.12),
        state: { vitals: { ...vitals, runningPods }, families },
      };
    },
  };
}

export function simulateControllerManager(
  scenario: ProcessScenario,
  leadsAtFirst: boolean,
  livePods: () => number,
  world: World,
): SimulatedTarget {
  const process = simulateProcess(scenario, controllerManagerProfile(world.random), world);
  // Most real pages do not say who leads.
  const saysLeader = world.random.chance(0.5) || leadsAtFirst;
  return {
    node: scenario.name,
    component: 'controller-manager',
    paths: [PATHS.metrics],
    pods: [],
    answer(path, time) {
      const change = scenario.events?.findLast((event) => event.kind === 'lead' && event.at <= time);
      const leader = change ? change.size !== 0 : leadsAtFirst;
      const filled = change ? 1 - Math.exp(-(time - change.at) / CACHE_FILL_SECONDS) : 1;
      const { vitals, families } = process(
        time,
        livePods(),
        STANDBY_SIZE + (leader ? (1 - STANDBY_SIZE) * filled : 0),
      );
      const state = {
        // A family that only a kubelet has would make it pass for one too, as on k3s.
        families: families.map((each) => ({ ...each, name: each.name.replace(/^kubelet_/, 'simulated_') })),
        vitals: { ...vitals, inflight: undefined, leader: saysLeader ? leader : undefined },
      };
      return outage(scenario.events, path, time) ?? { kind: 'page', seconds: 0.03, state };
    },
  };
}
