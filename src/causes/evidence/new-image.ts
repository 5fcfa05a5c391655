// Is it fixed? A leak outlives its pod, so the pod of a new image can be set beside the one that leaked.
import type { NewImage } from '../../model/report.js';
import { rateSince } from '../../trend/rate.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import type { Container, Context, Verdict } from '../cause.js';

/** Start-up is no part of the comparison, and takes this share of a life at most. */
const START_UP_SHARE = 0.25;

/** The verdict on a container, with how it compares if it runs another image than the one that leaked. */
export function withNewImage(
  verdict: Verdict<unknown>,
  { life }: Container,
  { open }: Context,
): Verdict<unknown> {
  const { image, memory } = life ?? {};
  const leaked = open?.leaked;
  if (verdict.state === 'unknown') return verdict;
  if (!leaked || image === undefined || !memory || image === leaked.image) {
    if (verdict.state !== 'detected') return verdict;
    const { fading, growth } = verdict.followUp;
    const now =
      image !== undefined && growth && !(fading && leaked)
        ? { image, bytesPerSecond: growth.perSecond }
        : leaked;
    return { ...verdict, followUp: { ...verdict.followUp, leaked: now } };
  }
  const seconds = memory.time - memory.since;
  const bytesPerSecond = rateSince(memory, memory.since + START_UP_SHARE * seconds, NO_RESTARTS)?.perSecond;
  const newImage: NewImage = { image, seconds, bytesPerSecond, leaked };
  if (verdict.state === 'detected')
    return {
      ...verdict,
      diagnosis: { ...verdict.diagnosis, newImage },
      followUp: { ...verdict.followUp, leaked },
    };
  return { ...verdict, newImage: verdict.state === 'clear' ? { ...newImage, fixed: true } : newImage };
}
