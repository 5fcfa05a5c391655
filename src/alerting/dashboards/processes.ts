import type { Panel } from '../../model/guide.js';
import { type MetricDefinition, METRICS } from '../../model/metrics.js';
import { topTen } from '../../promql/panels.js';
import { own } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { type Board, causePanels, inCluster, inPairs, labelVariable } from './board.js';
import { UIDS } from './links.js';
import { RESIDENT_MEMORY } from './node.js';
import { graph, graphOf } from './panels.js';
import { familiesTable, growersTable, processFindings } from './tables.js';

const SUBJECT = ['component', 'target', 'node'];

const GAUGES: [MetricDefinition, title: string, Panel['unit'], description: string][] = [
  [METRICS.residentMemory, 'Resident memory', 'bytes', 'A leak raises the floor.'],
  [METRICS.heap, 'Live heap', 'bytes', 'What survives collection.'],
  [METRICS.goroutines, 'Goroutines', 'short', 'Empty for a program that is not written in Go.'],
  [METRICS.threads, 'Threads', 'short', 'A pool fills and levels off; a leak does not.'],
  [METRICS.openFds, 'Open file descriptors', 'short', 'Sockets and files.'],
  [METRICS.series, 'Series on the metrics page', 'short', 'Each one holds memory in the process.'],
];

export function processes(settings: RuleSettings): Board {
  const matchers = 'component!~"kubelet|"';
  const query = inCluster(settings, () => [matchers, ...SUBJECT.map((label) => `${label}=~"$${label}"`)]);
  const graphs = GAUGES.map(([metric, title, unit, description]) =>
    graph({
      title,
      unit,
      description: `${description} The ten highest.`,
      legend: SUBJECT.map((label) => `{{${label}}}`).join(' '),
      expr: topTen(`max by (${SUBJECT.join(', ')})`, own(query, metric)),
    }),
  );
  return {
    uid: UIDS.processes,
    title: 'kubeleak / Processes',
    description: 'The control plane and every named target: all that is watched but the kubelets.',
    variables: SUBJECT.map((label) =>
      labelVariable(label, own(inCluster(settings), METRICS.targetUp, matchers)),
    ),
    lines: [
      [processFindings(query, settings)],
      [growersTable(query, SUBJECT), familiesTable(query, SUBJECT)],
      ...inPairs(graphs),
    ],
  };
}

export function controllerManager(settings: RuleSettings): Board {
  const matchers = 'component="controller-manager"';
  const query = inCluster(settings, () => ['node=~"$node"', matchers]);
  return {
    uid: UIDS.controllerManager,
    title: 'kubeleak / Controller-manager',
    description: 'The replicas of kube-controller-manager, side by side. Empty on a managed cluster.',
    variables: [labelVariable('node', own(inCluster(settings), METRICS.residentMemory, matchers))],
    lines: [
      [processFindings(query, settings)],
      ...inPairs([graphOf(RESIDENT_MEMORY, query), ...causePanels('controller-manager', query)]),
    ],
  };
}
