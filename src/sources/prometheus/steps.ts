import { messageOf, UserError } from '../../model/errors.js';
import { HOUR, MINUTE } from '../../model/units.js';
import { isTooHeavy } from './advice.js';

/** How far Prometheus looks back from an instant. A longer step would skip samples. */
export const LOOK_BACK_DELTA = 5 * MINUTE;
const FIRST_STEPS = 8;

/** Evenly spaced instants. */
export interface Stretch {
  start: number;
  step: number;
  steps: number;
}

/** A long step's floor is of the time before its instant, and must land in that part of the history. */
export function timeAt({ start, step }: Stretch, index: number): number {
  return start + index * step - Number(step > LOOK_BACK_DELTA);
}

/** The step for times up to an age. Finest first. */
export type Resolution = { age: number; step: number }[];

/** The instants to read from `from` to `until`, oldest first. Caching front ends round times to the step, so these are round. */
export function stretchesOf(from: number, until: number, resolution: Resolution): Stretch[] {
  const stretches: Stretch[] = [];
  let next = from;
  for (const [index, { step }] of [...resolution.entries()].reverse()) {
    const start = Math.ceil(next / step) * step;
    const steps = Math.floor((until - (resolution[index - 1]?.age ?? 0) - start) / step) + 1;
    if (steps < 1) continue;
    stretches.push({ start, step, steps });
    next = start + (steps - 1) * step + 1;
  }
  return stretches;
}

/** Reads stretches in parts that are as long as the server's limits allow, and that hold about `points` points. */
export async function* inParts<Part extends { points: number }>(
  stretches: Stretch[],
  points: number,
  read: (part: Stretch) => Promise<Part>,
): AsyncGenerator<Part> {
  let wanted = FIRST_STEPS;
  for (const { start, step, steps: total } of stretches) {
    let maxSteps = Math.ceil(Math.min(((step > LOOK_BACK_DELTA ? 48 : 6) * HOUR) / step, 1000));
    for (let done = 0; done < total;) {
      const steps = Math.max(1, Math.min(wanted, maxSteps, total - done));
      let part: Part;
      try {
        part = await read({ start: start + done * step, step, steps });
      } catch (error) {
        if (!isTooHeavy(error)) throw error;
        if (steps === 1) {
          throw new UserError(
            `${messageOf(error)} Even a query for one instant fails. If the server is well, ask for less with --selector or --node, or raise --timeout or its --query.max-samples.`,
          );
        }
        maxSteps = Math.floor(steps / 2);
        continue;
      }
      wanted = Math.min(4 * steps, Math.floor((steps * points) / (part.points + 1)));
      done += steps;
      yield part;
    }
  }
}
