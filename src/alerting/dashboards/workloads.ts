// The exporter has series only for the pods of a workload with a finding, so that a healthy pod costs nothing.
// Other workloads, and the time before a finding, come from cAdvisor and kube-state-metrics.
import type { Query } from '../../model/guide.js';
import { type MetricDefinition, METRICS } from '../../model/metrics.js';
import { POD_SUFFIX, TEMPLATE_HASH } from '../../model/workload-names.js';
import { CONTAINERS, withSidecars, withWorkload } from '../../promql/containers.js';
import { own } from '../../promql/series.js';
import type { RuleSettings } from '../settings.js';
import { type Board, inCluster, type Mark, type Variable } from './board.js';
import { UIDS } from './links.js';
import { figure, graph, list, type PanelBuilder, withLimit } from './panels.js';
import { containerFindings } from './tables.js';

const RSS = 'container_memory_rss';
const IN_NAMESPACE = 'namespace="$namespace"';

/** Only the exporter knows a pod's workload. Elsewhere, the pod's name tells. */
function inWorkload(settings: RuleSettings, ...more: string[]): Query {
  return inCluster(settings, (job) => [
    IN_NAMESPACE,
    job === 'kubeleak' ? 'workload="$workload"' : `pod=~"$workload${POD_SUFFIX}"`,
    ...more,
  ]);
}

export function workloads(settings: RuleSettings): Board {
  const query = inWorkload(settings, 'container=~"$container"');
  return {
    uid: UIDS.workloads,
    title: 'kubeleak / Workloads',
    description: "One workload's pods against their memory limits, with its kills, rollouts and findings.",
    variables: variables(settings),
    marks: marks(query),
    links: [
      {
        title: 'Status page',
        url: `${settings.page}/workload?namespace=\${namespace:percentencode}&name=\${workload:percentencode}`,
        external: true,
      },
    ],
    lines: [figures(query), ...graphs(query), [containerFindings(query, settings)]],
  };
}

/** What has memory now, and what had a finding at any time in view. */
function variables(settings: RuleSettings): Variable[] {
  const choice = (name: string, query: Query, named = (promql: string): string => promql): Variable => {
    const found = `present_over_time(${own(query, METRICS.finding, 'container!=""')}[$__range])`;
    const running = named(query.select('cadvisor', RSS, CONTAINERS));
    return { name, query: `query_result(group by (${name}) (${found} or ${running}))`, choose: 'one' };
  };
  return [
    choice('namespace', inCluster(settings)),
    choice(
      'workload',
      inCluster(settings, () => [IN_NAMESPACE]),
      withWorkload,
    ),
    { ...choice('container', inWorkload(settings)), choose: 'many' },
  ];
}

function figures(query: Query): PanelBuilder[] {
  return [
    figure({
      title: 'Growth in an hour',
      description: 'The rate of the leak that kubeleak has found, in the pod where it is fastest.',
      unit: 'bytes',
      otherwise: 'No leak reported',
      expr: `max(${own(query, METRICS.findingMemoryGrowth)}) * 3600`,
    }),
    figure({
      title: 'Time left',
      description:
        "Until the first pod reaches its limit, or its node's memory runs out, at the present rate.",
      unit: 's',
      otherwise: 'No forecast',
      expr: `clamp_min(min(${own(query, METRICS.findingExhaustion)}) - time(), 0)`,
    }),
  ];
}

function graphs(query: Query): PanelBuilder[][] {
  const each = (promql: string): string => `max by (pod, container) (${promql})`;
  const either = (metric: MetricDefinition, scraped: string): string =>
    `${each(own(query, metric))} or ${each(scraped)}`;
  const cadvisor = (metric: string): string => query.select('cadvisor', metric, CONTAINERS);
  const memory = either(METRICS.containerMemory, cadvisor(RSS));
  const limit = either(
    METRICS.containerLimit,
    withSidecars(query, (state) => state('resource_limits', 'resource="memory"')),
  );
  const againstLimit = (title: string, description: string, expr: string): PanelBuilder =>
    withLimit(graph({ title, description, unit: 'bytes', legend: '{{pod}}', expr }), `max(${limit})`)
      .repeat('container')
      .repeatDirection('h')
      .maxPerRow(2);
  const trend = (series: string): string => each(`deriv(${series}[1h])`);
  return [
    [
      againstLimit(
        'Memory of $container',
        'Anonymous memory of each pod, which the kernel cannot take back. A leak raises its floor. The limit is the highest of the pods.',
        memory,
      ),
    ],
    [
      againstLimit(
        'Working set of $container',
        'What counts against the limit: anonymous memory, and also tmpfs, kernel memory and the page cache in use.',
        either(METRICS.containerWorkingSet, cadvisor('container_memory_working_set_bytes')),
      ),
    ],
    [
      graph({
        title: 'Share of the limit',
        description: "Each pod's anonymous memory over its own limit. Empty for a container with no limit.",
        unit: 'percentunit',
        legend: '{{pod}} {{container}}',
        expr: `(${memory}) / (${limit})`,
      }),
      list({
        title: 'Trend of each pod',
        description:
          'The slope of anonymous memory over the last hour. It is no verdict: restarts and load move it too.',
        labels: ['pod', 'container'],
        values: [
          {
            name: 'growth in an hour',
            expr: `(${trend(cadvisor(RSS))} or ${trend(own(query, METRICS.containerMemory))}) * 3600`,
          },
        ],
        unit: 'bytes',
      }),
    ],
  ];
}

function marks(query: Query): Mark[] {
  const killed = withSidecars(
    query,
    (state) =>
      `${state('status_last_terminated_timestamp')} and on (pod, container) ${state('status_last_terminated_reason', 'reason="OOMKilled"')} == 1`,
  );
  const kills = (promql: string): string => `max by (pod, container) (${promql})`;
  return [
    {
      name: 'OOM kill',
      color: 'red',
      expr: `(${kills(own(query, METRICS.containerLastKill))} or ${kills(killed)}) * 1000`,
      text: '{{pod}} {{container}}',
      valueIsTime: true,
    },
    { name: 'Rollout', color: 'blue', expr: rollouts(query), text: '{{container}} {{image}}' },
    {
      name: 'Finding',
      color: 'orange',
      expr: `min by (cause, container) (${own(query, METRICS.findingSince)}) * 1000`,
      text: '{{cause}} in {{container}}',
      valueIsTime: true,
    },
  ];
}

/** The first pod with an image, or of a ReplicaSet, that the workload has not had in the hour before. */
function rollouts(query: Query): string {
  const revisions = (read: (series: string) => string): string => {
    const listed = read(query.select('kubeStateMetrics', 'kube_pod_container_info'));
    const images = `${read(own(query, METRICS.containerInfo))} or label_replace(${listed}, "image", "$1", "image_spec", "(.+)")`;
    return `group by (container, image, revision) (label_replace(${images}, "revision", "$1", "pod", ".+(${TEMPLATE_HASH})-.{5}"))`;
  };
  const before = revisions((series) => `present_over_time(${series}[1h] offset $__interval)`);
  return `${revisions((series) => series)} unless ${before} and on (container) ${before}`;
}
