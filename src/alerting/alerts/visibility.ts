import type { Alert, Query, Step } from '../../model/guide.js';
import { METRICS } from '../../model/metrics.js';
import { COMPLETE, HELD, labelsOf, own } from '../../promql/series.js';
import { sh } from '../../causes/advice/shell.js';

// Alerts on how well kubeleak itself can see.

const PODS = 'app.kubernetes.io/name=kubeleak';

const NAMESPACE = { variable: 'KUBELEAK_NAMESPACE' } as const;

const READ_LOG: Step = {
  text: "Read kubeleak's log, which gives each failure once, with its fix.",
  command: sh`kubectl -n ${NAMESPACE} logs -l ${PODS} --tail=50`,
};

/** A node that is not expected to answer, or whose silence is a hang and has its own alert. */
function unlessExplained(query: Query): string {
  return [
    `unless on (${query.cluster}, node) present_over_time(${own(query, METRICS.nodeExcused)}[5m])`,
    `unless on (${labelsOf(query, 'process')}) present_over_time(${HELD.process}{cause="stats-hang"}[15m])`,
  ].join('\n');
}

export const absent: Alert = {
  name: 'KubeleakAbsent',
  severity: 'warning',
  for: '15m',
  scope: 'cluster',
  summary: 'Prometheus does not scrape kubeleak.',
  description:
    'is missing from Prometheus, or one of its shards is. New leaks go unseen, and open alerts cannot resolve.',
  condition: () => ({
    when: `present_over_time(${COMPLETE}[1d]) unless ${COMPLETE}\nor absent_over_time(${COMPLETE}[1d])`,
  }),
  runbook: {
    meaning: 'Prometheus has no current series from kubeleak, or from fewer shards than there should be.',
    impact:
      'No new leak is found. Alerts that were firing keep firing until kubeleak is back and finds them clear.',
    diagnosis: [
      {
        text: 'See whether it runs. If it was OOM-killed, size it for the cluster.',
        command: `kubectl get pods -A -l ${PODS}`,
      },
      READ_LOG,
      {
        text: 'If it runs, compare the labels that Prometheus selects monitors by with those of its ServiceMonitor.',
        command: `kubectl get prometheus -A -o jsonpath='{.items[*].spec.serviceMonitorSelector}'\nkubectl get servicemonitor -A -l ${PODS} --show-labels`,
      },
    ],
    mitigation: [
      {
        text: 'Give the ServiceMonitor the missing label; kube-prometheus-stack wants `release`. Check that `alerting.selectors.kubeleak` matches the series, and that no NetworkPolicy keeps Prometheus out.',
      },
      { text: 'If you do not run the exporter, load only the rules-only file.' },
    ],
  },
};

export const watchFailing: Alert = {
  name: 'KubeleakWatchFailing',
  severity: 'warning',
  for: '30m',
  scope: 'cluster',
  by: ['source'],
  summary: 'kubeleak cannot watch nodes or pods.',
  description: 'cannot list or watch {{ $labels.source }}.',
  condition: (query) => ({
    when: `max by (${query.cluster}, source) (max_over_time(${own(query, METRICS.sourceUp, 'source=~"nodes|pods|namespaces"')}[5m])) == 0`,
  }),
  runbook: {
    meaning: "The API server refuses or does not answer kubeleak's list and watch requests.",
    impact:
      'Without nodes, new ones are not polled. Without pods, OOM kills and churn go unseen. Without namespaces, alerts lack the owner labels that come from them.',
    diagnosis: [
      READ_LOG,
      {
        text: 'Check its rights.',
        command: sh`kubectl auth can-i --list --as ${['system:serviceaccount:', NAMESPACE, ':kubeleak']}`,
      },
    ],
    mitigation: [
      {
        text: 'Grant `list` and `watch` on nodes and pods, and with `ownerLabels` on namespaces, and let the pod reach the API server. kubeleak recovers by itself.',
      },
    ],
  },
};

