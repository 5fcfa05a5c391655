import { messageOf, UserError } from '../../model/errors.js';
import type { Component } from './queries.js';
import { HOUR } from '../../model/units.js';
import { isTooHeavy, type Prometheus } from './api.js';
import { containerQueries, podQueries, selectorOf, storedSeriesQuery, targetQueries } from './queries.js';
import type { ContainerQuery, PodQuery, Selectors, TargetQuery } from './queries.js';
import { loadTables, nodeOf, podOf, Table, type Stretch, type Tables } from './table.js';

/** What is held at once, which bounds memory however long the look back is. */
const POINTS_PER_CHUNK = 1_000_000;
const LONGEST_CHUNK = 6 * HOUR;
const FIRST_STEPS = 8;

export interface Scope {
  selectors: Selectors;
  clusterLabel: string;
}

/** All that is known of one stretch of time. */
export interface Chunk extends Stretch {
  targets: Record<Component, Tables<TargetQuery>>;
  containers: Tables<ContainerQuery>;
  pods: Tables<PodQuery>;
}

/** Reads a range in chunks that are as long as the server's limits and our memory allow. */
export async function* readChunks(
  prometheus: Prometheus,
  scope: Scope,
  range: Stretch,
): AsyncGenerator<Chunk> {
  const { step } = range;
  let most = Math.ceil(Math.min(LONGEST_CHUNK / step, 1000));
  let wanted = FIRST_STEPS;
  for (let done = 0; done < range.steps;) {
    const steps = Math.max(1, Math.min(wanted, most, range.steps - done));
    let chunk: Chunk;
    try {
      chunk = await readChunk(prometheus, scope, { start: range.start + done * step, step, steps });
    } catch (error) {
      if (!isTooHeavy(error)) throw error;
      if (steps === 1) {
        throw new UserError(
          `${messageOf(error)} Even a query for one instant fails. If the server is well, ask for less with --selector or --node, or raise --timeout or its --query.max-samples.`,
        );
      }
      most = Math.floor(steps / 2);
      continue;
    }
    const tables = [...Object.values(chunk.targets), chunk.containers, chunk.pods].flatMap((group) =>
      Object.values(group),
    );
    const points = tables.reduce((sum, table) => sum + table.points, 1);
    wanted = Math.min(4 * steps, Math.floor((steps * POINTS_PER_CHUNK) / points));
    done += steps;
    yield chunk;
  }
}

async function readChunk(
  prometheus: Prometheus,
  { selectors, clusterLabel }: Scope,
  stretch: Stretch,
): Promise<Chunk> {
  async function readTargets(component: Component): Promise<Tables<TargetQuery>> {
    const tables = await loadTables(
      prometheus,
      targetQueries(selectors, component, clusterLabel),
      stretch,
      nodeOf,
    );
    if (tables.series.points === 0 && tables.vitals.points > 0) {
      tables.series = await Table.load(
        prometheus,
        storedSeriesQuery(selectorOf(selectors, component)),
        stretch,
        nodeOf,
      );
    }
    return tables;
  }
  // The largest first, so that a chunk that is too long fails before much is spent on it.
  const containers = await loadTables(prometheus, containerQueries(selectors), stretch, nodeOf);
  const pods = await loadTables(prometheus, podQueries(selectors, stretch.step), stretch, podOf);
  const targets = {
    kubelet: await readTargets('kubelet'),
    'controller-manager': await readTargets('controller-manager'),
  };
  return { ...stretch, targets, containers, pods };
}
