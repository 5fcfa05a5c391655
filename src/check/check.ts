import { byUrgency } from '../causes/urgency.js';
import { namesTargets } from '../config/from-flags.js';
import { loadSettings, parseDuration } from '../config/load.js';
import { UserError } from '../model/errors.js';
import { merge, type Outcome } from '../model/outcome.js';
import type { Subject } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import { reportToJson } from '../report/json.js';
import { toMarkdown } from '../report/markdown.js';
import { outline } from '../report/outline.js';
import { toTerminal } from '../report/terminal.js';
import { printableJson } from '../text/layout.js';
import { checkInputs } from './inputs.js';
import { isInconclusive } from './soak.js';
import type { TimeSeriesFlags } from './time-series.js';
import { systemClock } from '../system/clock.js';
import { EXIT } from '../system/exit.js';
import type { Flags } from '../config/from-flags.js';
import { checkOneStdin, isBareAddress, isUrl } from './input.js';
import { strayLookBackFlag, type LookBackFlags } from './look-back-flags.js';

export interface CheckFlags extends Flags, LookBackFlags, TimeSeriesFlags {
  output: 'table' | 'json' | 'markdown';
  duration?: string;
  soak?: boolean;
  namespace?: string;
}

type TargetFlag = 'kubelet' | 'controllerManager' | 'target';

const FLAG_BY_PORT: Record<string, TargetFlag> = {
  10250: 'kubelet',
  10255: 'kubelet',
  10257: 'controllerManager',
};
const STACKS_IN_JSON = 20;

/** An address with no page named is a target to watch; so is that of a page, given a duration or a soak test. */
function isTarget(input: string, flags: CheckFlags): boolean {
  return flags.duration === undefined && !flags.soak ? isBareAddress(input) : isUrl(input);
}

async function flagFor(url: string, flags: CheckFlags): Promise<TargetFlag> {
  const byPort = FLAG_BY_PORT[URL.parse(url)?.port ?? ''];
  if (byPort) return byPort;
  const settings = await loadSettings({ ...flags, kubelet: [url] });
  const { isOtherThanKubelet } = await import('../sources/kubernetes/identify.js');
  return (await isOtherThanKubelet(settings.kubelets[0]?.url ?? url, settings, systemClock))
    ? 'target'
    : 'kubelet';
}

async function withTargets(given: CheckFlags, urls: string[]): Promise<CheckFlags> {
  const flags = { ...given };
  for (const url of urls) {
    const flag = await flagFor(url, given);
    flags[flag] = [...(flags[flag] ?? []), url];
  }
  return flags;
}

/** The findings of several inputs are one list. */
function ranked(outcome: Outcome, { alerting }: Settings): Outcome {
  const { report } = outcome;
  return {
    ...outcome,
    report: { ...report, findings: byUrgency(report.findings, report.time, alerting.alerts) },
  };
}

async function diagnosePast(url: string, inputs: string[], flags: CheckFlags): Promise<Outcome> {
  if (inputs.length > 0 || namesTargets(flags) || flags.duration !== undefined || flags.soak) {
    throw new UserError(
      '--prometheus takes no other input, no target, no --soak and no --duration. Use --since and --node.',
    );
  }
  const { checkPrometheus } = await import('./look-back.js');
  const settings = await loadSettings(flags);
  return ranked(await checkPrometheus(url, flags, settings), settings);
}

async function diagnose(inputs: string[], given: CheckFlags): Promise<Outcome> {
  if (given.prometheus !== undefined) return diagnosePast(given.prometheus, inputs, given);
  const stray = strayLookBackFlag(given);
  if (stray) throw new UserError(`--${stray} is for looking back. Add --prometheus URL.`);
  const saved = inputs.filter((input) => !isTarget(input, given));
  const flags = await withTargets(
    given,
    inputs.filter((input) => isTarget(input, given)),
  );
  const live = saved.length === 0 || namesTargets(flags);
  const duration = flags.duration === undefined ? undefined : parseDuration(flags.duration, '--duration');
  if (duration !== undefined && !live)
    throw new UserError('--duration is for live targets. Files are read whole.');
  // The report says what failed, so by default the log does not say it too.
  const settings = await loadSettings({ logLevel: 'error', ...flags });

  const outcomes = await checkInputs(saved, flags, settings);
  if (live && flags.namespace !== undefined && !namesTargets(flags)) {
    if (duration !== undefined)
      console.error('kubeleak: --namespace lists the pods once, so --duration has no effect.');
    outcomes.push(await (await import('./namespace.js')).checkNamespace(flags.namespace, settings));
  } else if (live) {
    const { checkLive } = await import('./live.js');
    outcomes.push(
      await checkLive(settings, { duration, keepInterval: flags.interval !== undefined, soak: flags.soak }),
    );
  }
  return ranked(merge(outcomes), settings);
}

/** Nodes and the cluster belong to no namespace, and stay. */
function within(namespace: string | undefined, outcome: Outcome): Outcome {
  const keeps = ({ subject }: { subject: Subject }): boolean =>
    !namespace || (subject.namespace ?? namespace) === namespace;
  const { report } = outcome;
  return {
    ...outcome,
    report: {
      ...report,
      findings: report.findings.filter(keeps),
      unknown: report.unknown.filter(keeps),
      growing: report.growing?.filter(keeps),
    },
  };
}

function render(outcome: Outcome, format: CheckFlags['output']): string {
  if (format !== 'json') return (format === 'table' ? toTerminal : toMarkdown)(outline(outcome));
  const { report, unread, goroutineDumps } = outcome;
  const dumps = goroutineDumps.map((dump) => ({ ...dump, stacks: dump.stacks.slice(0, STACKS_IN_JSON) }));
  return printableJson({
    ...reportToJson(report),
    unread: unread.length > 0 ? unread : undefined,
    goroutineDumps: dumps.length > 0 ? dumps : undefined,
  });
}

export async function run(inputs: string[], flags: CheckFlags): Promise<number> {
  checkOneStdin(inputs);
  if (!/^[a-z\d][a-z\d-]{0,62}$/.test(flags.namespace ?? 'default'))
    throw new UserError('--namespace must be the name of one namespace.');
  const outcome = within(flags.namespace, await diagnose(inputs, flags));
  process.stdout.write(`${render(outcome, flags.output)}\n`);
  if (outcome.report.findings.length > 0) return EXIT.finding;
  return outcome.unread.length > 0 || (flags.soak && isInconclusive(outcome)) ? EXIT.blind : EXIT.done;
}
