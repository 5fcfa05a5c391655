// One simulated node, of which every node of a fleet is a copy under other names.
import { createMonitor } from '#src/monitor/monitor.js';
import { DAY, MINUTE } from '#src/model/units.js';
import { createSimulation } from '#src/simulate/simulation.js';

export const PODS_PER_NODE = 30;
export const HISTORY_SECONDS = 30 * DAY;
const REPLICAS = 10;
const LETTERS = 'bcdfghjklm';
const HASHES = ['5d4b8c7f96', '7c9d5b6f84'];

/** Turns a text about the model into one about node `index`. */
export function renamed(text, index) {
  if (!text.includes('model')) return text;
  const suffix = String(index)
    .padStart(5, '0')
    .replace(/\d/g, (digit) => LETTERS[digit]);
  return text
    .replaceAll('modelnode', `node-${index}`)
    .replaceAll('modelgroup', `group${Math.floor(index / REPLICAS)}`)
    .replaceAll('-zzzzz', `-${suffix}`);
}

/** Every Deployment is rolled out once, half-way through, so that workloads have a history too. */
export function modelPod(number, time = Infinity) {
  const hash = HASHES[Number(time > HISTORY_SECONDS / 2)];
  const replicaSet = `service-${number}-modelgroup-${hash}`;
  const name = `${replicaSet}-zzzzz`;
  return { name, uid: `uid-${name}`, replicaSet, hash };
}

/** About 100 KB of metrics in 100 families, as real kubelets serve. Its 30 days end now. */
export function simulateModel() {
  const start = Math.floor(Date.now() / 1000) - HISTORY_SECONDS;
  const nodes = [{ name: 'modelnode', pods: PODS_PER_NODE, families: 90 }];
  const simulation = createSimulation({ start, interval: 4 * MINUTE, nodes });
  function withNames(summary, time) {
    for (const [number, pod] of summary.pods.entries()) {
      const { name, uid } = modelPod(number, time);
      Object.assign(pod, { name, uid });
    }
    return summary;
  }
  return {
    now() {
      const time = Date.now() / 1000 - start;
      const [target] = simulation.targets;
      const summary = withNames(target.answer('/stats/summary', time).summary, time);
      return { page: target.answer('/metrics', time).state, summary };
    },
    /** The state of a monitor that has watched `count` such nodes. */
    history(settings, count) {
      const model = createMonitor(settings);
      for (const snapshot of simulation.run(HISTORY_SECONDS)) {
        if (snapshot.summary) withNames(snapshot.summary, snapshot.time - start);
        if (snapshot.kind === 'poll') model.ingest(snapshot);
      }
      const { cluster, statuses } = model.state;
      for (const table of [...Object.values(cluster), statuses].filter((each) => each instanceof Map)) {
        for (const [key, value] of [...table].filter(([name]) => name.includes('model'))) {
          table.delete(key);
          for (let index = 0; index < count; index++) table.set(renamed(key, index), copy(value, index));
        }
      }
      return model.state;
    },
  };
}

function copy(value, index) {
  if (typeof value === 'string') return renamed(value, index);
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return value.slice();
  if (Array.isArray(value)) return value.map((item) => copy(item, index));
  if (value instanceof Map || value instanceof Set) return new value.constructor(copy([...value], index));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, index)]));
}
