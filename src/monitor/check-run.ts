import { COMPONENTS, KINDS } from '../model/kinds.js';
import type { Outcome } from '../model/outcome.js';
import type { WantedProfile } from '../model/profile.js';
import type { Settings } from '../model/settings.js';
import { isSample, type Observation } from '../model/snapshot.js';
import { idOf, PATHS, type TargetId, targetKey } from '../model/target.js';
import { plural } from '../text/format.js';
import { createMonitor } from './monitor.js';

export interface CheckRun {
  ingest: (snapshot: Observation) => void;
  /** Notes a target that ought to answer, so that its silence is not taken for health. */
  expect(target: TargetId): void;
  /** Such as `3 kubelets and 1 controller-manager`. */
  targets(): string;
  /** Seconds from the first snapshot to the last. */
  span(): number;
  /** That of the last snapshot. */
  lastTime(): number | undefined;
  targetIds(): TargetId[];
  wantedProfiles(): WantedProfile[];
  conclude(sources: string[], now?: number): Outcome;
}

/** Runs snapshots through the same monitor as `serve`, and keeps track of which targets were ever read. */
export function startCheck(
  { causes, ownerLabels, metrics }: Settings,
  killsSince?: number,
  soak = false,
): CheckRun {
  const monitor = createMonitor({ causes, ownerLabels, metrics, killsSince, soak, keepEnded: true });
  const targets = new Map<string, TargetId & { problem?: string }>();
  let first: number | undefined;
  let last = 0;
  /** Why there are no nodes to poll, until they have once been listed. */
  const discovery: { listed?: true; problem?: string } = {};

  function expect(id: TargetId): { problem?: string } {
    const target = targets.get(targetKey(id)) ?? {
      ...idOf(id),
      problem: 'It gave no answer in the time allowed.',
    };
    targets.set(targetKey(id), target);
    return target;
  }

  function forgetIfUnread(id: TargetId): void {
    if (targets.get(targetKey(id))?.problem !== undefined) targets.delete(targetKey(id));
  }

  function track(snapshot: Observation): void {
    if (snapshot.kind === 'source' && snapshot.source === 'nodes') {
      if (snapshot.problem) discovery.problem = snapshot.problem.detail;
      else discovery.listed = true;
    }
    if (snapshot.kind === 'target-gone') forgetIfUnread(snapshot);
    if (snapshot.kind === 'node' && snapshot.type === 'DELETED')
      forgetIfUnread({ node: snapshot.node.name, component: 'kubelet' });
    if (!isSample(snapshot)) return;
    const target = expect(snapshot);
    const { failure, detail, page, path } = snapshot;
    // An answer on the probes page shows only that the kubelet is alive.
    if (target.problem === undefined || (path === PATHS.probes && !page?.series)) return;
    if (failure) target.problem = detail ?? `GET ${path} failed (${failure}).`;
    else target.problem = page?.truncated ? 'Its page was read only in part.' : undefined;
  }

  return {
    expect,
    ingest(snapshot) {
      first ??= snapshot.time;
      last = snapshot.time;
      track(snapshot);
      monitor.ingest(snapshot);
    },
    targets() {
      const kinds = [...targets.values()].map((id) => monitor.state.cluster.targets.get(targetKey(id)) ?? id);
      const counts = COMPONENTS.flatMap((component) => {
        const count = kinds.filter((kind) => kind.component === component).length;
        const { title } = KINDS[component];
        return count > 0 ? plural(count, title, title + (title.endsWith('s') ? 'es' : 's')) : [];
      });
      return new Intl.ListFormat('en-GB').format(counts) || 'the cluster';
    },
    span: () => last - (first ?? last),
    lastTime: () => (first === undefined ? undefined : last),
    wantedProfiles: () => monitor.wantedProfiles(),
    targetIds: () => monitor.targetIds(),
    conclude(sources, now = last) {
      monitor.advance(now);
      const unread = [...targets.values()].flatMap(({ node, component, target, problem }) =>
        problem === undefined ? [] : { name: target ?? `${node} (${component})`, detail: problem },
      );
      if (!discovery.listed && discovery.problem !== undefined) {
        unread.push({ name: 'the list of nodes', detail: discovery.problem });
      }
      if (first === undefined && unread.length === 0)
        unread.push({ name: sources.join(', '), detail: 'There was nothing to judge.' });
      const report = monitor.report();
      // Whoever names only applications is not asking about a cluster.
      const named = targets.size > 0 && [...targets.values()].every(({ node }) => node === '');
      if (named && monitor.sources().length === 0)
        report.unknown = report.unknown.filter(({ subject }) => subject.component !== undefined);
      return { report, sources, unread, goroutineDumps: [] };
    },
  };
}
