import { UserError } from '../../model/errors.js';
import type { Observation } from '../../model/snapshot.js';
import type { Component } from './queries.js';
import { printable } from '../../text/escape.js';
import { formatTime } from '../../text/format.js';
import { Prometheus, type Connection } from './api.js';
import { readChunks, type Chunk, type Scope } from './chunks.js';
import { Containers } from './containers.js';
import type { Gaps } from './gaps.js';
import { Pods } from './pods.js';
import { matchers, oneOf, selectorOf } from './queries.js';
import { Targets } from './targets.js';

export interface LookBack extends Scope {
  connection: Connection;
  from: number;
  until: number;
  step: number;
  /** Only these nodes; empty means all. */
  nodes: string[];
  onSnapshot: (snapshot: Observation) => void;
  /** Called with the share that is done, and the time that has been reached. */
  onProgress?: (share: number, time: number) => void;
}

export interface LookedBack {
  /** When the data begins and ends, which may be well inside the range asked for. */
  first: number;
  last: number;
  gaps: Gaps;
  warnings: string[];
}

const COMPONENTS: Component[] = ['kubelet', 'controller-manager'];

/** Replays what a Prometheus holds as snapshots, in time order. */
export async function lookBack(options: LookBack): Promise<LookedBack> {
  const prometheus = new Prometheus(options.connection);
  try {
    return await replay(prometheus, options);
  } finally {
    prometheus.close();
  }
}

async function replay(prometheus: Prometheus, options: LookBack): Promise<LookedBack> {
  const { from, until, step, nodes, clusterLabel, onSnapshot } = options;
  const isWanted = (node: string): boolean => nodes.length === 0 || nodes.includes(node);
  // A series without a `node` label goes by its `instance`, which only we can match against the names.
  const onNodes = (selector: string): string =>
    matchers(selector, nodes.length > 0 ? oneOf('node', [...nodes, '']) : '');
  const selectors = {
    ...options.selectors,
    kubelet: onNodes(options.selectors.kubelet),
    cadvisor: onNodes(options.selectors.cadvisor),
  };
  const containers = new Containers();
  const pods = new Pods(containers, isWanted);
  const readers = COMPONENTS.map((component) => ({
    component,
    targets: new Targets(
      prometheus,
      component,
      selectorOf(selectors, component),
      component === 'kubelet' ? isWanted : () => true,
    ),
  }));
  // Caching front ends round a query's times to the step, so ours are rounded already.
  const start = Math.ceil(from / step) * step;
  const range = { start, step, steps: Math.floor((until - start) / step) + 1 };
  const clusters = new Set<string>();
  const missing = { limits: true, statuses: true, tolerations: true };
  let [first, last] = [Infinity, -Infinity];

  for await (const chunk of readChunks(prometheus, { selectors, clusterLabel }, range)) {
    requireOneCluster(chunk, clusterLabel, clusters);
    missing.limits &&= chunk.pods.limits.points === 0;
    missing.tolerations &&= chunk.pods.tolerating.points === 0;
    missing.statuses &&= chunk.pods.statuses.points === 0;
    for (let index = 0; index < chunk.steps; index++) {
      const time = chunk.start + index * step;
      options.onProgress?.((time - start) / (range.steps * step), time);
      let polls: Observation[] = [];
      for (const { targets } of readers) polls = polls.concat(await targets.at(chunk, index, time));
      containers.follow(chunk, index, time);
      // Before the data begins, after it ends, or while Prometheus was away.
      if (polls.length === 0 && containers.summaries(chunk, index, time).length === 0) continue;
      // Pods before memory: a kill must end a life before the next life's first sample is added.
      const events = pods.at(chunk, index, time);
      const summaries = containers.summaries(chunk, index, time).filter(({ node }) => isWanted(node));
      for (const snapshot of [...events, ...summaries, ...polls]) onSnapshot(snapshot);
      [first, last] = [Math.min(first, time), time];
    }
  }
  if (first > last) {
    throw new UserError(
      printable(
        `Prometheus has no series that match {${selectors.kubelet}} or {${selectors.controllerManager}} from ${formatTime(from)} to ${formatTime(until)}. `,
      ) +
        'Check the time and --selector. If your jobs have other names, set alerting.selectors in the config.',
    );
  }
  const pageSizes = readers.flatMap(({ component, targets }) =>
    [...targets.uncounted].map((node) => ({ node, component })),
  );
  return { first, last, gaps: { ...missing, pageSizes }, warnings: [...prometheus.warnings] };
}

/** The churn of one cluster must not be set against the controller-manager of another. */
function requireOneCluster({ targets }: Chunk, label: string, seen: Set<string>): void {
  for (const { up, vitals } of Object.values(targets)) {
    for (const { labels } of [...up.groups.values(), ...vitals.groups.values()].flat()) {
      if (labels[label] !== undefined) seen.add(labels[label]);
    }
  }
  if (seen.size < 2) return;
  const names = [...seen].sort().map((name) => JSON.stringify(name));
  throw new UserError(
    printable(
      `Prometheus holds several clusters (${names.slice(0, 5).join(', ')}). Choose one, as in --selector '${label}=${names[0] ?? ''}'.`,
    ),
  );
}
