import { judgeStacks } from '../../cli/check/stacks.js';
import type { GoroutineDump } from '../../formats/goroutines.js';
import type { Objects } from '../../formats/objects.js';
import type { MetricsPage } from '../../model/census.js';
import { merge, type Outcome } from '../../model/outcome.js';
import type { Finding } from '../../model/report.js';
import type { Settings } from '../../model/settings.js';
import type { Snapshot } from '../../model/snapshot.js';
import { type Component, type Path, PATHS } from '../../model/target.js';
import { startCheck } from '../../monitor/check-run.js';

/** A saved response. `name` stands for its node until something better is known. */
export type Dump = { name: string } & ({ page: MetricsPage } | { goroutines: GoroutineDump } | Objects);

const CONTROLLER_FAMILY =
  /^(?:node_collector_|(?:\w+_)?controller_|attachdetach_|garbage_?collector|deployment_depth$|leader_election_)/;
const CONTROLLER_QUEUES = new Set(['deployment', 'replicaset', 'daemonset', 'job', 'noexec_taint_pod']);

/** A page does not say who served it, or where, but its families do. */
export function originOf({ families, vitals }: MetricsPage): { component: Component; path: Path } {
  const has = (pattern: RegExp): boolean => families.some(({ name }) => pattern.test(name));
  if (has(/^kubelet_/)) return { component: 'kubelet', path: PATHS.metrics };
  if (has(/^(?:cadvisor_version_info|container_memory_)/))
    return { component: 'kubelet', path: PATHS.cadvisor };
  if (has(/^prober_/) && !has(/^go_/)) return { component: 'kubelet', path: PATHS.probes };
  const controls =
    has(CONTROLLER_FAMILY) || vitals.queueDepths?.some(([queue]) => CONTROLLER_QUEUES.has(queue));
  return { component: controls ? 'controller-manager' : 'kubelet', path: PATHS.metrics };
}

/** What would be the same target's same path, if two dumps came from one node. */
function slotOf(dump: Dump): string | undefined {
  if ('page' in dump) return Object.values(originOf(dump.page)).join();
  return 'summary' in dump ? PATHS.summary : undefined;
}

/** The one node that all the dumps can be taken to come from, if `--node` or a summary names it. */
function commonNode(dumps: Dump[], { cluster }: Settings): string | undefined {
  const slots = dumps.flatMap((dump) => slotOf(dump) ?? []);
  if (new Set(slots).size < slots.length) return undefined;
  if (cluster.nodes.length === 1) return cluster.nodes[0];
  return dumps.flatMap((dump) => ('summary' in dump ? dump.summary.nodeName : []))[0];
}

function snapshotsOf(dump: Dump, node: string | undefined, time: number): Snapshot[] {
  const poll = { kind: 'poll', time, seconds: 0, status: 200 } as const;
  if ('page' in dump) return [{ ...poll, node: node ?? dump.name, ...originOf(dump.page), page: dump.page }];
  if ('summary' in dump) {
    const { summary } = dump;
    return [
      {
        ...poll,
        node: node ?? summary.nodeName ?? dump.name,
        component: 'kubelet',
        path: PATHS.summary,
        summary,
      },
    ];
  }
  if ('goroutines' in dump) return [];
  return [
    { kind: 'source', time, source: dump.listsPods ? 'pods' : 'nodes' },
    ...dump.nodes.map((each): Snapshot => ({ kind: 'node', time, type: 'ADDED', node: each })),
    ...dump.pods.map((pod): Snapshot => ({ kind: 'pod', time, type: 'ADDED', pod })),
  ];
}

function checkStacks(
  name: string,
  dump: GoroutineDump,
  node: string,
  settings: Settings,
  time: number,
): Outcome {
  const controls = dump.stacks.some(({ functions }) =>
    functions.some((each) => each.includes('kube-controller-manager/')),
  );
  const report = judgeStacks(
    dump,
    { node, component: controls ? 'controller-manager' : 'kubelet' },
    settings,
    time,
  );
  return { report, sources: [name], unread: [], goroutineDumps: [{ name, ...dump }] };
}

/** The name of a file is no node's, so a command that would use it gets a placeholder to fill in. */
function withPlaceholder(finding: Finding, files: string[]): Finding {
  return files.includes(finding.subject.node ?? '') ? { ...finding, nodeUnknown: true } : finding;
}

/** Judges saved responses together, as one moment of one cluster. */
export function checkDumps(dumps: Dump[], settings: Settings, time: number): Outcome {
  const node = commonNode(dumps, settings);
  const outcomes = dumps.flatMap((dump) =>
    'goroutines' in dump ? checkStacks(dump.name, dump.goroutines, node ?? dump.name, settings, time) : [],
  );
  const responses = dumps.filter((dump) => !('goroutines' in dump));
  if (responses.length > 0) {
    // Whoever saved a pod list wants to hear of every kill in it, however old.
    const run = startCheck(settings, -Infinity);
    // Nodes first, as the others are judged by what is known of them.
    const ordered = responses.toSorted((a, b) => Number('nodes' in b) - Number('nodes' in a));
    for (const dump of ordered) snapshotsOf(dump, node, time).forEach(run.ingest);
    outcomes.unshift(run.conclude(responses.map(({ name }) => name)));
  }
  const outcome = merge(outcomes);
  const files = dumps.map(({ name }) => name);
  const findings = outcome.report.findings.map((finding) => withPlaceholder(finding, files));
  return { ...outcome, report: { ...outcome.report, findings }, timeless: true };
}
