import type { Job, JobSelector, ScrapedJob, Severity } from './alerting-settings.js';
import type { Traits } from './kinds.js';
import type { Finding } from './report.js';
import type { Need, Word } from './shell.js';
import type { Runtime } from './signals.js';
import type { Component } from './target.js';

/** All that is generated for a cause: its alerts, panels and runbook. */
export interface Guide<Facts = unknown> {
  alert: CauseAlert;
  /** How PromQL suspects the cause with no exporter, or why it cannot. */
  rulesOnly: RulesOnly | { cannotSee: string };
  panels: Panel[];
  runbook: Runbook<Facts>;
}

/** The alert on `kubeleak_finding`. */
export interface CauseAlert extends Pick<
  Alert,
  'name' | 'severity' | 'for' | 'summary' | 'about' | 'description' | 'evidence' | 'threshold'
> {
  scope: 'process' | 'workload';
  /** Words that lead up to the finding's culprit. */
  culprit?: string;
  /** What the finding counts, in the plural. */
  items?: string;
  /** The figure that is held against the threshold. Without this, every finding alerts. */
  urgency?: 'memory-rate' | 'item-rate' | 'days-left';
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
  /** What the description names first, where a kubelet only reports on it. */
  about?: 'node' | 'runtime';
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
  /** The recording rules that those read, each after the ones that it reads. Equal ones are written once. */
  steps?: RecordedStep[];
}

export interface RecordedStep {
  record: string;
  expr: string;
  labels?: Record<string, string>;
  /** It is written with the other steps of this stage, for all alerts, and not beside its own alert. */
  stage?: 'figures' | 'urgency' | 'urgent' | 'floors' | 'growth';
}

/** Builds PromQL that respects the user's settings. */
export interface Query {
  /** The name of the label that tells clusters apart. */
  cluster: string;
  select: (job: Job | JobSelector, metric: string, matchers?: string) => string;
  jobs: Each<ScrapedJob>;
  /** The same series by fewer selectors, for where it does not matter which job is which. */
  allJobs: Each<JobSelector>;
}

/** Joins a text for each item of a list. Not an array, because the Helm chart knows the list only when it installs. */
export type Each<Item> = (write: (item: Item) => string) => string;

export interface RuleQuery extends Query {
  /** A short name of the alert, such as `heap-leak`, which tells its recorded series from those of others. */
  check: string;
  /** Text, so that the Helm chart can fill it in later. */
  threshold: string;
}

export type View = 'node' | 'controller-manager' | 'containers';

/** A graph. Its `select` is already narrowed to what the dashboard shows. */
export interface Panel {
  title: string;
  description: string;
  unit: 'bytes' | 'short' | 's' | 'percentunit';
  views: View[];
  legend: string;
  query: (query: Query) => string;
}

/** The subject, as words of a command. Each is its real name or, where that is not known, a variable. */
export interface Names extends Record<
  'node' | 'namespace' | 'kind' | 'workload' | 'pod' | 'container' | 'limit',
  Word
> {
  component: Component;
  /** The component's executable, if it has a known one. */
  program?: Word;
  /** It was given by address, so it may be in no cluster. */
  byAddress: boolean;
  /** The subject is a container, and the process is its first. */
  inPod: boolean;
  traits: Traits;
}

export interface Command {
  /** Safe to paste into bash or zsh, so it has no comment. */
  run: string;
  /** By default the workstation. `host` is wherever a process runs that kubeleak knows only by its address. */
  on?: 'workstation' | 'node' | 'host';
  needs?: Need[];
}

/** YAML for Prometheus's `metric_relabel_configs`, or for a Kubernetes manifest. */
export interface Snippet {
  use: 'relabel' | 'manifest';
  yaml: string;
}

// Declared as a method, whose parameters may be narrowed, so that causes with different facts fit in one list.
type Template<Given extends unknown[], Result> = { of(...given: Given): Result }['of'];

/** One thing to do. Prose is plain text, but for `code`. A runbook has no facts and no finding to go by. */
export interface Step<Facts = unknown> extends Omit<Command, 'run'> {
  text: string | Template<[facts: Facts | undefined], string>;
  command?:
    | string
    | Template<
        [names: Names, facts: Facts | undefined, finding: Finding | undefined],
        Command | string | undefined
      >;
  snippet?: Template<[facts: Facts, finding: Finding | undefined], Snippet | undefined>;
  /** A finding has the step only if this holds. A runbook always has it. */
  when?: Template<[facts: Facts, finding: Finding], boolean>;
  /** A finding lacks the step if this holds. One that has no facts, as from saved files, keeps it. */
  unless?: Template<[facts: Facts], boolean>;
  /** It serves to find the function, so a finding that names one leaves it out. */
  findsFunction?: true;
  /** It restarts something for relief, so a finding that has ended leaves it out. */
  restarts?: true;
  /** The kinds of process that it is for; by default all. */
  kinds?: Component[];
  /** The runtimes that it is for; by default all. A runbook has those for Go. */
  runtimes?: Runtime[];
  only?: 'finding' | 'runbook';
}

/** The one list of advice, from which come both a finding's remedy and an alert's runbook. */
export interface Runbook<Facts = unknown> {
  meaning: string;
  impact: string;
  diagnosis: Step<Facts>[];
  mitigation: Step<Facts>[];
}
