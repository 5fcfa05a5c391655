import type { Panel, View } from '../model/guide.js';
import type { MetricDefinition } from '../model/metrics.js';
import { own } from './series.js';

/** Graphs the ten that are highest at the end of the range, so that a panel stays readable in a large cluster. */
export function topTen(aggregation: string, series: string): string {
  return `${aggregation} (${series}) and topk(10, ${aggregation} (${series} @ end()))`;
}

type Caption = Pick<Panel, 'title' | 'description' | 'unit'>;

/** A graph of one of kubeleak's gauges, a line for each process in view. */
export function gaugePanel(metric: MetricDefinition, views: View[], caption: Caption): Panel {
  return {
    ...caption,
    views,
    legend: '{{node}} {{target}}',
    query: (query) => `max by (node, target) (${own(query, metric)})`,
  };
}

/** A rules-only graph of one of the kubelets' gauges. */
export function kubeletPanel(metric: string, caption: Caption): Omit<Panel, 'views'> {
  return {
    ...caption,
    legend: '{{node}}',
    query: ({ select }) => topTen('max by (node)', select('kubelet', metric)),
  };
}

/** Graphs the ten highest of a recorded series, which has few containers. A graph over all of them takes minutes. */
export function recordedPanel(series: string, caption: Caption): Omit<Panel, 'views'> {
  return {
    ...caption,
    legend: '{{namespace}}/{{pod}} {{container}}',
    query: ({ cluster }) => `topk(10, max by (namespace, pod, container) (${series}{${cluster}="$cluster"}))`,
  };
}
