import type { Panel } from '../../model/guide.js';
import { METRICS, type MetricDefinition } from '../../model/metrics.js';
import { topTen } from '../../promql/panels.js';
import { own } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { inCluster, inPairs, type Board } from './board.js';
import { findingsTable, timeLeftTable } from './findings.js';
import { graph } from './panels.js';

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
    graph(
      {
        title,
        unit,
        description: `${description} The ten highest.`,
        legend: SUBJECT.map((label) => `{{${label}}}`).join(' '),
        query: () => topTen(`max by (${SUBJECT.join(', ')})`, own(query, metric)),
      },
      query,
    ),
  );
  return {
    uid: 'kubeleak-processes',
    title: 'kubeleak / Processes',
    description: 'The control plane and every named target: all that is watched but the kubelets.',
    nodes: { job: 'kubeleak', metric: METRICS.targetUp.name, matchers, choose: 'many' },
    narrowBy: ['component', 'target'],
    lines: [[findingsTable(query, 'Findings', SUBJECT), timeLeftTable(query, SUBJECT)], ...inPairs(graphs)],
  };
}