export const blind: Alert = {
  name: 'KubeleakBlind',
  severity: 'warning',
  for: '15m',
  scope: 'process',
  summary: 'kubeleak cannot read a node that should answer.',
  description: 'cannot be read by kubeleak, so a leak there would go unseen.',
  evidence: [
    {
      query: (subject) =>
        `count by (reason) (${METRICS.unknown.name}{${subject}, reason!~"warming-up|no-signal"})`,
      say: 'The reason is: {{ .Labels.reason }}.',
    },
  ],
  condition: (query) => {
    const labels = labelsOf(query, 'process');
    const up = own(query, METRICS.targetUp, 'path=~"/metrics|/stats/summary"');
    const failing = 'process:kubeleak_target:failing';
    // Many clusters keep their control plane out of reach.
    const neverAnswered = `present_over_time(${own(query, METRICS.targetUp, 'component!="kubelet", target=""')}[5m]) unless on (${labels}) ${own(query, METRICS.lastSuccess)} > 0`;
    const expr = `min by (${labels}) (max by (${labels}, path) (max_over_time(${up}[5m]))) == 0\nunless on (${labels}) (${neverAnswered})`;
    return { when: `${failing}\n${unlessExplained(query)}`, steps: [{ record: failing, expr }] };
  },
  runbook: {
    meaning:
      'Polls of `/metrics` or `/stats/summary` fail, though the node is Ready, is not new, and is not being deleted.',
    impact: 'Causes on this node are unknown. Its open alerts keep firing until it can be read again.',
    diagnosis: [
      READ_LOG,
      {
        text: 'Have kubeleak try each step of the way, from where it runs. Add any `--access`, `--ca-file` or `--insecure-skip-verify` that the pod has in its arguments.',
        command: ({ node }) =>
          sh`kubectl -n ${NAMESPACE} exec service/kubeleak -- kubeleak doctor --node ${node}`,
      },
    ],
    mitigation: [
      {
        text: "For `tls`: most kubelets sign their own certificates. Turn on `serverTLSBootstrap`, or choose to skip verification in kubeleak's settings.",
      },
      {
        text: 'For `forbidden` or `unauthorized`: grant `get` on `nodes/metrics` and `nodes/stats`, and turn on webhook authentication in the kubelet.',
      },
      { text: "For `connection`: open port 10250 of the node to kubeleak's pod." },
    ],
  },
};

export const statsSlow: Alert = {
  name: 'KubeleakStatsSlow',
  severity: 'warning',
  for: '30m',
  scope: 'process',
  threshold: { default: 5, unit: 'seconds at p99' },
  summary: 'A kubelet is slow to answer stats requests.',
  description: 'takes {{ $value | humanizeDuration }} to answer /stats/summary at the 99th percentile.',
  condition: (query) => {
    const labels = labelsOf(query, 'process');
    const summary = 'path="/stats/summary"';
    const buckets = query.select('kubeleak', `${METRICS.requestDuration.name}_bucket`, summary);
    const slow = 'process:kubeleak_stats_seconds:slow_p99';
    const expr = [
      `histogram_quantile(0.99, sum by (${labels}, le) (rate(${buckets}[15m]))) > ${query.threshold}`,
      `and on (${labels}) max_over_time(${own(query, METRICS.targetUp, summary)}[5m]) == 1`,
    ].join('\n');
    return { when: `${slow}\n${unlessExplained(query)}`, steps: [{ record: slow, expr }] };
  },
  runbook: {
    meaning: 'The kubelet answers `/stats/summary`, but again and again takes many seconds over it.',
    impact:
      'metrics-server gives up after 10 seconds by default, which leaves autoscalers without data. Slow stats may also come before a hang.',
    diagnosis: [
      { text: 'See whether the node is short of CPU.', command: ({ node }) => sh`kubectl top node ${node}` },
      {
        text: 'Time the runtime alone. If it is as slow, the kubelet is not at fault.',
        on: 'node',
        command: 'time crictl stats > /dev/null',
      },
    ],
    mitigation: [
      {
        text: 'Reserve CPU for the kubelet and the runtime with `kubeReserved`, or run fewer pods on the node.',
      },
      { text: 'Windows nodes are slow by nature. Raise the threshold if yours are healthy.' },
    ],
  },
};
