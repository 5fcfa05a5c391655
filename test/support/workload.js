// Made-up containers, played through the real monitor.
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { T0 } from './series.js';
import { GiB, HOUR, MiB, MINUTE, nodeStory } from './story.js';

const app = { namespace: 'shop', workload: 'api', name: 'app', limitBytes: 128 * MiB, baseBytes: 40 * MiB };
export const running = (more, options) =>
  nodeStory({ containers: [{ ...app, ...more }] }, { interval: 30, ...options });
export const leakFor = (seconds, at = 0) => ({ at, bytesPerHour: (88 * MiB * HOUR) / seconds });

export const STEP = 10 * MINUTE;

/** Plays pods of one workload. Each is { name, from, to, image, mib(age) }. */
export function play(pods, seconds, { kind = 'Deployment', limitBytes = 4 * GiB } = {}) {
  const monitor = createMonitor({ ...defaultSettings(), keepEnded: true });
  for (let time = 0; time <= seconds; time += STEP) {
    const event = (type, { name, image }) => {
      const containers = [{ name: 'app', image, limitBytes, kills: [] }];
      const pod = {
        namespace: 'shop',
        name,
        uid: name,
        node: 'n',
        workload: { kind, name: 'quotes' },
        containers,
      };
      monitor.ingest({ kind: 'pod', time: T0 + time, type, pod });
    };
    for (const pod of pods) if (pod.to === time) event('DELETED', pod);
    for (const pod of pods) if (pod.from === time) event('ADDED', pod);
    const running = pods.filter(({ from, to = Infinity }) => from <= time && time < to);
    const memory = running.map(({ name, from, mib }) => ({
      namespace: 'shop',
      name,
      uid: name,
      containers: [{ name: 'app', startTime: T0 + from, rssBytes: MiB * mib(time - from), limitBytes }],
    }));
    const summary = { availableBytes: 64 * GiB, system: [], pods: memory };
    monitor.ingest({
      kind: 'sample',
      time: T0 + time,
      node: 'n',
      component: 'kubelet',
      path: '/stats/summary',
      summary,
    });
  }
  return monitor.report();
}

export const flat = () => 300;
export const climbing = (age) => 300 + (10 * age) / HOUR;
/** A rollout every 8 hours, to the next version. */
export const rollouts = (shapes, replicas = 1) =>
  shapes.flatMap((mib, index) =>
    Array.from({ length: replicas }, (_, replica) => ({
      name: `quotes-${index}-${replica}`,
      image: `quotes:${index}`,
      from: index * 8 * HOUR,
      to: (index + 1) * 8 * HOUR,
      mib,
    })),
  );
