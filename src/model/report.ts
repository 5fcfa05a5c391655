import type { Signal } from './signals.js';
import type { Failure } from './snapshot.js';
import type { Component } from './target.js';

/** The labels of `kubeleak_finding`: a process, a container, or (all missing) the cluster. */
export interface Subject {
  node?: string;
  component?: Component;
  /** The name of a process that is not known by its node. */
  target?: string;
  namespace?: string;
  /** The name of the Deployment, CronJob or the like. */
  workload?: string;
  pod?: string;
  container?: string;
}

export type Json = string | number | boolean | null | undefined | Json[] | { [key: string]: Json };

export type { Signal };

export interface KnownBug {
  /** Such as `kubernetes/kubernetes#73587`. */
  issue: string;
  url: string;
  title: string;
  fixedIn: string;
}

/** What a cause says when it detects. Prose is plain text and may hold any name from the cluster. */
export interface Diagnosis {
  summary: string;
  evidence: Record<string, Json>;
  remedy: string;
  /** Shell commands, already quoted, in the order to run them. */
  commands: string[];
  /** A YAML fragment for Prometheus's `metric_relabel_configs`. */
  relabelRule?: string;
  /** A short, steady name for what is at fault: a family, a kind of stream, an owner, the hung paths. */
  culprit?: string;
  /** The history that shows it best. */
  signal?: Signal;
  /** Growth of memory. */
  bytesPerSecond?: number;
  /** Growth of what the cause counts: streams, series, descriptors, goroutines or deleted pods. */
  itemsPerSecond?: number;
  /** When the node's memory or the limit is expected to run out. */
  exhaustion?: number;
  suggestedLimitBytes?: number;
  knownBug?: KnownBug;
}

/** One episode of one cause on one subject. */
export interface Finding extends Diagnosis {
  cause: string;
  subject: Subject;
  /** The first detection, not a back-dated onset. */
  since: number;
  until?: number;
}

export type UnknownReason = Failure | 'warming-up' | 'no-signal' | 'stale' | 'no-limit' | 'few-samples';

/** A cause that cannot be judged now. A finding that was open stays open meanwhile. */
export interface Unknown {
  cause: string;
  subject: Subject;
  reason: UnknownReason;
  detail: string;
}

export interface Report {
  time: number;
  /** Open findings first, the most urgent on top; then those that ended. */
  findings: Finding[];
  unknown: Unknown[];
}
