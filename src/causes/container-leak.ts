import { kubeletOf } from '../history/cluster.js';
import { KILLS_KEPT, type Life } from '../history/container.js';
import { findGrowth, followGrowth, type Growth, type Thresholds } from '../history/growth.js';
import { isControllerManager } from '../history/pods.js';
import { read, type Series } from '../history/series.js';
import { at, fitLine } from '../history/statistics.js';
import { ONE_LIFE, type Window } from '../history/window.js';
import type { Diagnosis } from '../model/report.js';
import { PATHS } from '../model/target.js';
import { HOUR, MiB, MINUTE } from '../model/units.js';
import { shellQuote } from '../text/escape.js';
import { formatBytes, formatDuration } from '../text/format.js';
import { CLEAR, defineCause, detected, type Container, type Context, type Verdict } from './cause.js';
import { ageAt, climbTo, killEvidence, kubectl, SHORTEST_CLIMB } from './kills.js';
import { timeLeft, withOutlook } from './memory.js';
import { option } from './option.js';
import { blindTo, warmingUp } from './visibility.js';

/** The pace of the second half of a climb, as a share of the first. */
const LEAST_LATE_PACE = 0.78;

const START_UP = 15 * MINUTE;

const options = {
  minClimb: option(
    'duration',
    80 * MINUTE,
    'How long memory must climb, without slowing, before a kill is foreseen.',
  ),
  minGrowth: option('bytes', 8 * MiB, 'The least growth that is a finding.'),
  minShareOfLimit: option('ratio', 0.05, 'The least growth that is a finding, as a share of the limit.'),
  lookAhead: option(
    'ratio',
    1,
    'How far ahead a kill is foreseen, as a multiple of the time that the climb has lasted.',
  ),
};
type Options = Record<keyof typeof options, number>;

export const containerLeak = defineCause({
  id: 'container-leak',
  description: "A container's memory climbs steadily to its limit.",
  options,
  components: ['kubelet'],
  // Containers are too many to list as unknown one by one, so their node stands for them.
  judgeProcess(target, { minClimb }, { now }) {
    const seen = target.signals.statsSeconds;
    return (
      blindTo(target, PATHS.summary, now) ??
      (seen && seen.time - seen.since >= minClimb ? CLEAR : warmingUp(minClimb))
    );
  },
  judgeContainer(container, settings, context) {
    const { open, now, notBefore } = context;
    // Its growth is named more precisely by the controller-manager's own causes.
    if (isControllerManager(container.pod, container)) return CLEAR;
    const kill = container.kills?.at(-1);
    const isNews =
      kill &&
      kill.noticedAt > Math.max(notBefore, open?.confirmedAt ?? 0, now - HOUR) &&
      (ageAt(kill) ?? Infinity) > SHORTEST_CLIMB;
    const growth =
      (isNews ? climbTo(kill) : undefined) ??
      (open || !container.life ? undefined : findClimb(container, container.life, settings, context));
    if (growth) return detected(describe(container, growth, context), { growth, confirmedAt: now });
    return open?.growth ? follow(container, open.growth, open.confirmedAt ?? now, settings, context) : CLEAR;
  },
});

function thresholdsFor(
  { limitBytes = 0 }: Container,
  { minClimb, minGrowth, minShareOfLimit }: Options,
): Thresholds {
  const least = Math.max(minGrowth, minShareOfLimit * limitBytes);
  return { window: minClimb, fastWindow: minClimb, minGrowth: least, fastGrowth: least, minPerHour: 0 };
}

/** Caches and daily traffic climb too, so a kill is foreseen only as far ahead as the climb reaches back. */
function findClimb(
  container: Container,
  life: Life,
  settings: Options,
  { cluster, notBefore, newsAt }: Context,
): Growth | undefined {
  const { memory } = life;
  const room =
    container.limitBytes === undefined
      ? kubeletOf(cluster, container.pod.node)?.signals.availableBytes?.value
      : container.limitBytes - life.peak;
  if (
    memory.time !== newsAt ||
    room === undefined ||
    room > 1.1 * settings.lookAhead * (memory.value - life.lowest)
  )
    return undefined;
  return findGrowth(
    { series: memory, lives: ONE_LIFE },
    thresholdsFor(container, settings),
    notBefore,
    (growth, window, { onset }) => {
      // The slice of the onset may be mostly flat, so the climb is sure only from the next.
      const climbed = memory.time - at(window.times, onset + 1);
      return (
        climbed >= 0.9 * settings.minClimb &&
        room / growth.perSecond <= settings.lookAhead * (memory.time - growth.from) &&
        keepsPace(window, onset) &&
        !wasFaster(memory, growth) &&
        isNewHigh(memory, growth)
      );
    },
  );
}

