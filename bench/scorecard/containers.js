// Nodes full of healthy containers. A cluster has a hundred for each kubelet, so they get a count of their own.
import { DAY, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { createRandom } from '#src/simulate/random.js';

const CONTAINERS = 50;
/** Uneven growth counts only from the fourth. */
const DAYS = 5;
export const CONTAINER_DAYS = CONTAINERS * DAYS;

/** Each takes the `room` that the container may gain, and when it does so. */
const HABITS = {
  steady: () => ({}),
  caching: (random) => ({ cacheBytesPerHour: random.between(5, 100) * MiB }),
  settling: (random, room, at) => ({
    settles: { at, bytes: room, seconds: random.between(5, 60) * MINUTE },
    startsAt: random.pick([undefined, at]),
  }),
  filling: (random, room, at) => ({
    fills: [{ at, bytes: room, seconds: random.between(5, 60) * MINUTE }],
    startsAt: random.pick([undefined, at]),
  }),
  stepping: (random, room, at) => ({
    fills: [at, at + random.between(0, 6 * HOUR)].map((at) => ({ at, bytes: room / 2, seconds: MINUTE })),
  }),
  daily: (random, room, at) => ({ daily: { bytes: room, peakAt: at } }),
};

export function crowdedTrial(seed) {
  const random = createRandom(seed * 100 + 98);
  const seconds = DAYS * DAY;
  const containers = Array.from({ length: CONTAINERS }, (_, index) => {
    const habit = random.pick(Object.keys(HABITS));
    const limitBytes = random.pick([128, 256, 512, 2048]) * MiB;
    const baseBytes = random.between(0.15, 0.6) * limitBytes;
    const sawBytes = random.between(0, random.pick([0.08, 0.08, 0.25])) * limitBytes;
    const room = random.between(0.3, 1) * (0.92 * limitBytes - baseBytes - sawBytes);
    return {
      namespace: 'shop',
      workload: `${habit}-${index}`,
      name: 'app',
      limitBytes,
      baseBytes,
      sawBytes,
      ...HABITS[habit](random, room, random.between(0, seconds)),
    };
  });
  const scenario = {
    seed,
    interval: random.pick([30, 30, 45, 60, 120, 300]),
    noise: random.between(0.3, 2),
    nodes: [{ name: 'node', pods: CONTAINERS, memoryBytes: 128 * 1024 * MiB, containers }],
  };
  return { scenario, seconds };
}
