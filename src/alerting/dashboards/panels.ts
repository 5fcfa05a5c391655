import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as prometheus from '@grafana/grafana-foundation-sdk/prometheus';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';
import type { Panel, Query } from '../../model/guide.js';
import { buildLink, type Link } from './links.js';

export type PanelBuilder = timeseries.PanelBuilder | table.PanelBuilder | stat.PanelBuilder;

export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

interface Caption {
  title: string;
  description: string;
}

export interface Table extends Caption {
  /** The labels to show, in order. */
  labels: string[];
  /** The columns of numbers. The first has every row, and the last sorts them. */
  values: { name: string; expr: string }[];
  unit: string;
  ascending?: true;
  links?: Link[];
}

function target(expr: string, index = 0): prometheus.DataqueryBuilder {
  return new prometheus.DataqueryBuilder().datasource(DATASOURCE).refId(refIdOf(index)).expr(expr);
}

const refIdOf = (index: number): string => 'ABCD'.charAt(index);

type Graph = Omit<Panel, 'views' | 'query'> & { expr: string };

/** The graph of a panel that a cause, or several dashboards, define. */
export function graphOf(panel: Omit<Panel, 'views'>, query: Query): timeseries.PanelBuilder {
  return graph({ ...panel, expr: panel.query(query) });
}

export function graph({ title, description, unit, legend, expr }: Graph): timeseries.PanelBuilder {
  return new timeseries.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATASOURCE)
    .unit(unit)
    .axisSoftMin(0)
    .showPoints(common.VisibilityMode.Never)
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.List)
        .placement(common.LegendPlacement.Bottom),
    )
    .tooltip(
      new common.VizTooltipOptionsBuilder()
        .mode(common.TooltipDisplayMode.Multi)
        .sort(common.SortOrder.Descending),
    )
    .withTarget(target(expr).range().legendFormat(legend));
}

/** Adds a dashed red line to a graph. */
export function withLimit(panel: timeseries.PanelBuilder, expr: string): timeseries.PanelBuilder {
  return panel.withTarget(target(expr, 1).range().legendFormat('limit')).withOverride({
    matcher: { id: 'byNames', options: { mode: 'include', names: ['limit'] } },
    properties: [
      { id: 'color', value: { mode: 'fixed', fixedColor: 'red' } },
      { id: 'custom.lineStyle', value: { fill: 'dash', dash: [10, 10] } },
    ],
  });
}

export function list({
  title,
  description,
  labels,
  values,
  unit,
  ascending,
  links = [],
}: Table): PanelBuilder {
  const names = values.map(({ name }) => name);
  // Grafana calls a column `Value` if no other query has a result, and else adds the query's letter.
  const columns = [
    ['Value', names[0]],
    ...names.map((name, index) => [`Value #${refIdOf(index)}`, name]),
  ] as [string, string][];
  return (
    new table.PanelBuilder()
      .title(title)
      .description(description)
      .datasource(DATASOURCE)
      .filterable(true)
      .targets(
        values.map(({ expr }, index) =>
          target(expr, index).instant().format(prometheus.PromQueryFormat.Table),
        ),
      )
      .transformations([
        ...(values.length > 1 ? [{ id: 'merge', options: {} }] : []),
        {
          id: 'organize',
          options: {
            excludeByName: { Time: true },
            indexByName: Object.fromEntries(
              [...labels, ...columns.map(([column]) => column)].map((name, index) => [name, index]),
            ),
            renameByName: Object.fromEntries(columns),
          },
        },
      ])
      .sortBy([new common.TableSortByFieldStateBuilder().displayName(names.at(-1) ?? '').desc(!ascending)])
      .dataLinks(links.map((link) => ({ build: () => buildLink(link) })))
      // The unit is taken off the labels, or the namespace 20240 would read "5.62 hours". Giving it to the numbers
      // instead would not pass Grafana's published schema, which takes only objects in an override.
      .unit(unit)
      .withOverride({
        matcher: { id: 'byNames', options: { mode: 'exclude', names } },
        properties: [{ id: 'unit' }],
      })
  );
}

interface Figure extends Caption {
  expr: string;
  unit?: string;
  /** What it says when the query has no result. */
  otherwise?: string;
  /** Its colour above zero. */
  warn?: 'red' | 'orange';
}

/** One number. */
export function figure({
  title,
  description,
  expr,
  unit = 'short',
  otherwise = 'Unknown',
  warn,
}: Figure): PanelBuilder {
  const steps = [
    { value: null, color: warn ? 'green' : 'text' },
    ...(warn ? [{ value: 1, color: warn }] : []),
  ];
  return new stat.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATASOURCE)
    .unit(unit)
    .noValue(otherwise)
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .thresholds(new dashboard.ThresholdsConfigBuilder().mode(dashboard.ThresholdsMode.Absolute).steps(steps))
    .withTarget(target(expr).instant())
    .height(4);
}
