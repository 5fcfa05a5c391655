import type { RuleSet } from '../rule-types.js';
import type { RuleSettings } from '../settings.js';
import { build } from './board.js';
import { fleet } from './fleet.js';
import { node } from './node.js';
import { processes } from './processes.js';
import { rulesOnly } from './rules-only.js';
import { controllerManager, oomKills } from './workloads.js';

const BOARDS = { exporter: [fleet, node, controllerManager, oomKills, processes], rulesOnly: [rulesOnly] };

/** The JSON of a set's dashboards, by file name. Each links to the others. */
export function dashboards(set: RuleSet, settings: RuleSettings): [name: string, json: string][] {
  const boards = BOARDS[set].map((define) => define(settings));
  return boards.map((board) => {
    const others = boards.filter((other) => other !== board);
    return [`${board.uid}.json`, `${JSON.stringify(build(board, others, settings), null, 2)}\n`];
  });
}
