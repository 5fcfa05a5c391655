import type { Component } from './target.js';

/** The labels of `kubeleak_finding`: a process, a container, or (all missing) the cluster. */
export interface Subject {
  /** Only in a look back over several clusters. */
  cluster?: string;
  node?: string;
  component?: Component;
  /** The name of a process that is not known by its node. */
  target?: string;
  namespace?: string;
  /** The name of the Deployment, CronJob or the like. */
  workload?: string;
  pod?: string;
  container?: string;
  /** A time series from a file: its column's header, or its labels as text. */
  series?: string;
}
