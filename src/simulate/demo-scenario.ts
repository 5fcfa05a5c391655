import { GiB, HOUR, MiB, MINUTE } from '../model/units.js';
import type { Fault, NodeScenario, Scenario } from './scenario.js';

/** How much simulated history the demo replays before it goes live. */
export const DEMO_HISTORY = 10 * HOUR;

/** The kubelet whose profiles the demo shows. */
export const PROFILED = { node: 'worker-7', bytesPerHour: 25 * MiB };

/** A cluster with a node for each cause, and some healthy ones. */
export function demoScenario(now: number): Scenario {
  const ago = (seconds: number): number => DEMO_HISTORY - seconds;
  const again = (first: number): number[] =>
    Array.from({ length: 96 }, (_, index) => ago(first) + index * 45 * MINUTE);
  const node = (name: string, more: Partial<NodeScenario>): NodeScenario => ({
    name,
    pods: 12,
    families: 40,
    memoryBytes: 4 * GiB,
    ...more,
  });
  const sick = (name: string, fault: Fault, version?: string): NodeScenario =>
    node(name, { faults: [fault], version });
  return {
    start: Math.floor(now) - DEMO_HISTORY,
    interval: 45,
    nodes: [
      node('control-plane-1', { version: 'v1.9.6' }),
      node('worker-1', { dailySwing: 0.4 }),
      sick('worker-2', { cause: 'series-leak', at: ago(7 * HOUR), perHour: 60 * 24 }, 'v1.12.5'),
      sick('worker-3', { cause: 'stats-hang', at: ago(40 * MINUTE), perHour: 240 }, 'v1.25.3'),
      sick('worker-4', { cause: 'stream-leak', at: ago(2 * HOUR), perHour: 20 * 60 }),
      sick('worker-5', { cause: 'connection-leak', at: ago(7 * HOUR), perHour: 80, every: 30 * MINUTE }),
      sick('worker-6', { cause: 'goroutine-leak', at: ago(6 * HOUR), perHour: 150 }),
      sick(PROFILED.node, { cause: 'heap-leak', at: 0, perHour: PROFILED.bytesPerHour }, 'v1.36.1'),
      sick('worker-8', { cause: 'unexplained-growth', at: 0, perHour: 18 * MiB }),
      sick('worker-9', { cause: 'runtime-leak', at: 0, perHour: 40 * MiB }),
      node('worker-10', {
        containers: [
          {
            namespace: 'kubeapps',
            workload: 'tiller-proxy',
            name: 'proxy',
            limitBytes: 128 * MiB,
            baseBytes: 45 * MiB,
            spikes: again(5 * MINUTE),
          },
          {
            namespace: 'shop',
            workload: 'checkout',
            name: 'api',
            limitBytes: 512 * MiB,
            baseBytes: 140 * MiB,
            sawBytes: 12 * MiB,
            leak: { at: ago(9 * HOUR), bytesPerHour: 110 * MiB },
          },
        ],
      }),
      node('worker-12', {
        containers: [
          {
            namespace: 'data',
            workload: 'importer',
            name: 'load',
            baseBytes: 60 * MiB,
            fillsNode: true,
            fills: [{ at: ago(25 * MINUTE), bytes: 2300 * MiB, seconds: MINUTE }],
          },
          {
            namespace: 'shop',
            workload: 'search',
            name: 'index',
            limitBytes: GiB,
            baseBytes: 300 * MiB,
            spikes: again(10 * MINUTE),
          },
          {
            namespace: 'shop',
            workload: 'storefront',
            name: 'web',
            limitBytes: 512 * MiB,
            baseBytes: 120 * MiB,
            spikes: again(15 * MINUTE),
            heapOf: 'V8',
          },
        ],
      }),
      node('worker-13', {
        faults: [{ cause: 'node-leak', at: 0, perHour: 180 * MiB }],
        memoryBytes: 8 * GiB,
      }),
      node('worker-11', {
        restarts: [ago(5 * HOUR)],
        events: [{ kind: 'pods', at: ago(4 * HOUR), size: 20, seconds: 2 * HOUR }],
        memoryBytes: 8 * GiB,
      }),
    ],
    controllerManagers: [
      {
        name: 'control-plane-1',
        version: 'v1.9.6',
        faults: [{ cause: 'churn-leak', at: ago(8 * HOUR), perHour: 60 * MiB }],
      },
      { name: 'control-plane-2', version: 'v1.9.6' },
    ],
    churn: { podsPerHour: 1000, at: ago(8 * HOUR) },
  };
}
