import type { Alert, Scope } from '../model/guide.js';
import { SCOPE_LABELS } from '../promql/series.js';
import { RECORDS, type RuleSet } from './rule-types.js';

const NAME = '{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}';
const ON_NODE = '{{ with $labels.node }} on {{ . }}{{ end }}';
/** A kubelet that was given by its address may have no node. */
const NODE = '{{ or $labels.node $labels.target }}';

/** The labels that every alert of their scope has. */
const ALWAYS = ['component', 'cause', ...SCOPE_LABELS.workload];

const SUBJECTS: Record<Scope | NonNullable<Alert['about']>, string> = {
  process: `The {{ $labels.component }}${NAME}${ON_NODE}`,
  node: `Node ${NODE}`,
  runtime: `The container runtime on ${NODE}`,
  workload: 'Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }}',
  cluster: 'kubeleak',
};

/** Evidence is looked up and not carried in labels, because an alert whose labels change notifies again. */
export function describe(alert: Alert, cluster: string): string {
  const { scope, cause, about, description, by = [], evidence = [] } = alert;
  const sentence = `${SUBJECTS[about ?? scope]} ${description}`;
  if (evidence.length === 0) return sentence;
  // A workload's finding may have a closer cause than its alert.
  const fixed = scope === 'process' && cause ? { cause } : {};
  const labels = [cluster, ...SCOPE_LABELS[scope], ...(scope === 'workload' || cause ? [] : by)];
  return [
    sentence,
    defineSubject(labels, fixed),
    ...evidence.map(({ query, say }) => lookUp(`topk(1, ${query('%[1]s')})`, say)),
  ].join('\n');
}

export function describeFleet(
  { name, cause, by = [], summary }: Alert,
  set: RuleSet,
  cluster: string,
): string {
  const { versions, examples } = RECORDS[set];
  return [
    `On {{ $value }} node(s): ${summary}`,
    defineSubject([cluster, ...(cause ? [] : by)], { alertname: name }),
    `${lookUp(`sort_desc(${versions}{%s})`, '{{ .Value }} with kubelet {{ .Labels.version }}.')} Among them:`,
    lookUp(`${examples}{%s}`, '{{ .Labels.node }}', ' | sortByLabel "node"'),
  ].join('\n');
}

/** Sets `$s` to the matchers of the subject. With `index`, a missing label is empty in vmalert too. */
function defineSubject(labels: string[], fixed: Record<string, string | undefined>): string {
  const matchers = [
    ...Object.entries(fixed).map(([label, value = '']) => `${label}='${value}'`),
    ...labels.map((label) => `${label}=%q`),
  ];
  const values = labels.map((label) =>
    ALWAYS.includes(label) ? `$labels.${label}` : `(index $labels "${label}")`,
  );
  return `{{- $s := printf "${matchers.join()}" ${values.join(' ')} }}`;
}

function lookUp(query: string, say: string, sort = ''): string {
  return `{{- range printf \`${query}\` $s | query${sort} }} ${say}{{ end }}`;
}
