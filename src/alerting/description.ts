import { DUE, SCOPE_LABELS } from '../promql/series.js';
import type { Alert, Evidence, Scope } from '../model/guide.js';
import { METRICS } from '../model/metrics.js';
import type { RuleSet } from './rule-types.js';

const SUBJECTS: Record<Scope, string> = {
  process:
    'The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }}',
  workload: 'Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }}',
  cluster: 'kubeleak',
};

/** Series with each kubelet's `version`. */
const VERSIONS: Record<RuleSet, string> = {
  exporter: `${METRICS.targetInfo.name}{component="kubelet"}`,
  rulesOnly: 'label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")',
};

/** Evidence is looked up and not carried in labels, because an alert whose labels change notifies again. */
export function describe(alert: Alert, cluster: string): string {
  // A workload's finding may have a closer cause than its alert.
  const labels = [
    cluster,
    ...SCOPE_LABELS[alert.scope],
    ...(alert.scope === 'workload' ? [] : (alert.by ?? [])),
  ];
  const sentences = (alert.evidence ?? []).map(({ query, say }) =>
    lookUp((subject) => `topk(1, ${query(subject)})`, ` ${say}`),
  );
  const start = sentences.length > 0 ? defineSubject(labels) : '';
  return `${start}${SUBJECTS[alert.scope]} ${alert.description}${sentences.join('')}`;
}

export function describeFleet(alert: Alert, set: RuleSet, cluster: string): string {
  const members = (subject: string): string => `${DUE}{alertname="${alert.name}", ${subject}}`;
  const byVersion = (subject: string): string =>
    `sort_desc(count by (version) (group by (${cluster}, node, version) (${VERSIONS[set]}) and on (${cluster}, node) ${members(subject)}))`;
  return [
    defineSubject([cluster, 'cause', 'component']),
    `On {{ $value }} node(s): ${alert.summary}`,
    lookUp(byVersion, ' {{ .Value }} with kubelet {{ .Labels.version }}.'),
    ' Among them:',
    lookUp((subject) => `topk(5, ${members(subject)})`, ' {{ .Labels.node }}', 'node'),
  ].join('');
}

/** With `index`, a missing label is empty in vmalert too. */
function defineSubject(labels: string[]): string {
  const matchers = labels.map((label) => `${label}=%q`).join(', ');
  return `{{ $subject := printf "${matchers}" ${labels.map((label) => `(index $labels "${label}")`).join(' ')} }}`;
}

function lookUp(query: Evidence['query'], say: string, sortBy?: string): string {
  const sort = sortBy ? ` | sortByLabel "${sortBy}"` : '';
  return `{{ range printf \`${query('%[1]s')}\` $subject | query${sort} }}${say}{{ end }}`;
}
