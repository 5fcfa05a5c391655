import type { Diagnosis, Finding, Report } from '../../model/report.js';
import type { Settings } from '../../model/settings.js';
import type { TargetId } from '../../model/target.js';
import { tuneCauses } from '../../monitor/tuning.js';
import type { GoroutineDump, StackGroup } from '../../formats/goroutines.js';

/** A fault that one goroutine dump can show. */
interface Signature {
  cause: string;
  pattern: RegExp;
  /** Goroutines in such stacks that make a finding. */
  least: number;
  /** Fewer do too, if one has been blocked this long. */
  blockedMinutes?: number;
  where: string;
  culprit: string;
}

const SIGNATURES: Signature[] = [
  {
    cause: 'stats-hang',
    pattern:
      /List(?:Container|PodSandbox|Pod|PodCPUAndMemory)Stats|\)\.ContainerStats|kubelet\/server\/stats\.\(\*(?:handler|summaryProviderImpl)\)/,
    // A healthy kubelet has one such call for each scraper that is asking just then.
    least: 20,
    blockedMinutes: 5,
    where: 'are stuck in stats calls to the container runtime',
    culprit: 'stats calls',
  },
  {
    cause: 'stream-leak',
    pattern: /spdystream|wsstream|httpstream|\/portforward\.|\/remotecommand\.|\(\*UpgradeAwareHandler\)/,
    // A few dozen open streams are ordinary, and each has several goroutines.
    least: 500,
    where: 'serve exec, attach or port-forward streams',
    culprit: 'streams',
  },
];

function diagnose(signature: Signature, dump: GoroutineDump): Diagnosis | undefined {
  const stacks = dump.stacks.filter(({ functions }) =>
    functions.some((name) => signature.pattern.test(name)),
  );
  const count = stacks.reduce((sum, { goroutines }) => sum + goroutines, 0);
  const minutes = stacks.reduce((most, { waitMinutes = 0 }: StackGroup) => Math.max(most, waitMinutes), 0);
  if (count < signature.least && minutes < (signature.blockedMinutes ?? Infinity)) return undefined;
  return {
    stacks: {
      doing: signature.where,
      goroutines: dump.goroutines,
      matchingGoroutines: count,
      longestWaitSeconds: minutes > 0 ? 60 * minutes : undefined,
      function: stacks[0]?.functions.find((name) => signature.pattern.test(name)),
    },
    culprit: signature.culprit,
  };
}

/** What the stacks of one goroutine dump prove. */
export function judgeStacks(
  dump: GoroutineDump,
  subject: TargetId,
  { causes }: Settings,
  time: number,
): Report {
  const tuned = tuneCauses(causes).filter((each) => each.optionsFor(subject));
  const findings = SIGNATURES.flatMap((signature): Finding[] => {
    const enabled = tuned.some(({ cause }) => cause.id === signature.cause);
    const diagnosis = enabled && diagnose(signature, dump);
    return diagnosis ? [{ ...diagnosis, cause: signature.cause, subject, since: time }] : [];
  });
  const detail =
    'One dump cannot show growth. Take another in an hour, and see which of the commonest stacks has grown.';
  const unknown =
    findings.length > 0 ? [] : [{ cause: 'goroutine-leak', subject, reason: 'few-samples' as const, detail }];
  return { time, findings, unknown };
}
