import { getOrMake } from '../model/collections.js';
import { COMPONENTS, KINDS } from '../model/kinds.js';
import type { Remark } from '../model/outcome.js';
import type { Gap } from '../model/report.js';
import { isSample, type Observation } from '../model/snapshot.js';
import { idOf, PATHS, type TargetId, targetKey } from '../model/target.js';
import type { Verdicts } from '../monitor/assemble.js';
import type { Monitor } from '../monitor/monitor.js';
import { listOf, plural } from '../text/format.js';

const NO_ANSWER = 'It gave no answer in the time allowed.';

/** The observations that share one clock, such as a recording's. It keeps track of which targets were ever read. */
export class Timeline {
  /** What was looked at, and how much there was of it. */
  inputs: string[] = [];
  extent?: string;
  gaps: Gap[] = [];
  first?: number;
  last = 0;
  private readonly targets = new Map<string, TargetId & { problem?: string }>();
  /** Why there are no nodes to poll, until they have once been listed. */
  private readonly discovery: { listed?: true; problem?: string } = {};

  /** `admit` gives an observation as the flags would have it, or nothing if they leave it out. */
  constructor(
    readonly monitor: Monitor,
    private readonly admit: (observation: Observation) => Observation | undefined,
    readonly cluster?: string,
  ) {}

  readonly observe = (given: Observation): void => {
    this.first ??= given.time;
    this.last = given.time;
    const observation = this.admit(given);
    if (!observation) return;
    this.track(observation);
    this.monitor.ingest(observation);
  };

  /** Notes a target that ought to answer, so that its silence is not taken for health. */
  expect(id: TargetId): { problem?: string } {
    return getOrMake(this.targets, targetKey(id), () => ({ ...idOf(id), problem: NO_ANSWER }));
  }

  get seconds(): number {
    return this.last - (this.first ?? this.last);
  }

  /** Such as `3 kubelets and 1 controller-manager`. */
  describeTargets(): string {
    const known = this.monitor.state.cluster.targets;
    const kinds = [...this.targets.values()].map((id) => (known.get(targetKey(id)) ?? id).component);
    const counts = COMPONENTS.flatMap((component) => {
      const count = kinds.filter((kind) => kind === component).length;
      const { title } = KINDS[component];
      return count > 0 ? plural(count, title, title + (title.endsWith('s') ? 'es' : 's')) : [];
    });
    return listOf(counts) || 'the cluster';
  }

  unread(): Remark[] {
    const unread = [...this.targets.values()].flatMap(({ node, component, target, problem }) =>
      problem === undefined ? [] : { name: target ?? `${node} (${component})`, detail: problem },
    );
    const { listed, problem } = this.discovery;
    if (!listed && problem !== undefined) unread.push({ name: 'the list of nodes', detail: problem });
    if (this.first === undefined && unread.length === 0)
      unread.push({ name: this.inputs.join(', '), detail: 'There was nothing to judge.' });
    return this.cluster === undefined
      ? unread
      : unread.map(({ name, detail }) => ({ name: `${name} in ${this.cluster ?? ''}`, detail }));
  }

  verdicts(): Verdicts {
    // Whoever names only applications, or gives a table, is not asking about a cluster.
    const isCluster =
      this.monitor.sources().length > 0 || [...this.targets.values()].some(({ node }) => node);
    return { ...this.monitor.verdicts(isCluster), cluster: this.cluster, gaps: this.gaps };
  }

  private track(observation: Observation): void {
    if (observation.kind === 'source' && observation.source === 'nodes') {
      if (observation.problem) this.discovery.problem = observation.problem.detail;
      else this.discovery.listed = true;
    }
    if (observation.kind === 'target-gone') this.forgetIfUnread(observation);
    if (observation.kind === 'node' && observation.type === 'DELETED')
      this.forgetIfUnread({ node: observation.node.name, component: 'kubelet' });
    if (!isSample(observation)) return;
    const target = this.expect(observation);
    const { failure, detail, page, path } = observation;
    // An answer on the probes page shows only that the kubelet is alive.
    if (target.problem === undefined || (path === PATHS.probes && !page?.series)) return;
    if (failure) target.problem = detail ?? `GET ${path} failed (${failure}).`;
    else target.problem = page?.truncated ? 'Its page was read only in part.' : undefined;
  }

  private forgetIfUnread(id: TargetId): void {
    if (this.targets.get(targetKey(id))?.problem !== undefined) this.targets.delete(targetKey(id));
  }
}
