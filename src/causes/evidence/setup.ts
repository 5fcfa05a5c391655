// What a container's spec has to do with its death: a limit that is the pod's, or a heap that does not fit.
import type { Step } from '../../model/guide.js';
import type { ContainerSetup, HeapLimit } from '../../model/pod.js';
import { MiB } from '../../model/units.js';
import { formatBytes } from '../../text/format.js';
import { roundLimit } from '../advice/limit.js';
import { bytes, type Sentences, text } from '../wording.js';

/** A JVM or V8 needs room beside its heap, for code, stacks and buffers. Go's limit counts those in. */
const HEAP_SHARE = { tooLarge: 0.9, advised: 0.75 };
const GO_SHARE = { tooLarge: 1, advised: 0.9 };

export interface SetupFacts extends Pick<ContainerSetup, 'init' | 'podLimitBytes' | 'sharesLimit'> {
  limitBytes?: number;
  heapSetting?: HeapLimit['setting'];
  heapLimitBytes?: number;
  /** The runtime may grow until it is killed, and has no reason to collect garbage first. */
  heapTooLarge?: true;
}

export const SETUP_FIELDS = {
  podLimitBytes: bytes("the pod's limit"),
  heapSetting: text('heap set by'),
  heapLimitBytes: bytes('heap limit'),
};

const shareFor = (setting: HeapLimit['setting']): typeof HEAP_SHARE =>
  setting === 'GOMEMLIMIT' ? GO_SHARE : HEAP_SHARE;

export function setupFacts(
  { init, podLimitBytes, sharesLimit, heapLimit }: ContainerSetup = {},
  limitBytes?: number,
): SetupFacts {
  const facts = { init, podLimitBytes, sharesLimit, limitBytes };
  if (!heapLimit) return facts;
  const { setting, percent = 0 } = heapLimit;
  const heapLimitBytes = heapLimit.bytes ?? (limitBytes && Math.round((limitBytes * percent) / 100));
  const tooLarge = (heapLimitBytes ?? 0) + 1 > shareFor(setting).tooLarge * (limitBytes ?? Infinity);
  return { ...facts, heapSetting: setting, heapLimitBytes, ...(tooLarge && { heapTooLarge: true }) };
}

/** The limit under which a heap that is too large would fit. A share of the limit grows with it, so it has none. */
export function limitForHeap({
  heapTooLarge,
  heapSetting,
  heapLimitBytes = 0,
}: SetupFacts): number | undefined {
  return heapTooLarge && heapSetting && heapSetting !== 'MaxRAMPercentage'
    ? roundLimit(heapLimitBytes / shareFor(heapSetting).advised)
    : undefined;
}

export function setupSentences({
  sharesLimit,
  heapTooLarge,
  heapSetting,
  heapLimitBytes = 0,
  limitBytes = 0,
}: SetupFacts): Sentences {
  return [
    sharesLimit && "That limit is the pod's, which its containers share.",
    heapTooLarge &&
      `\`${heapSetting ?? ''}\` lets its heap grow to ${formatBytes(heapLimitBytes)}, which does not fit in ${formatBytes(limitBytes)} with the rest of the process, so it can be killed before it collects its garbage.`,
  ];
}

function fittingSetting({ heapSetting = '-Xmx', limitBytes = 0 }: SetupFacts): string {
  const { advised } = shareFor(heapSetting);
  const mebibytes = Math.floor((advised * limitBytes) / MiB);
  return {
    '-Xmx': `-Xmx${mebibytes}m`,
    MaxRAMPercentage: `-XX:MaxRAMPercentage=${100 * advised}.0`,
    '--max-old-space-size': `--max-old-space-size=${mebibytes}`,
    GOMEMLIMIT: `GOMEMLIMIT=${mebibytes}MiB`,
  }[heapSetting];
}

export const FIT_HEAP: Step<SetupFacts> = {
  text: (facts) =>
    facts
      ? `First make the heap fit under the limit: set \`${fittingSetting(facts)}\`.`
      : 'If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit.',
  when: ({ heapTooLarge }) => heapTooLarge === true,
};
