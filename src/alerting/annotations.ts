import { SCOPE_LABELS } from '../promql/promql.js';
import type { Alert, Evidence, Scope } from '../model/guide.js';

const SUBJECTS: Record<Scope, string> = {
  process: 'The {{ $labels.component }} on {{ $labels.node }}',
  workload: 'Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }}',
  cluster: 'kubeleak',
};

/** Keeps a user's text from being read as a Prometheus template. */
export function asText(text: string): string {
  return text.replaceAll('{{', '{{ "{{" }}');
}

/** Evidence is looked up and not carried in labels, because an alert whose labels change notifies again. */
export function describe(alert: Alert, cluster: string): string {
  const labels = [cluster, ...SCOPE_LABELS[alert.scope], ...(alert.by ?? [])];
  const sentences = (alert.evidence ?? []).map(({ query, say }) =>
    lookUp((subject) => `topk(1, ${query(subject)})`, ` ${say}`),
  );
  const start = sentences.length > 0 ? defineSubject(labels) : '';
  return `${start}${SUBJECTS[alert.scope]} ${alert.description}${sentences.join('')}`;
}

/** `members` selects the nodes that one alert stands for; `versions` has their `version` label. */
export function describeFleet(
  alert: Alert,
  cluster: string,
  members: Evidence['query'],
  versions: string,
): string {
  const byVersion = (subject: string): string =>
    `sort_desc(count by (version) (group by (${cluster}, node, version) (${versions}) and on (${cluster}, node) ${members(subject)}))`;
  return [
    defineSubject([cluster, 'cause', 'component']),
    `On {{ $value }} node(s): ${alert.summary}`,
    lookUp(byVersion, ' {{ .Value }} with kubelet {{ .Labels.version }}.'),
    ' Among them:',
    lookUp((subject) => `topk(5, ${members(subject)})`, ' {{ .Labels.node }}', 'node'),
  ].join('');
}

function defineSubject(labels: string[]): string {
  const matchers = labels.map((label) => `${label}=%q`).join(', ');
  return `{{ $subject := printf "${matchers}" ${labels.map((label) => `$labels.${label}`).join(' ')} }}`;
}

function lookUp(query: Evidence['query'], say: string, sortBy?: string): string {
  const sort = sortBy ? ` | sortByLabel "${sortBy}"` : '';
  return `{{ range printf \`${query('%[1]s')}\` $subject | query${sort} }}${say}{{ end }}`;
}
