import type { ClusterHistory } from '../history/cluster.js';
import type { ContainerHistory } from '../history/container.js';
import type { PodHistory } from '../history/pods.js';
import type { TargetHistory } from '../history/target.js';
import type { WorkloadHistory } from '../history/workloads.js';
import type { Guide } from '../model/guide.js';
import type { Cost } from '../model/kinds.js';
import type { Diagnosis, Finding, NewImage, Unknown, UnknownReason } from '../model/report.js';
import type { Shortage } from '../model/shortage.js';
import type { SavedBreakdowns, SeriesId } from '../model/snapshot.js';
import type { Component } from '../model/target.js';
import type { Policy } from '../trend/policies.js';
import type { Claim } from '../trend/load.js';
import type { Growth } from '../trend/trend.js';
import type { Option } from './option.js';
import type { InProfiles } from '../profiles/proof.js';
import type { Wording } from './wording.js';

/** What a cause wants back when it next judges a finding that is still open. */
export interface FollowUp {
  growth?: Growth;
  timeLeftRange?: Finding['timeLeftRange'];
  /** Which of its signals grew. */
  signal?: string;
  /** What the things that it counts usually add to memory, per second. */
  needs?: number;
  /** Only the other pods of its workload prove it. */
  inferredFromReplicas?: boolean;
  confirmedAt?: number;
  leaked?: NewImage['leaked'];
  /** The fault is on its way out, so this is not the diagnosis to remember it by. */
  fading?: boolean;
  /** It has been too short to distort anything, so the history before it still counts. */
  brief?: boolean;
  /** Only saved profiles show it, so it hides nothing in the metrics. */
  fromProfiles?: boolean;
}

/** Without `Facts`, a verdict that detects nothing. */
export type Verdict<Facts = never> =
  /** `cause` is given where profiles show that the growth is another cause's. */
  | { state: 'detected'; diagnosis: Diagnosis<Facts>; followUp: FollowUp; cause?: string }
  /** `mistaken` withdraws an open finding: what looked like the fault has turned out not to be it. */
  | { state: 'clear'; mistaken?: true; newImage?: NewImage }
  /** Keeps an open finding, though what leaked is gone for now: it is too soon to say that the leak is. */
  | { state: 'recovering'; newImage?: NewImage }
  /** `neverRead` says that nothing at all has come from where the cause looks. */
  | ({ state: 'unknown'; neverRead?: true } & Omit<Unknown, 'cause' | 'subject'>);

export const CLEAR: Verdict = { state: 'clear' };

export const RECOVERING: Verdict = { state: 'recovering' };

export function detected<Facts>(diagnosis: Diagnosis<Facts>, followUp: FollowUp = {}): Verdict<Facts> {
  return { state: 'detected', diagnosis, followUp };
}

export function unknown(reason: UnknownReason, detail: string): Verdict {
  return { state: 'unknown', reason, detail };
}

/** What can grow in a process or beside it. */
export type Quantity = Cost | 'threads' | 'streams' | 'runtimeBytes';

/** Something that a cause counts, and what one of them usually costs of the quantities that later causes watch. */
export interface Counted extends Pick<Claim, 'series' | 'minPerSecond'> {
  usual: Partial<Record<Quantity, number>>;
  /** The most that one can cost, as a multiple of the usual, where that is known closely. */
  margin?: number;
}

export interface Context {
  now: number;
  /** The time of the poll that prompts this, if one does. A series that ends earlier has been judged already. */
  sampleTime?: number;
  cluster: ClusterHistory;
  /** What came before is accounted for, by an earlier finding of this cause or of one that it yields to. */
  notBefore: number;
  /** Present while this cause has a finding open on the subject. */
  open?: FollowUp;
  /** What the earlier causes count in this process, whether or not they have a finding yet. */
  counted: () => Counted[];
  /** The findings that other causes have open on the subject. */
  others: () => (FollowUp & { cause: string })[];
  /** The leaks that are open in the pods of this container's workload, if any is. */
  replicas?: FollowUp[];
  policy: Policy;
}

/** Under a limit that its pod's containers share, `limitBytes` is what the others leave. */
export interface Container extends Readonly<
  Pick<ContainerHistory, 'name' | 'image' | 'limitBytes' | 'life' | 'kills' | 'setup'>
> {
  pod: PodHistory;
  workload?: WorkloadHistory;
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
  /** What it counts. The later causes leave to it the growth that this explains. */
  counts?(
    target: TargetHistory,
    options: Record<Key, number>,
    context: Pick<Context, 'cluster' | 'open'>,
  ): Counted[];
  /** Its finding on a pod that is replaced passes to the new one. */
  outlivesPod?: true;
  /** `judgeContainer` is asked about the time series that show this, and only about those unless it is `container`. */
  judgesSeries?: SeriesId['shows'];
  /** For a time series, these stand in for the defaults of `options`. */
  seriesOptions?: Record<string, Option>;
  inProfiles?: InProfiles;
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
  /** Asked about a node on which containers have died because it ran out of memory. */
  judgeNode?(shortage: Shortage, options: Record<Key, number>, context: Context): Verdict<NoInfer<Facts>>;
  judgeBreakdowns?(saved: SavedBreakdowns): Verdict<NoInfer<Facts>>;
  /** Says when the cluster gives it nothing to judge. */
  judgeCluster?(cluster: ClusterHistory): Verdict;
}

export function defineCause<Key extends string, Facts>(cause: Cause<Key, Facts>): Cause<Key, Facts> {
  return cause;
}
