// Random scenarios for the scorecard. Each is a function of its seed alone.
import { DAY, GiB, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { createRandom } from '#src/simulate/random.js';

const VERSIONS = ['v1.10.4', 'v1.14.10', 'v1.21.2', 'v1.25.3', 'v1.30.2', 'v1.33.4', 'v1.36.1'];
const WITH_GAUGE = VERSIONS.slice(2);
// Only a few of a node's pods are given a container's history, or a thousand days would take an hour.
const PODS_IN_SUMMARY = 2;

/** Half of the trials run at exactly the rate that the deadline is stated for, the rest up to five times faster. */
const atLeast = (random, rate) => rate * (random.chance(0.5) ? 1 : 5 ** random.between(0, 1));
const pollsUpTo = (random, most) => random.pick([30, most, most, Math.round(random.between(30, most))]);

function node(random, more = {}) {
  return {
    name: 'node',
    version: random.pick(VERSIONS),
    pods: random.integer(5, 110),
    memoryBytes: 32 * 1024 * MiB,
    podsInSummary: PODS_IN_SUMMARY,
    ...more,
  };
}

/** A trial in which `build(at)` begins at `at`, which is the very start in a third of them. */
function trial(random, { deadline, interval }, build) {
  const at = random.chance(1 / 3) ? 0 : Math.round(random.between(0, Math.max(deadline, HOUR)));
  const scenario = {
    seed: random.integer(0, 2 ** 30),
    noise: random.between(0.3, 2),
    interval: pollsUpTo(random, interval),
    ...build(at),
  };
  // It runs on past the deadline, to catch a second cause being named for the same fault.
  return { scenario, at, deadline, seconds: at + deadline + Math.max(deadline / 2, 3 * HOUR) };
}

const sometimesRestarted = (random, at, deadline) =>
  deadline > HOUR && random.chance(0.25) ? [at + random.between(0, deadline)] : [];

function onNode(cause, perHour, deadline, interval, more = () => ({})) {
  return (random) =>
    trial(random, { deadline, interval }, (at) => {
      const { version = random.pick(VERSIONS), ...fault } = more(random);
      const faults = [{ cause, at, perHour: atLeast(random, perHour), ...fault }];
      return {
        nodes: [node(random, { version, faults, restarts: sometimesRestarted(random, at, deadline) })],
      };
    });
}

function onControllerManager(cause, perHour, deadline, more = () => ({})) {
  return (random) =>
    trial(random, { deadline, interval: 2 * MINUTE }, (at) => {
      const { restarts, churn, name } = more(random, at);
      const leader = {
        name: 'leader',
        restarts,
        faults: [{ cause, at, name, perHour: atLeast(random, perHour) }],
      };
      return {
        controllerManagers: [leader, { name: 'standby' }],
        churn,
        otherPods: { count: random.integer(30, 300) },
      };
    });
}

const hourly = (random) => {
  const first = random.between(-HOUR, 0);
  return Array.from({ length: 48 }, (_, hour) => first + hour * HOUR);
};
const inSteps = (random) => ({ every: random.pick([undefined, undefined, 10 * MINUTE, 30 * MINUTE, HOUR]) });

function container(random, more) {
  const limitBytes = random.pick([128, 256, 512, 2048]) * MiB;
  return {
    namespace: 'shop',
    workload: 'api',
    name: 'api',
    limitBytes,
    baseBytes: random.between(0.15, 0.6) * limitBytes,
    sawBytes: random.between(0, 0.08) * limitBytes,
    ...more,
  };
}

function containerLeak(shortest, longest, lead) {
  return (random) => {
    const climb = shortest * (longest / shortest) ** (random.chance(0.4) ? 0 : random.between(0, 1));
    return trial(random, { deadline: climb - lead, interval: lead > 0 ? 2 * MINUTE : 45 }, (at) => {
      const app = container(random, random.chance(0.5) ? { startsAt: at } : {});
      const bytesPerHour = ((app.limitBytes - app.sawBytes - app.baseBytes) * HOUR) / climb;
      return { nodes: [node(random, { containers: [{ ...app, leak: { at, bytesPerHour } }] })] };
    });
  };
}

/** A neighbour with no limit fills the node, and the kernel chooses a container that is far under its own. */
function nodeRunsOut(random) {
  const { scenario, at, ...timing } = spike(random);
  const [victim] = scenario.nodes[0].containers;
  const fills = [{ at: at - random.between(4, 9) * MINUTE, bytes: 32 * 1024 * MiB, seconds: 2 * MINUTE }];
  const hog = {
    namespace: 'data',
    workload: 'import',
    name: 'load',
    baseBytes: 50 * MiB,
    fills,
    fillsNode: true,
  };
  scenario.nodes[0].containers = [{ ...victim, limitBytes: 4 * victim.limitBytes }, hog];
  return { scenario, at, ...timing };
}

function fullHeap(random) {
  const made = spike(random);
  made.scenario.nodes[0].containers[0].heapOf = random.pick(['V8', 'JVM']);
  return made;
}

function spike(random) {
  const made = trial(random, { deadline: 0, interval: 45 }, () => ({}));
  const at = made.at + 20 * MINUTE;
  const startsAt = random.pick([
    undefined,
    at - random.between(0.5, 9) * MINUTE,
    at - random.between(11, 20) * MINUTE,
  ]);
  const scenario = {
    ...made.scenario,
    nodes: [node(random, { containers: [container(random, { startsAt, spikes: [at] })] })],
  };
  return { scenario, at, deadline: scenario.interval, seconds: at + 2 * HOUR };
}

function hang(random) {
  const made = onNode('stats-hang', 240, 2 * MINUTE, 45, () => ({ metricsToo: random.chance(0.5) }))(random);
  return { ...made, scenario: { ...made.scenario, keepAsking: random.chance(0.3) } };
}

/** [cause, case, how to make a trial]. The rates and deadlines are the ones that the docs promise. */
export const CASES = [
  [
    'stream-leak',
    '20 a minute',
    onNode('stream-leak', 1200, 15 * MINUTE, 45, (random) => ({
      name: random.pick(['portForward', 'exec', 'containerLogs']),
    })),
  ],
  ['stream-leak', '1 a minute', onNode('stream-leak', 60, 3 * HOUR, 2 * MINUTE)],
  ['series-leak', '60 reflectors an hour', onNode('series-leak', 60 * 24, 2 * HOUR, 2 * MINUTE)],
  [
    'series-leak',
    '100 series an hour',
    onNode('series-leak', 100, DAY, 5 * MINUTE, (random) => ({
      name: random.pick([undefined, 'csi_operations']),
    })),
  ],
  [
    'series-leak',
    'controller-manager',
    onControllerManager('series-leak', 60 * 24, 2 * HOUR, () => ({ name: 'workqueue_retries' })),
  ],
  [
    'churn-leak',
    '60 MiB an hour',
    onControllerManager('churn-leak', 60 * MiB, 3 * HOUR, (random, at) => ({
      churn: { podsPerHour: 1000, at: random.pick([0, at]) },
    })),
  ],
  [
    'churn-leak',
    'restarted hourly',
    onControllerManager('churn-leak', 60 * MiB, 3 * HOUR, (random) => ({
      restarts: hourly(random),
      churn: { podsPerHour: 1000 },
    })),
  ],
  ['oom-spike', 'one kill', spike],
  ['container-leak', 'climb of 2 to 20 hours', containerLeak(2 * HOUR, 20 * HOUR, 30 * MINUTE)],
  ['container-leak', 'killed in 15 to 90 minutes', containerLeak(15 * MINUTE, 90 * MINUTE, -MINUTE)],
  ['stats-hang', 'summary, or both paths', hang],
  [
    'connection-leak',
    '50 an hour',
    onNode('connection-leak', 50, 6 * HOUR, 2 * MINUTE, (random) => ({
      ...inSteps(random),
      version: random.pick(WITH_GAUGE),
    })),
  ],
  ['goroutine-leak', '100 an hour', onNode('goroutine-leak', 100, 6 * HOUR, 2 * MINUTE, inSteps)],
  ['heap-leak', '10 MiB an hour', onNode('heap-leak', 10 * MiB, 12 * HOUR, 2 * MINUTE)],
  [
    'heap-leak',
    'controller-manager',
    onControllerManager('heap-leak', 10 * MiB, 12 * HOUR, (random) => ({
      churn: { podsPerHour: random.between(0, 80) },
    })),
  ],
  ['unexplained-growth', '10 MiB an hour', onNode('unexplained-growth', 10 * MiB, 12 * HOUR, 2 * MINUTE)],
  ['runtime-leak', '20 MiB an hour', onNode('runtime-leak', 20 * MiB, 12 * HOUR, 2 * MINUTE)],
  ['node-pressure', 'a neighbour fills the node', nodeRunsOut],
  ['oom-kill', "a runtime's own heap fills", fullHeap],
  [
    'node-leak',
    'a process of the host, 50 MiB an hour',
    onNode('node-leak', 50 * MiB, 12 * HOUR, 2 * MINUTE, () => ({ name: 'process' })),
  ],
  ['node-leak', 'tmpfs or the kernel, 100 MiB an hour', onNode('node-leak', 100 * MiB, 2 * DAY, 5 * MINUTE)],
].map(([cause, name, make], index) => ({
  cause,
  name,
  make: (seed) => make(createRandom(seed * 100 + index)),
}));

export const HEALTHY_DAYS = 2;

/** A node, and sometimes a pair of controller-managers, to which everything harmless happens. */
export function healthyTrial(seed) {
  const random = createRandom(seed * 100 + 99);
  const seconds = HEALTHY_DAYS * DAY;
  const interval = random.pick([30, 45, 60, 120, 120, 300]);
  const when = () => random.between(0, seconds);
  const some = (most, make) => Array.from({ length: random.integer(0, most) }, () => make(when()));
  const lasting = (kind, longest) => (at) => ({ kind, at, until: at + random.between(MINUTE, longest) });
  const events = [
    ...some(2, (at) => ({
      kind: 'step',
      at,
      size: random.between(0.3, 4),
      seconds: random.pick([1, 10 * MINUTE]),
    })),
    ...some(2, (at) => ({
      kind: 'burst',
      at,
      until: at + random.between(6 * MINUTE, 8 * HOUR),
      size: random.between(20, 500),
      seconds: random.between(1, 5) * MINUTE,
    })),
    ...some(1, (at) => ({
      kind: 'pods',
      at,
      size: random.between(10, 100),
      seconds: random.between(10 * MINUTE, 12 * HOUR),
    })),
    ...some(3, (at) => ({
      kind: 'pods',
      at,
      until: at + 20 * MINUTE,
      size: random.between(5, 25),
      seconds: 5 * MINUTE,
    })),
    ...some(
      2,
      lasting(random.pick(['down', 'cut-off', 'forbidden', 'gap']), random.pick([3 * MINUTE, 3 * HOUR])),
    ),
    // Two in a row would be minutes without an answer, which is a hang.
    ...[0, 1, 2]
      .map((third) => (third * seconds) / 3 + when() / 4)
      .map((at) => ({ kind: 'lost-request', at, until: at + interval })),
  ];
  const settling = container(random);
  const room = 0.92 * settling.limitBytes - settling.baseBytes - settling.sawBytes;
  settling.settles = {
    at: when(),
    bytes: random.between(0.3, 1) * room,
    seconds: random.between(5, 45) * MINUTE,
  };
  if (random.chance(0.5)) settling.startsAt = settling.settles.at;
  const caching = container(random, { workload: 'files', cacheBytesPerHour: random.between(5, 100) * MiB });
  const scenario = {
    seed,
    interval,
    noise: random.between(0.3, 2),
    keepAsking: random.chance(0.3),
    nodes: [
      node(random, {
        events,
        age: random.pick([0, 7 * DAY]),
        restarts: some(2, (at) => at).sort((a, b) => a - b),
        dailySwing: random.pick([0, random.between(0.1, 0.7)]),
        statsSeconds: random.pick([0.06, 0.5, 4]),
        containers: [settling, caching],
      }),
    ],
  };
  if (random.chance(0.25)) {
    const at = when();
    const restarts = random.chance(0.4) ? hourly(random) : [];
    scenario.controllerManagers = [
      { name: 'first', restarts, events: [{ kind: 'lead', at, size: 0 }] },
      { name: 'second', restarts, events: [{ kind: 'lead', at }] },
    ];
    scenario.churn = { podsPerHour: random.between(0, 1000) };
    scenario.otherPods = {
      count: random.integer(30, 1000),
      perHour: random.pick([0, random.between(10, 150)]),
    };
  }
  // The twin of a node's leak. More pods, the other, are among the events above.
  if (random.chance(0.5))
    events.push({
      kind: 'cache',
      at: when(),
      size: random.between(0.5, 6) * GiB,
      seconds: random.between(HOUR, 2 * DAY),
    });
  return { scenario, seconds };
}
