import type { Vitals } from '../model/census.js';
import { DAY, KiB, MiB, MINUTE } from '../model/units.js';
import { leakedFamilies, ordinaryFamilies, type SimulatedFamily } from './page-families.js';
import type { Random } from './random.js';
import { isActive, leakedSince, progress, type Event, type Fault, type ProcessScenario } from './scenario.js';

/** What a simulated process would put on its page. */
export interface ProcessState {
  vitals: Vitals;
  families: SimulatedFamily[];
}

export interface World {
  start: number;
  noise: number;
  random: Random;
}

/** What a process holds. `heap` is the part of `resident` that is live Go heap, about half of what Go keeps. */
export interface Holdings {
  resident: number;
  heap: number;
  goroutines: number;
  fds: number;
  threads: number;
}

function inHeap(bytes: number, goroutines = 0, fds = 0): Holdings {
  return { resident: bytes, heap: bytes / 2, goroutines, fds, threads: 0 };
}

/** The cost of one unit of each fault. Streams and series are as measured in the incidents. */
const FAULT_COSTS: Record<Fault['cause'], Holdings> = {
  'stream-leak': inHeap(190 * KiB, 3, 2),
  'series-leak': inHeap(12 * KiB),
  'stats-hang': inHeap(600 * KiB, 5),
  'connection-leak': inHeap(250 * KiB, 4, 1),
  'goroutine-leak': inHeap(90 * KiB, 1),
  'churn-leak': inHeap(1),
  'heap-leak': inHeap(1),
  'unexplained-growth': { ...inHeap(0), resident: 1 },
  'runtime-leak': inHeap(0),
  'node-leak': inHeap(0),
};
const STEP = inHeap(40 * MiB, 80, 40);
const STEP_SERIES = 300;

export interface Profile {
  idle: Holdings;
  perPod: Holdings;
}

export function kubeletProfile(random: Random): Profile {
  return {
    idle: {
      ...inHeap(random.between(80, 130) * MiB, random.integer(120, 300), random.integer(25, 50)),
      threads: 18,
    },
    perPod: {
      ...inHeap(random.between(0.5, 3) * MiB, random.between(5, 12), random.between(0.2, 3)),
      threads: 0.1,
    },
  };
}

export function controllerManagerProfile(random: Random): Profile {
  return {
    idle: { ...inHeap(random.between(110, 400) * MiB, 1100, 20), threads: 14 },
    perPod: inHeap(random.between(40, 200) * KiB),
  };
}

export function total(events: Event[] | undefined, kind: Event['kind'], time: number): number {
  return (events ?? []).reduce((sum, event) => sum + (event.kind === kind ? progress(event, time) : 0), 0);
}

/** Noise as memory shows it: a collector's sawtooth, jitter, and a wander that takes an hour to forget. */
export function memoryNoise(
  { random, noise }: World,
  scale: number,
  sawBytes = random.between(2, 8) * scale * noise,
): (time: number) => number {
  const [period, phase] = [random.between(1.5, 9) * MINUTE, random.between(0, 1)];
  let [wander, last] = [0, 0];
  return (time) => {
    const kept = Math.exp(-Math.abs(time - last) / (60 * MINUTE));
    [wander, last] = [kept * wander + Math.sqrt(1 - kept ** 2) * random.normal(), time];
    return sawBytes * ((time / period + phase) % 1) + scale * noise * (wander + 0.7 * random.normal());
  };
}

/** A Go process. `size` is how much of its idle self it holds: a standby holds little. */
export function simulateProcess(
  scenario: ProcessScenario,
  profile: Profile,
  world: World,
): (time: number, pods: number, size?: number) => ProcessState {
  const { version = 'v1.33.4', faults = [], events, restarts = [], age = 7 * DAY } = scenario;
  const { random, noise } = world;
  const minor = Number(version.split('.')[1]);
  const ordinary = ordinaryFamilies(scenario.families ?? 8);
  const warmUp = { share: random.between(0.2, 0.6), seconds: random.between(2, 8) * MINUTE };
  const [residentNoise, heapNoise] = [
    memoryNoise(world, 0.015 * profile.idle.resident),
    memoryNoise(world, 0.008 * profile.idle.resident, 0),
  ];
  const steadyStreams = random.pick([0, 0, 2, 30]);
  const jitter = (size: number): number => size * noise * Math.abs(random.normal());

  return (time, pods, size = 1) => {
    const born = restarts.findLast((restart) => restart <= time) ?? -age;
    const warmth = 1 - warmUp.share * Math.exp(-(time - born) / warmUp.seconds);
    const inflight = new Map([['metrics', 1]]);
    const held = inHeap(0);
    const add = (cost: Holdings, count: number): void => {
      for (const key of ['resident', 'heap', 'goroutines', 'fds', 'threads'] as const)
        held[key] += cost[key] * count;
    };
    const addRequests = (path: string, count: number): void => {
      if (count >= 1) inflight.set(path, (inflight.get(path) ?? 0) + Math.floor(count));
    };
    add(profile.idle, warmth * size);
    add(profile.perPod, warmth * size * pods);
    const steps = total(events, 'step', time);
    add(STEP, steps);
    const families: SimulatedFamily[] = [
      ...ordinary.map((family, index) =>
        index < 3 ? { ...family, values: Math.round(family.values * warmth) } : family,
      ),
      {
        name: 'rest_client_requests_total',
        type: 'counter',
        label: 'code',
        values: 8 + Math.round(steps * STEP_SERIES),
      },
    ];
    const streams =
      profile.perPod.fds > 0 ? steadyStreams + jitter(steadyStreams / 8) + total(events, 'burst', time) : 0;
    add(FAULT_COSTS['stream-leak'], streams);
    addRequests('exec', streams);

    for (const fault of faults) {
      // Streams and stuck requests are let go when their fault ends. The rest stays until a restart.
      const released =
        (fault.cause === 'stream-leak' || fault.cause === 'stats-hang') && !isActive(fault, time);
      const amount = released ? 0 : leakedSince(fault, born, time);
      add(FAULT_COSTS[fault.cause], amount);
      if (fault.cause === 'stream-leak') addRequests(fault.name ?? 'portForward', amount);
      if (fault.cause === 'stats-hang') addRequests('stats', amount);
      if (fault.cause === 'series-leak') families.push(...leakedFamilies(amount, fault.name));
    }
    return {
      families,
      vitals: {
        version,
        startTime: world.start + born,
        residentBytes: Math.round(held.resident + size * residentNoise(time)),
        heapBytes: Math.round(held.heap + size * heapNoise(time)),
        goroutines: Math.round(held.goroutines + jitter(6)),
        openFds: Math.round(held.fds + jitter(2)),
        maxFds: 1_000_000,
        threads: Math.round(held.threads),
        inflight: minor >= 16 ? [...inflight] : undefined,
      },
    };
  };
}
