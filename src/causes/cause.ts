import type { ClusterHistory } from '../history/cluster.js';
import type { ContainerHistory } from '../history/container.js';
import type { Growth } from '../history/growth.js';
import type { PodHistory } from '../history/pods.js';
import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import type { Diagnosis, UnknownReason } from '../model/report.js';
import type { Component } from '../model/target.js';
import type { Option } from './option.js';
import type { Wording } from './wording.js';

/** What a cause wants back when it next judges a finding that is still open. */
export interface FollowUp {
  growth?: Growth;
  /** Which of its signals grew. */
  signal?: string;
  confirmedAt?: number;
  /** The fault is on its way out, so this is not the diagnosis to remember it by. */
  fading?: boolean;
  /** It has been too short to distort anything, so the history before it still counts. */
  brief?: boolean;
}

/** Without `Facts`, a verdict that detects nothing. */
export type Verdict<Facts = never> =
  | { state: 'detected'; diagnosis: Diagnosis<Facts>; followUp: FollowUp }
  /** `mistaken` withdraws an open finding: what looked like the fault has turned out not to be it. */
  | { state: 'clear'; mistaken?: true }
  | { state: 'unknown'; reason: UnknownReason; detail: string };

export const CLEAR: Verdict = { state: 'clear' };

export function detected<Facts>(diagnosis: Diagnosis<Facts>, followUp: FollowUp = {}): Verdict<Facts> {
  return { state: 'detected', diagnosis, followUp };
}

export function unknown(reason: UnknownReason, detail: string): Verdict {
  return { state: 'unknown', reason, detail };
}

export interface Context {
  now: number;
  /** The time of the poll that prompts this, if one does. A series that ends earlier has been judged already. */
  newsAt?: number;
  cluster: ClusterHistory;
  /** What came before is accounted for, by an earlier finding of this cause or of one that it yields to. */
  notBefore: number;
  /** Present while this cause has a finding open on the subject. */
  open?: FollowUp;
}

export interface Container extends Readonly<
  Pick<ContainerHistory, 'name' | 'limitBytes' | 'life' | 'kills'>
> {
  pod: PodHistory;
}

/** One way to lose memory. Its judges are pure: they do no I/O and read no clock. */
export interface Cause<Key extends string = string, Facts = unknown> {
  id: string;
  description: string;
  wording: Wording<Facts>;
  /** Its alerts, panels and advice. */
  guide: Guide<Facts>;
  options: Record<Key, Option>;
  /** More specific causes, listed earlier. While one has a finding on the subject, this one is silent. */
  yieldsTo?: string[];
  /** Its fault distorts what the causes that yield to it read, so they are unknown rather than clear. */
  blinds?: true;
  /** The processes that `judgeProcess` is asked about. */
  components: Component[];
  judgeProcess?(
    target: TargetHistory,
    options: Record<Key, number>,
    context: Context,
  ): Verdict<NoInfer<Facts>>;
  judgeContainer?(
    container: Container,
    options: Record<Key, number>,
    context: Context,
  ): Verdict<NoInfer<Facts>>;
  /** Says when the cluster gives it nothing to judge. */
  judgeCluster?(cluster: ClusterHistory): Verdict;
}

export function defineCause<Key extends string, Facts>(cause: Cause<Key, Facts>): Cause<Key, Facts> {
  return cause;
}
