import type { Job } from '../model/alerting-settings.js';
import type { Condition, Panel, Query, RuleQuery, Scope, View } from '../model/guide.js';
import type { MetricDefinition } from '../model/metrics.js';
import type { Component } from '../model/target.js';
import { HOUR, MiB, MINUTE } from '../model/units.js';

/** Recorded: 1 for each finding, from when it is detected until it is known to be clear. */
export const HELD = { process: 'process:kubeleak_finding:held', workload: 'container:kubeleak_finding:held' };
/** Recorded: 1 while every shard of kubeleak is scraped. */
export const COMPLETE = 'cluster:kubeleak_shards:complete';

export const SCOPE_LABELS: Record<Scope, string[]> = {
  process: ['node', 'component'],
  workload: ['namespace', 'workload', 'container'],
  cluster: [],
};

export function labelsOf({ cluster }: Query, scope: Scope, ...more: string[]): string {
  return [cluster, ...SCOPE_LABELS[scope], ...more].join(', ');
}

/** Selects one of kubeleak's own metrics. */
export function own(query: Query, metric: MetricDefinition, matchers?: string): string {
  return query.select('kubeleak', metric.name, matchers);
}

export function indent(promql: string): string {
  return promql.includes('\n') ? `\n${promql.replace(/^/gm, '  ')}\n` : promql;
}

export function duration(seconds: number): string {
  return seconds % HOUR === 0 ? `${seconds / HOUR}h` : `${seconds / MINUTE}m`;
}

/** The level of something, some seconds ago. */
export type Level = (secondsAgo: number) => string;

/** The lowest value in a window, which collection cycles and bursts do not move. */
export function floorOf(aggregation: string, series: string, window: number, pick = 'min'): Level {
  return (ago) =>
    `${aggregation} (${pick}_over_time(${series}[${duration(window)}]${ago ? ` offset ${duration(ago)}` : ''}))`;
}

export interface Climb {
  level: Level;
  /** The labels that `level` keeps. */
  labels: string;
  /** Seconds in each of the three steps. */
  step: number;
  /** The least growth in an hour, as PromQL. */
  perHour: string;
  /** The pod count, the labels to match it on, and how much each new pod may add. */
  pods: { level: Level; labels: string; each: number };
}

/**
 * Growth in each of three steps in a row, valued per hour. A restart, a warm-up or one step up
 * fills only one or two of them. It holds until the latest step is seen to be flat.
 */
export function climbing({ level, labels, step, perHour, pods }: Climb): Required<Condition> {
  const hours = step % HOUR === 0 ? `/ ${step / HOUR}` : `* ${HOUR / step}`;
  const pace = (ago: number): string => `(${level(ago)} - ${level(ago + step)}) ${hours}`;
  const when = [
    `${pace(0)} > ${perHour}`,
    `and ${pace(step)} > ${perHour}`,
    `and ${pace(2 * step)} > ${perHour}`,
    '# New pods could explain half of it.',
    `unless on (${pods.labels}) (${pods.level(0)} - ${pods.level(3 * step)}) * ${pods.each} ${hours} / 3 > ${perHour} / 2`,
  ];
  if (step >= HOUR && 3 * step < 24 * HOUR) {
    when.push(
      '# It was as high at this time yesterday.',
      `unless abs(${level(0)} - ${level(24 * HOUR)}) ${hours} < ${perHour}`,
    );
  }
  return {
    when: when.join('\n'),
    holdWhile: `${level(0)}\nunless on (${labels}) ${pace(0)} < ${perHour} / 2`,
  };
}

export function withLabel(promql: string, label: string, value: string): string {
  return `label_replace(${indent(promql)}, "${label}", "${value}", "", "")`;
}

/** A gauge that Prometheus scrapes from a kubelet or a controller-manager, and how fast it may grow. */
export interface ScrapedClimb {
  metric: string;
  matchers?: string;
  /** `sum` adds up the gauge's series. */
  aggregate?: 'sum';
  /** `max` takes the highest value of each window, for a gauge that reads 0 when a scrape fails. */
  pick?: 'max';
  components: Component[];
  step: number;
  /** The gauge's units in one unit of the threshold. */
  scale?: number;
  perPod: number;
}

// A pod costs the controller-manager a cached object, and its kubelet workers and cgroup statistics.
export const CONTROLLER_SHARE = 1 / 32;

