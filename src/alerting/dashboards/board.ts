/* eslint-disable @typescript-eslint/no-deprecated -- Its successor, schema v2, does not load in Grafana 11. */
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import { causes } from '../../causes/index.js';
import type { Job, JobSelector } from '../../model/alerting-settings.js';
import type { Query, View } from '../../model/guide.js';
import { createQuery } from '../query.js';
import type { RuleSettings } from '../settings.js';
import { DATASOURCE, graph, type PanelBuilder } from './panels.js';

export interface Board {
  /** Links and bookmarks rely on it, so it never changes. */
  uid: string;
  title: string;
  description: string;
  /** A metric that every node has, from which the variables take their values. */
  nodes: { job: Job; metric: string; matchers?: string; choose: 'one' | 'many' };
  /** Variables between the cluster and the node: labels of that metric, of which any values can be chosen. */
  narrowBy?: string[];
  /** Panels share the width of their line. */
  lines: PanelBuilder[][];
}

const GRID_WIDTH = 24;

/** Selects within the chosen cluster, and whatever else `narrow` gives. */
export function inCluster(
  settings: RuleSettings,
  narrow: (job: Job | JobSelector) => string[] = () => [],
): Query {
  return createQuery(settings, (job) => [`${settings.clusterLabel}="$cluster"`, ...narrow(job)]);
}

/** The graphs that causes contribute to a view. */
export function causePanels(view: View, query: Query): PanelBuilder[] {
  return causes.flatMap(({ guide }) =>
    guide.panels.filter(({ views }) => views.includes(view)).map((panel) => graph(panel, query)),
  );
}

export function inPairs(panels: PanelBuilder[]): PanelBuilder[][] {
  return panels.flatMap((_panel, index) => (index % 2 === 0 ? [panels.slice(index, index + 2)] : []));
}

export function build(
  { uid, title, description, nodes, narrowBy = [], lines }: Board,
  links: Board[],
  settings: RuleSettings,
): dashboard.Dashboard {
  const series = (query: Query): string => query.select(nodes.job, nodes.metric, nodes.matchers);
  const variables = [...narrowBy, 'node'].map((label) => {
    const title = label.replace(/^./, (first) => first.toUpperCase());
    const one = variable(label, title, `label_values(${series(inCluster(settings))}, ${label})`);
    // A pattern, because a list of 5,000 names would not fit in a query. It also matches a target that has no node.
    return nodes.choose === 'one'
      ? one
      : one.multi(true).includeAll(true).allValue('.*').current({ text: 'All', value: '$__all' });
  });
  const builder = new dashboard.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(['kubeleak', 'kubernetes'])
    .time({ from: 'now-12h', to: 'now' })
    .refresh('5m')
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .links(links.map(link))
    .withVariable(
      new dashboard.DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'),
    )
    .withVariable(
      variable(
        'cluster',
        'Cluster',
        `label_values(${series(createQuery(settings))}, ${settings.clusterLabel})`,
      ),
    );
  for (const each of variables) builder.withVariable(each);
  let id = 0;
  for (const line of lines) {
    for (const panel of line) builder.withPanel(panel.id(++id).span(GRID_WIDTH / line.length));
  }
  return builder.build();
}

function variable(name: string, label: string, query: string): dashboard.QueryVariableBuilder {
  return new dashboard.QueryVariableBuilder(name)
    .label(label)
    .datasource(DATASOURCE)
    .query(query)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
}

/** The node does not travel with a link: "All" means nothing to a view of one node. */
function link({ uid, title }: Board): dashboard.DashboardLinkBuilder {
  return new dashboard.DashboardLinkBuilder(title)
    .type(dashboard.DashboardLinkType.Link)
    .icon('dashboard')
    .url(`/d/${uid}?\${datasource:queryparam}&\${cluster:queryparam}`)
    .keepTime(true);
}
