/* eslint-disable @typescript-eslint/no-deprecated -- Its successor, schema v2, does not load in Grafana 11. */
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import { causes } from '../../causes/index.js';
import type { Job, JobSelector } from '../../model/alerting-settings.js';
import type { Query, View } from '../../model/guide.js';
import { createQuery, type RuleSettings } from '../settings.js';
import { boardUrl, buildLink, type Link } from './links.js';
import { DATASOURCE, graphOf, type PanelBuilder } from './panels.js';

export interface Variable {
  name: string;
  /** As Grafana's Prometheus data source takes it. */
  query: string;
  choose: 'one' | 'many';
}

/** Events that are marked on every graph. */
export interface Mark {
  name: string;
  color: string;
  expr: string;
  text: string;
  /** The value is the event's time in milliseconds. Otherwise the event is where the query has a result. */
  valueIsTime?: true;
}

export interface Board {
  uid: string;
  title: string;
  description: string;
  /** Those after the data source and the cluster. */
  variables: Variable[];
  marks?: Mark[];
  /** Besides those to the other dashboards. */
  links?: Link[];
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

export function labelVariable(name: string, series: string, choose: Variable['choose'] = 'many'): Variable {
  return { name, query: `label_values(${series}, ${name})`, choose };
}

/** The graphs that causes contribute to a view. */
export function causePanels(view: View, query: Query): PanelBuilder[] {
  return causes.flatMap(({ guide }) =>
    guide.panels.filter(({ views }) => views.includes(view)).map((panel) => graphOf(panel, query)),
  );
}

export function inPairs(panels: PanelBuilder[]): PanelBuilder[][] {
  return panels.flatMap((_panel, index) => (index % 2 === 0 ? [panels.slice(index, index + 2)] : []));
}

/** `clusters` gives the choice of cluster. It is the same for boards that link to each other, so that each has the one chosen. */
export function build(board: Board, others: Board[], clusters: string): dashboard.Dashboard {
  const { uid, title, description, variables, marks = [], links = [], lines } = board;
  const builder = new dashboard.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(['kubeleak', 'kubernetes'])
    .time({ from: 'now-12h', to: 'now' })
    .refresh('5m')
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .withVariable(
      new dashboard.DatasourceVariableBuilder('datasource')
        .label('Data source')
        .type('prometheus')
        // Without this, Grafana takes the first one by name.
        .current({ text: 'default', value: 'default' }),
    );
  for (const each of [{ name: 'cluster', query: clusters, choose: 'one' } as const, ...variables])
    builder.withVariable(variable(each));
  let id = 0;
  for (const line of lines) {
    for (const panel of line) builder.withPanel(panel.id(++id).span(GRID_WIDTH / line.length));
  }
  // The node does not travel with a link: "All" means nothing to a view of one node.
  const toOthers = others.map((other) =>
    buildLink({ title: other.title.replace('kubeleak / ', ''), url: boardUrl(other.uid) }, true),
  );
  return {
    ...builder.build(),
    links: [...toOthers, ...links.map((link) => buildLink(link))],
    annotations: { list: marks.map(annotation) },
  };
}

function variable({ name, query, choose }: Variable): dashboard.QueryVariableBuilder {
  const one = new dashboard.QueryVariableBuilder(name)
    .label(name.replace(/^./, (first) => first.toUpperCase()))
    .datasource(DATASOURCE)
    .query(query)
    // If it were asked again at each refresh, Grafana would replace a choice that has left the list with the first.
    .refresh(dashboard.VariableRefresh.OnDashboardLoad)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
  if (query.startsWith('query_result')) one.regex(`/${name}="([^"]+)"/`);
  // A pattern, because a list of 5,000 names would not fit in a query. It also matches a series that lacks the label.
  return choose === 'one'
    ? one
    : one.multi(true).includeAll(true).allValue('.*').current({ text: 'All', value: '$__all' });
}

function annotation({ name, color, expr, text, valueIsTime }: Mark): dashboard.AnnotationQuery {
  const query = new dashboard.AnnotationQueryBuilder()
    .name(name)
    .datasource(DATASOURCE)
    .iconColor(color)
    .expr(expr)
    .step('1m')
    .titleFormat(name)
    .textFormat(text)
    .useValueForTime(valueIsTime ?? false)
    .build();
  return { ...query, placement: undefined };
}
