// The facts that a finding of any cause may carry. Each part follows the cause's own sentences and evidence.
import { bytes, count, duration, text } from '../causes/wording.js';
import type { Finding } from '../model/report.js';
import { KINDS } from '../model/kinds.js';
import { SIGNALS } from '../model/signals.js';
import { HOUR, MINUTE } from '../model/units.js';
import { formatBytes, formatCount, formatDuration, listOf } from '../text/format.js';
import { basisSentence } from './basis.js';
import { evidenceOf, type Part } from './evidence.js';
import { profiled } from './profiled.js';

/** Each gives nothing for a finding without its facts. `now` is the time of the report. */
export const COMMON_FACTS: ((finding: Finding, now: number) => Part | undefined)[] = [
  stored,
  profiled,
  compared,
  severalInOne,
  replicas,
  memory,
  why,
  timeLeft,
  churnSuspect,
  newImage,
];

function stored({ storedWords }: Finding): Part | undefined {
  if (!storedWords) return undefined;
  const evidence = Object.entries(storedWords.evidence).map(([key, value]) => ({
    key,
    value,
    label: key,
    shown: [],
  }));
  return { summary: [storedWords.summary], evidence };
}

function compared({ compared: facts, signal }: Finding): Part | undefined {
  if (!facts || !signal) return undefined;
  const { title, unit } = SIGNALS[signal];
  const [format, field] = unit === 'bytes' ? [formatBytes, bytes] : [formatCount, count];
  return {
    summary: [
      `${title} went from ${format(facts.before)} to ${format(facts.after)} between the two pages, far more than the load that they show explains.`,
    ],
    evidence: evidenceOf({ before: field('on the earlier page'), after: field('on the later page') }, facts),
  };
}

function severalInOne({ traits }: Finding): Part | undefined {
  const others = traits?.alsoIs?.map((component) => KINDS[component].title);
  return others && { summary: [`This one process is also the ${listOf(others)}.`], evidence: [] };
}

function memory({ memory: facts, bytesPerSecond }: Finding): Part | undefined {
  if (!facts) return undefined;
  if (facts.residentBytes === undefined)
    return { summary: ['Its effect on memory is unknown.'], evidence: [] };
  const size = formatBytes(facts.residentBytes);
  return {
    summary: [
      bytesPerSecond === undefined
        ? `Its memory is steady at ${size} so far.`
        : `Its memory is ${size} and grows by ${formatBytes((facts.totalBytesPerSecond ?? bytesPerSecond) * HOUR)} an hour.`,
      facts.totalBytesPerSecond !== undefined &&
        `This leak's share is about ${formatBytes((bytesPerSecond ?? 0) * HOUR)} an hour.`,
    ],
    evidence: evidenceOf({ residentBytes: bytes('resident memory') }, facts),
  };
}

function why({ basis }: Finding): Part | undefined {
  return basis && { summary: [basisSentence(basis)], evidence: [] };
}

function timeLeft(
  { room, bytesPerSecond = 0, exhaustion, timeLeftRange, until }: Finding,
  now: number,
): Part | undefined {
  if (!room) return undefined;
  const secondsLeft = exhaustion === undefined ? room.secondsLeft : Math.max(0, Math.round(exhaustion - now));
  const fields = {
    bytesPerHour: bytes('memory per hour'),
    nodeAvailableBytes: bytes('available on the node'),
    secondsLeft: duration('time left'),
  };
  const [soonest, latest] = timeLeftRange?.map((share) => Math.round(share * (secondsLeft ?? 0))) ?? [];
  const range =
    soonest === undefined || latest === undefined
      ? ''
      : soonest < MINUTE
        ? ` (a burst could do it at any moment)`
        : ` (likely ${formatDuration(soonest)} to ${formatDuration(latest)})`;
  const what = room.endsAt === 'limit' ? 'it reaches its limit' : 'the node runs out of memory';
  const forecast =
    secondsLeft === undefined
      ? "The time left is unknown without a limit or the node's /stats/summary."
      : `At this rate ${what} ${secondsLeft < MINUTE ? 'at any moment' : `in ${formatDuration(secondsLeft)}${range}`}.`;
  return {
    // What has ended foretells nothing. Its evidence still says how near it came.
    summary: [until === undefined && forecast],
    evidence: evidenceOf(fields, { ...room, secondsLeft, bytesPerHour: Math.round(bytesPerSecond * HOUR) }),
  };
}

function replicas({ replicas: facts }: Finding): Part | undefined {
  if (!facts) return undefined;
  const { firstImage, earlierImage } = facts;
  const pods = facts.pods.length;
  const fields = {
    pods: count('pods that share it'),
    firstImage: text('first seen with'),
    earlierImage: text('not seen with'),
  };
  return {
    summary: [
      pods > 1 && `${formatCount(pods)} pods of this workload have grown alike.`,
      firstImage !== undefined &&
        earlierImage !== undefined &&
        `It began with the image ${firstImage}; ${earlierImage} did not grow.`,
    ],
    evidence: evidenceOf(fields, { pods: pods > 1 ? pods : undefined, firstImage, earlierImage }),
  };
}

function newImage({ newImage: facts }: Finding): Part | undefined {
  if (!facts) return undefined;
  const { image, seconds, bytesPerSecond, leaked, fixed } = facts;
  const gain = (perSecond: number): string => `gained ${formatBytes(perSecond * HOUR)} an hour`;
  const growth = (bytesPerSecond ?? 0) * seconds < 1 ? 'not grown' : gain(bytesPerSecond ?? 0);
  const record =
    bytesPerSecond === undefined
      ? 'has run too briefly to compare'
      : `has ${growth} in its ${formatDuration(Math.round(seconds))}, where ${leaked.image} ${gain(leaked.bytesPerSecond)}`;
  const fields = {
    fixedBy: text('ended with'),
    newImage: text('new image'),
    newBytesPerHour: bytes('its memory per hour'),
  };
  return {
    summary: [
      fixed
        ? `It ended with the image ${image}, whose pod ${record}.`
        : `A pod of the new image ${image} ${record}.`,
    ],
    evidence: evidenceOf(fields, {
      [fixed ? 'fixedBy' : 'newImage']: image,
      newBytesPerHour: bytesPerSecond && Math.max(0, Math.round(bytesPerSecond * HOUR)),
    }),
  };
}

function churnSuspect({ deletedPodsPerSecond }: Finding): Part | undefined {
  if (deletedPodsPerSecond === undefined) return undefined;
  const deletedPodsPerHour = Math.round(deletedPodsPerSecond * HOUR);
  return {
    summary: [`Pod churn is a suspect too: ${formatCount(deletedPodsPerHour)} pods are deleted an hour.`],
    evidence: evidenceOf({ deletedPodsPerHour: count('deleted pods per hour') }, { deletedPodsPerHour }),
  };
}
