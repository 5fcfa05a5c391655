import { METRICS } from '../../model/metrics.js';
import { own } from '../../promql/series.js';
import type { RuleSet } from '../rule-types.js';
import { createQuery, type RuleSettings } from '../settings.js';
import { build } from './board.js';
import { fleet } from './fleet.js';
import { node } from './node.js';
import { oomKills } from './oom-kills.js';
import { controllerManager, processes } from './processes.js';
import { rulesOnly } from './rules-only.js';
import { workloads } from './workloads.js';

const BOARDS = {
  exporter: [fleet, workloads, node, controllerManager, oomKills, processes],
  rulesOnly: [rulesOnly],
};

/** The JSON of a set's dashboards, by file name. Each links to the others. */
export function dashboards(set: RuleSet, settings: RuleSettings): [name: string, json: string][] {
  const query = createQuery(settings);
  const everywhere = set === 'exporter' ? own(query, METRICS.targetUp) : query.select('kubelet', 'up');
  const clusters = `label_values(${everywhere}, ${query.cluster})`;
  const boards = BOARDS[set].map((define) => define(settings));
  return boards.map((board) => {
    const others = boards.filter((other) => other !== board);
    return [`${board.uid}.json`, `${JSON.stringify(build(board, others, clusters), null, 2)}\n`];
  });
}
