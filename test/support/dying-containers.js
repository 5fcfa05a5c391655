// Simulated containers that run out of memory, on a node of 4 GiB.
import { GiB, MiB, nodeStory } from './story.js';

export const app = {
  namespace: 'shop',
  workload: 'api',
  name: 'app',
  limitBytes: 512 * MiB,
  baseBytes: 100 * MiB,
};
export const neighbour = {
  namespace: 'data',
  workload: 'import',
  name: 'load',
  baseBytes: 50 * MiB,
  fillsNode: true,
};
export const nodeWith = (containers, options, node) =>
  nodeStory(
    { pods: 2, memoryBytes: 4 * GiB, containers: [containers].flat(), ...node },
    { interval: 60, ...options },
  );

/** Changes the container in each pod event. */
export const inStatus = (change) => (snapshot, time) =>
  snapshot.kind === 'pod'
    ? {
        ...snapshot,
        pod: {
          ...snapshot.pod,
          containers: snapshot.pod.containers.map((each) => ({ ...each, ...change(each, time) })),
        },
      }
    : snapshot;
export const inKills = (change) =>
  inStatus(({ kills }) => ({ kills: kills.map((kill) => ({ ...kill, ...change(kill) })) }));
const commandsOf = ({ advice }) => advice.flatMap(({ commands }) => commands.map(({ run }) => run));
export const changesOf = (finding) =>
  commandsOf(finding).filter((run) => / (?:set resources|patch) /.test(run));