/** A heap that fills slows down as it goes, and one that has only just begun is flat at first. */
function keepsPace({ clock, levels }: Window, onset: number): boolean {
  const middle = Math.ceil((onset + levels.length) / 2);
  const pace = (start: number, end?: number): number =>
    fitLine(clock.slice(start, end), levels.slice(start, end)).slope;
  return (
    pace(middle) >= LEAST_LATE_PACE * pace(onset + 1, middle + 1) &&
    Math.min(pace(onset, onset + 5), pace(-3)) >= 0.7 * pace(onset)
  );
}

/** The tail of a heap that fills can pass for a line, but not beside what came just before it. */
function wasFaster(memory: Series, { from, seconds, perSecond }: Growth): boolean {
  const start = Math.max(memory.since + START_UP, from - seconds / 2);
  const { times, values } = read(memory, start);
  const end = times.findLastIndex((time) => time <= from) + 1;
  return end >= 4 && fitLine(times.slice(0, end), values.slice(0, end)).slope > 1.5 * perSecond;
}

/** A level that this life has reached before, and come down from, is the top of a cycle. */
function isNewHigh(memory: Series, { from }: Growth): boolean {
  const { times, values, width } = read(memory, -Infinity);
  return values.every((value, index) => value < memory.value || at(times, index) + width >= from);
}

/** The finding lasts through a kill, until the next life has shown that it does not climb. */
function follow(
  container: Container,
  growth: Growth,
  confirmedAt: number,
  settings: Options,
  context: Context,
): Verdict {
  const { life } = container;
  const blind = blindTo(kubeletOf(context.cluster, container.pod.node), PATHS.summary, context.now);
  if (blind) return blind;
  const thresholds = thresholdsFor(container, settings);
  const next =
    life && life.memory.time > confirmedAt
      ? followGrowth({ series: life.memory, lives: ONE_LIFE }, growth, thresholds)
      : 'too-little-data';
  if (typeof next === 'object')
    return detected(describe(container, next, context), { growth: next, confirmedAt: life?.memory.time });
  const patience = life ? Math.max(settings.minClimb, growth.seconds / 2) : HOUR;
  if (next === 'stopped' || context.now - confirmedAt > patience) return CLEAR;
  return detected(describe(container, growth, context), { growth, confirmedAt });
}

function describe(container: Container, { perSecond }: Growth, context: Context): Diagnosis {
  const { life, limitBytes, kills = [], pod, name } = container;
  const age = kills.map(ageAt).at(-1);
  const level = life
    ? ` It holds ${formatBytes(life.memory.value)}${limitBytes === undefined ? ' and has no limit' : ` of its ${formatBytes(limitBytes)} limit`}.`
    : '';
  const times =
    ['once', 'twice'][kills.length - 1] ??
    `${kills.length < KILLS_KEPT ? '' : 'at least '}${kills.length} times`;
  const killed =
    kills.length > 0
      ? ` It has been OOM-killed ${times}${age === undefined ? '' : `, ${kills.length > 1 ? 'most recently ' : ''}${formatDuration(age)} after it started`}.`
      : '';
  const diagnosis: Diagnosis = {
    summary: `The container's memory climbs steadily, by ${formatBytes(perSecond * HOUR)} an hour.${killed}${level}`,
    evidence: { memoryBytes: life?.memory.value, limitBytes, earlierLives: kills.map(killEvidence) },
    remedy:
      'This is a leak in the application, so a higher limit only delays the kill. Take two heap profiles some time apart and ' +
      'compare them, and see whether the climb began with a rollout. Until it is fixed, restart the pod at a time that you choose.',
    commands: [
      kubectl(container, 'top pod', shellQuote(pod.name), '--containers'),
      kubectl(
        container,
        'logs',
        shellQuote(pod.name),
        '-c',
        shellQuote(name),
        ...(kills.length > 0 ? ['--previous'] : []),
        '--tail=50',
      ),
    ],
    signal: 'containerBytes',
    bytesPerSecond: perSecond,
  };
  return life
    ? withOutlook(timeLeft(pod.node, perSecond, context, (limitBytes ?? Infinity) - life.peak), diagnosis)
    : diagnosis;
}
