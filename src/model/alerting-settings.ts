import { COMPONENTS } from './kinds.js';
import type { Component } from './target.js';

export const SEVERITIES = ['critical', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What a user may change of one alert. */
export interface AlertTuning {
  enabled?: boolean;
  threshold?: number;
  /** As Prometheus writes a duration. */
  for?: string;
  severity?: Severity;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  annotationTemplates?: Record<string, string>;
}

/** The scrape jobs that rules and dashboards read. */
export type Job = 'kubeleak' | 'kubelet' | 'cadvisor' | 'controllerManager' | 'kubeStateMetrics';

/** Everything that `generate` reads from the config. */
export interface AlertingSettings {
  /** By alert name. */
  alerts: Record<string, AlertTuning>;
  /** PromQL label matchers, such as `job="kubelet"`. May be empty. */
  selectors: Record<Job, string>;
  /** The matchers of other processes' jobs, by name. An empty one is off. */
  jobs: Record<string, string>;
  clusterLabel: string;
  /** How often the rules are evaluated, as Prometheus writes a duration. */
  interval: string;
  /** From this many nodes with the same alert, one alert stands for them all. */
  manyNodes: number;
  /** The alert's name replaces `{alert}` in it, or else is appended. */
  runbookUrl?: string;
  /** The status page, as the receivers of alerts reach it. */
  url?: string;
  /** For every alert. Unlike `annotations`, Prometheus fills these in. */
  annotationTemplates: Record<string, string>;
  resource: { name: string; namespace?: string; labels: Record<string, string> };
}

export interface JobSelector {
  matchers: string;
}

/** A scrape job of processes other than kubelets and controller-managers. */
export interface ScrapedJob extends JobSelector {
  name: string;
  component: Component;
}

/** The components that a job is taken for when it has their name. */
export const JOB_COMPONENTS = COMPONENTS.filter(
  (name) => name !== 'kubelet' && name !== 'controller-manager',
);

/** The jobs that are on, in order of name. */
export function scrapedJobs({ jobs }: AlertingSettings): ScrapedJob[] {
  return Object.keys(jobs)
    .sort()
    .flatMap((name) => {
      const component = JOB_COMPONENTS.find((known) => known === name) ?? 'process';
      return jobs[name] ? [{ name, component, matchers: jobs[name] }] : [];
    });
}
