import { namesTargets } from '../config/from-flags.js';
import { loadSettings, parseDuration } from '../config/load.js';
import { UserError } from '../model/errors.js';
import type { Outcome, Remark } from '../model/outcome.js';
import type { Settings } from '../model/settings.js';
import { comparisonToJson } from '../report/comparison.js';
import { toHtml } from '../report/html/check-report.js';
import { judgedToJson, reportToJson } from '../report/json.js';
import { toJunit } from '../report/junit.js';
import { toMarkdown } from '../report/markdown.js';
import { headline, outline } from '../report/outline.js';
import { toTerminal } from '../report/terminal.js';
import { printable } from '../text/escape.js';
import { printableJson } from '../text/layout.js';
import { type FileFlags, observeFiles } from './files.js';
import { compareRuns } from './baseline.js';
import { parseLimit } from './limit.js';
import { Run } from './run.js';
import { systemClock } from '../system/clock.js';
import { EXIT } from '../system/exit.js';
import { checkOneStdin, isBareAddress, isUrl } from './input.js';
import type { LookBackFlags } from './look-back.js';

export interface CheckFlags extends FileFlags, LookBackFlags {
  output: 'table' | 'json' | 'markdown' | 'html' | 'junit';
  duration?: string;
  soak?: boolean;
  namespace?: string;
  limit?: string;
  baseline?: string;
}

type TargetFlag = 'kubelet' | 'controllerManager' | 'target';

const FLAG_BY_PORT: Record<string, TargetFlag> = {
  10250: 'kubelet',
  10255: 'kubelet',
  10257: 'controllerManager',
};
const ONLY_LOOKING_BACK = ['since', 'until', 'step', 'selector', 'header', 'job'] as const;
const STACKS_IN_JSON = 20;

/** An address with no page named is a target to watch; so is that of a page, given a duration or a soak test. */
function isTarget(input: string, flags: CheckFlags): boolean {
  return (flags.duration ?? flags.soak ?? flags.run) === undefined ? isBareAddress(input) : isUrl(input);
}

async function flagFor(url: string, flags: CheckFlags): Promise<TargetFlag> {
  if (flags.run !== undefined) return 'target';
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

function startRun(settings: Settings, { namespace, soak, run, limit }: CheckFlags): Run {
  if (!/^[a-z\d][a-z\d-]{0,62}$/.test(namespace ?? 'default'))
    throw new UserError('--namespace must be the name of one namespace.');
  return new Run(settings, {
    namespace,
    soak: soak ?? run !== undefined,
    limitBytes: limit === undefined ? undefined : parseLimit(limit),
  });
}

async function lookBack(url: string, inputs: string[], flags: CheckFlags): Promise<Run> {
  if (inputs.length > 0 || namesTargets(flags) || flags.duration !== undefined || flags.soak) {
    throw new UserError(
      '--prometheus takes no other input, no target, no --soak and no --duration. Use --since and --node.',
    );
  }
  const run = startRun(await loadSettings({ ...flags, prometheus: undefined }), flags);
  await (await import('./look-back.js')).observePrometheus(run, url, flags);
  return run;
}

async function lookNow(inputs: string[], given: CheckFlags): Promise<Run> {
  const stray = ONLY_LOOKING_BACK.find((name) => given[name] !== undefined);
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
  const run = startRun(await loadSettings({ logLevel: 'error', ...flags }), flags);

  await observeFiles(run, saved, flags);
  if (!live) return run;
  const { observeLive, observeNamespace } = await import('./live.js');
  if (flags.namespace !== undefined && !namesTargets(flags)) {
    if (duration !== undefined)
      console.error('kubeleak: --namespace lists the pods once, so --duration has no effect.');
    await observeNamespace(run, flags.namespace);
  } else await observeLive(run, { duration, keepInterval: flags.interval !== undefined });
  return run;
}

async function readBaseline(input: string, flags: CheckFlags): Promise<Outcome> {
  const run = startRun(await loadSettings({ ...flags, prometheus: undefined }), flags);
  await observeFiles(run, [input], flags);
  const outcome = run.conclude();
  if (outcome.timeless && outcome.unread.length === 0)
    throw new UserError('--baseline shows only one moment. Give it a recording or a time series.');
  return outcome;
}

function withBaseline(outcome: Outcome, baseline: Outcome): Outcome {
  const comparison = compareRuns(baseline, outcome);
  const marked = (remarks: Remark[]): Remark[] =>
    remarks.map(({ name, detail }) => ({ name: `the baseline ${name}`, detail }));
  return {
    ...outcome,
    comparison,
    unread: [...outcome.unread, ...marked(baseline.unread)],
    readAs: [...outcome.readAs, ...marked(baseline.readAs)],
  };
}

/** Judges whatever the inputs and flags name. */
export async function check(inputs: string[], flags: CheckFlags): Promise<Outcome> {
  checkOneStdin([...inputs, flags.baseline ?? '']);
  // First, so that a mistake in it does not cost a whole soak test.
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline, flags);
  const run = await (flags.prometheus === undefined
    ? lookNow(inputs, flags)
    : lookBack(flags.prometheus, inputs, flags));
  const outcome = run.conclude();
  for (const idle of run.idleFlags()) console.error(`kubeleak: ${idle}`);
  return baseline ? withBaseline(outcome, baseline) : outcome;
}

/** A pass needs evidence: all was read, and what had to be judged was. */
export function exitStatusOf({ report, unread, inconclusive, comparison = [] }: Outcome): number {
  if (report.findings.length > 0 || comparison.some(({ change }) => change === 'worse')) return EXIT.finding;
  return unread.length > 0 || inconclusive ? EXIT.blind : EXIT.done;
}

function toJson(outcome: Outcome): string {
  const { report, unread, readAs, goroutineDumps } = outcome;
  const dumps = goroutineDumps.map((dump) => ({ ...dump, stacks: dump.stacks.slice(0, STACKS_IN_JSON) }));
  return printableJson({
    ...reportToJson(report),
    judged: judgedToJson(report.judged ?? []),
    comparison: outcome.comparison?.map(comparisonToJson),
    unread: unread.length > 0 ? unread : undefined,
    readAs: readAs.length > 0 ? readAs : undefined,
    goroutineDumps: dumps.length > 0 ? dumps : undefined,
  });
}

const WRITERS: Record<CheckFlags['output'], (outcome: Outcome) => string> = {
  table: (outcome) => toTerminal(outline(outcome)),
  markdown: (outcome) => toMarkdown(outline(outcome)),
  json: toJson,
  html: toHtml,
  junit: toJunit,
};

export async function run(inputs: string[], flags: CheckFlags): Promise<number> {
  const outcome = await check(inputs, flags);
  process.stdout.write(`${WRITERS[flags.output](outcome)}\n`);
  // Nobody reads these as they are written.
  if (flags.output === 'html' || flags.output === 'junit') console.error(printable(headline(outcome)));
  return exitStatusOf(outcome);
}
