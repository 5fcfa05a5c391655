import type { GoroutineDump } from '../../formats/goroutines.js';
import { merge, type Outcome } from '../../model/outcome.js';
import type { Finding } from '../../model/report.js';
import type { Settings } from '../../model/settings.js';
import { startCheck } from '../../monitor/check-run.js';
import { commonNode, type Dump, observationsOf } from '../../sources/files/dumps.js';
import { plural } from '../../text/format.js';
import { judgeStacks } from './stacks.js';

const NAMED_FILES = 6;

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
  const node = commonNode(dumps, settings.cluster.nodes);
  const outcomes = dumps.flatMap((dump) =>
    'goroutines' in dump ? checkStacks(dump.name, dump.goroutines, node ?? dump.name, settings, time) : [],
  );
  const responses = dumps.filter((dump) => !('goroutines' in dump));
  if (responses.length > 0) {
    // Whoever saved a pod list wants to hear of every kill in it, however old.
    const run = startCheck(settings, -Infinity);
    observationsOf(responses, node, time).forEach(run.ingest);
    const names = responses.map(({ name }) => name);
    outcomes.unshift(run.conclude(names.length > NAMED_FILES ? [plural(names.length, 'file')] : names));
  }
  const outcome = merge(outcomes);
  const files = dumps.map(({ name }) => name);
  const findings = outcome.report.findings.map((finding) => withPlaceholder(finding, files));
  return { ...outcome, report: { ...outcome.report, findings }, timeless: true };
}