/** `climbing` for rules-only mode. Its value is in the threshold's unit, and a silent target holds it. */
export function scrapedClimb(query: RuleQuery, climb: ScrapedClimb): Required<Condition> {
  const { cluster, select, threshold } = query;
  const { metric, matchers, aggregate = 'max', step, scale } = climb;
  const window = Math.min(step / 4, 30 * MINUTE);
  const parts = climb.components.map((component) => {
    const kubelet = component === 'kubelet';
    const job: Job = kubelet ? 'kubelet' : 'controllerManager';
    const labels = `${cluster}, ${kubelet ? 'node' : 'instance'}`;
    const podLabels = kubelet ? labels : cluster;
    const { when, holdWhile } = climbing({
      level: floorOf(`${aggregate} by (${labels})`, select(job, metric, matchers), window, climb.pick),
      labels,
      step,
      perHour: scale ? `${threshold} * ${scale}` : threshold,
      pods: {
        level: floorOf(
          `${kubelet ? 'max' : 'sum'} by (${podLabels})`,
          select('kubelet', 'kubelet_running_pods'),
          window,
        ),
        labels: podLabels,
        each: kubelet ? climb.perPod : climb.perPod * CONTROLLER_SHARE,
      },
    });
    const named = (promql: string): string =>
      // A controller-manager's series do not name its node, so its address stands in.
      withLabel(
        kubelet ? promql : `label_replace(${indent(promql)}, "node", "$1", "instance", "(.*)")`,
        'component',
        component,
      );
    return { when: named(when), holdWhile: named(`${holdWhile}\nor ${select(job, 'up')} == 0`) };
  });
  const any = parts.map(({ when }) => when).join('\nor ');
  return {
    when: `max by (${labelsOf(query, 'process')}) (${indent(any)})${scale ? ` / ${scale}` : ''}`,
    holdWhile: parts.map(({ holdWhile }) => holdWhile).join('\nor '),
  };
}

/** The memory that rules put down to one more pod on a kubelet. */
export const BYTES_PER_POD = 3 * MiB;

/** `scrapedClimb` for a gauge in bytes, with its threshold in MiB an hour. */
export function memoryClimb(
  query: RuleQuery,
  metric: string,
  step: number,
  components: Component[] = ['kubelet', 'controller-manager'],
): Required<Condition> {
  return scrapedClimb(query, { metric, components, step, scale: MiB, perPod: BYTES_PER_POD });
}

/** Leaves out cAdvisor's series for whole pods and for their sandboxes. */
export const CONTAINERS = 'container!="", container!="POD"';

// Kubernetes makes its suffixes from an alphabet without vowels.
const GENERATED = '[b-df-hj-np-tv-z2-9]';
/** A pod's name, whose first group is the name of its workload. */
export const POD_NAME = `(.+?)((-${GENERATED}{8,10}|-[0-9]{8,10})?-${GENERATED}{5}|-[0-9]{1,4})?`;

/** Sums up containers by the workload that their pods' names give away. */
export function byWorkload(query: Query, aggregate: string, promql: string): string {
  const named = `label_replace(${indent(promql)}, "workload", "$1", "pod", "${POD_NAME}")`;
  return `${aggregate} by (${labelsOf(query, 'workload')}) (${named})`;
}

/** Containers that were OOM-killed within the last hour, by kube-state-metrics. */
export function killedLately({ cluster, select }: Query): string {
  const labels = `${cluster}, namespace, pod, container`;
  const status = (name: string, matchers?: string): string =>
    select('kubeStateMetrics', `kube_pod_container_status_${name}`, matchers);
  const restarts = status('restarts_total');
  return [
    `max by (${labels}) (`,
    `  ${status('last_terminated_reason', 'reason="OOMKilled"')} == 1`,
    `  and on (${labels}) (${restarts} > ${restarts} offset 1h or ${restarts} > 0 unless ${restarts} offset 1h and on (${cluster}, namespace, pod) ${select('kubeStateMetrics', 'kube_pod_created')} > time() - 3600)`,
    `  or ${status('terminated_reason', 'reason="OOMKilled"')} == 1 unless ${status('terminated_reason', 'reason="OOMKilled"')} offset 1h == 1`,
    ')',
  ].join('\n');
}

/** Graphs the ten that are highest at the end of the range, so that a panel stays readable in a large cluster. */
export function topTen(aggregation: string, series: string): string {
  return `${aggregation} (${series}) and topk(10, ${aggregation} (${series} @ end()))`;
}

type Caption = Pick<Panel, 'title' | 'description' | 'unit'>;

/** A graph of one of kubeleak's gauges, a line for each process in view. */
export function gaugePanel(metric: MetricDefinition, views: View[], caption: Caption): Panel {
  return { ...caption, views, legend: '{{node}}', query: (query) => `max by (node) (${own(query, metric)})` };
}

/** A rules-only graph of one of the kubelets' gauges. */
export function kubeletPanel(metric: string, caption: Caption): Omit<Panel, 'views'> {
  return {
    ...caption,
    legend: '{{node}}',
    query: ({ select }) => topTen('max by (node)', select('kubelet', metric)),
  };
}
