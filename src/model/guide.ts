import type { Job, Severity } from './alerting-settings.js';

/** All that is generated for a cause: its alerts, panels and runbook. */
export interface Guide {
  alert: CauseAlert;
  /** How PromQL suspects the cause with no exporter, or why it cannot. */
  rulesOnly: RulesOnly | { cannotSee: string };
  panels: Panel[];
  runbook: Runbook;
}

/** The alert on `kubeleak_finding`. */
export interface CauseAlert extends Pick<
  Alert,
  'name' | 'severity' | 'for' | 'summary' | 'description' | 'evidence'
> {
  scope: 'process' | 'workload';
  /** Words that lead up to the finding's culprit. */
  culprit?: string;
  /** What the finding counts, in the plural. */
  items?: string;
}

export interface RulesOnly extends Pick<
  Alert,
  'for' | 'threshold' | 'precedence' | 'description' | 'condition'
> {
  /** What the rule looks for, and where it is weaker than the exporter. */
  method: string;
  panels: Omit<Panel, 'views'>[];
}

/** What one alert is about. */
export type Scope = 'process' | 'workload' | 'cluster';

export interface Alert {
  name: string;
  severity: Severity;
  /** As Prometheus writes a duration. */
  for: string;
  scope: Scope;
  cause?: string;
  /** Labels beyond the scope's that the condition keeps. Precedence holds only where they are equal. */
  by?: string[];
  threshold?: { default: number; unit: string };
  /** Left out for an alert that neither silences nor is silenced. */
  precedence?: Precedence;
  summary: string;
  /** A Prometheus template that completes a sentence about the subject: "The kubelet on a …". */
  description: string;
  evidence?: Evidence[];
  /** For the rules-only set: what the rule looks for, and where it is weaker than the exporter. */
  method?: string;
  condition: (query: RuleQuery) => Condition;
  runbook: Runbook;
}

export interface Precedence {
  /** While an alert of lower rank fires for the subject, this one is silent. */
  rank: number;
  /** And for this long afterwards, because its window still holds the growth that the other explained. */
  quietFor?: string;
}

/** A sentence of a description, left out when its query finds nothing. */
export interface Evidence {
  /** `subject` holds the matchers for the alert's subject. Only the highest result is used. */
  query: (subject: string) => string;
  /** A template in which `.Value` and `.Labels` are the result's. */
  say: string;
}

/** PromQL whose series have the labels of the alert's scope. */
export interface Condition {
  when: string;
  /** Once `when` was true, the alert stays for as long as this is. */
  holdWhile?: string;
}

/** Builds PromQL that respects the user's settings. */
export interface Query {
  /** The name of the label that tells clusters apart. */
  cluster: string;
  select: (job: Job, metric: string, matchers?: string) => string;
}

export interface RuleQuery extends Query {
  /** Text, so that the Helm chart can fill it in later. */
  threshold: string;
}

export type View = 'node' | 'controller-manager' | 'containers';

/** A graph. Its `select` is already narrowed to what the dashboard shows. */
export interface Panel {
  title: string;
  description: string;
  unit: 'bytes' | 'short' | 's';
  views: View[];
  legend: string;
  query: (query: Query) => string;
}

/** Prose is plain text, but for `code`. Commands take their subject from $NODE, $NAMESPACE and the like. */
export interface Step {
  text: string;
  command?: string;
}

export interface Runbook {
  meaning: string;
  impact: string;
  diagnosis: Step[];
  mitigation: Step[];
}
