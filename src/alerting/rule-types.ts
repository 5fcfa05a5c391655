export type RuleSet = 'exporter' | 'rulesOnly';

export interface RecordingRule {
  record: string;
  expr: string;
  labels?: Record<string, string>;
  /** The alert that alone needs it, and with which it is switched off. Prometheus is not given this. */
  serves?: string;
}

export interface AlertingRule {
  alert: string;
  expr: string;
  for: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

export type Rule = RecordingRule | AlertingRule;

export interface RuleGroup {
  /** What the group does. It is written above it, as a YAML comment. */
  comment: string;
  name: string;
  interval: string;
  rules: Rule[];
}

/** The series that lead from an alert's condition to its rule. Each has the label `alertname`. */
interface Records {
  /** The condition holds, and no other alert has taken its place. Its value is the one that the description quotes. */
  due: string;
  /** Those that are due and fire, alone or as part of a fleet. */
  firing: string;
  /** After the scope and a colon: the subjects for which the alerts of a `rank` must give way to others. */
  outranked: string;
  /** The alerts about processes that are to be raised: for one process, or for a fleet. */
  process: string;
  fleet: string;
  /** For a fleet's description: how many of its nodes have each version of the kubelet, and five of them. */
  versions: string;
  examples: string;
}

function records(metric: string): Records {
  return {
    due: `subject:${metric}:due`,
    firing: `subject:${metric}:firing`,
    outranked: `${metric}:outranked`,
    process: `process:${metric}:raised`,
    fleet: `fleet:${metric}:raised`,
    versions: `fleet:${metric}:versions`,
    examples: `fleet:${metric}:examples`,
  };
}

/** Each set has its own, since both may be loaded. */
export const RECORDS: Record<RuleSet, Records> = {
  exporter: records('kubeleak_alert'),
  rulesOnly: records('kubeleak_suspect'),
};
