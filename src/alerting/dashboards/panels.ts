import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as prometheus from '@grafana/grafana-foundation-sdk/prometheus';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';
import type { Panel, Query } from '../../model/guide.js';

export type PanelBuilder = timeseries.PanelBuilder | table.PanelBuilder | stat.PanelBuilder;

export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

interface Caption {
  title: string;
  description: string;
}

export interface Table extends Caption {
  expr: string;
  /** The labels to show, in order. */
  labels: string[];
  value: { name: string; unit: string; ascending?: true };
}

export const NODE_UID = 'kubeleak-node';
const NODE_URL = `/d/${NODE_UID}?\${datasource:queryparam}&\${cluster:queryparam}&\${__url_time_range}&var-node=\${__data.fields.node}`;

function target(expr: string): prometheus.DataqueryBuilder {
  return new prometheus.DataqueryBuilder().datasource(DATASOURCE).refId('A').expr(expr);
}

export function graph(
  { title, description, unit, legend, query }: Omit<Panel, 'views'>,
  context: Query,
): PanelBuilder {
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
    .withTarget(target(query(context)).range().legendFormat(legend));
}

/** `linked` makes each row lead to the node dashboard. */
export function list({ title, description, expr, labels, value }: Table, linked = true): PanelBuilder {
  const panel = new table.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATASOURCE)
    .filterable(true)
    .withTarget(target(expr).instant().format(prometheus.PromQueryFormat.Table))
    .withTransformation({
      id: 'organize',
      options: {
        excludeByName: { Time: true },
        indexByName: Object.fromEntries([...labels, 'Value'].map((name, index) => [name, index])),
        renameByName: { Value: value.name },
      },
    })
    .sortBy([new common.TableSortByFieldStateBuilder().displayName(value.name).desc(!value.ascending)])
    // No field overrides: Grafana's published schema wants objects where Grafana itself takes text.
    .unit(value.unit)
    .noValue('None');
  return linked && labels.includes('node')
    ? panel.dataLinks([new dashboard.DashboardLinkBuilder('Open this node').url(NODE_URL)])
    : panel;
}

/** One number. With `warn`, it turns that colour above zero. */
export function figure({ title, description }: Caption, expr: string, warn?: 'red' | 'orange'): PanelBuilder {
  const steps = [
    { value: null, color: warn ? 'green' : 'text' },
    ...(warn ? [{ value: 1, color: warn }] : []),
  ];
  return new stat.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATASOURCE)
    .unit('short')
    .noValue('Unknown')
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .thresholds(new dashboard.ThresholdsConfigBuilder().mode(dashboard.ThresholdsMode.Absolute).steps(steps))
    .withTarget(target(expr).instant())
    .height(4);
}
