import fc from 'fast-check';
import t from '#tap';
import { ALL_FOUND, observe, play, RUNS, verdictsOf } from '../support/every-cause.js';
import { DAY, HOUR, MINUTE, START } from '../support/story.js';

/** Long enough for the slowest fault to be found again from nothing. */
const AFTERWARDS = 10 * HOUR;
const observations = observe(2 * HOUR + AFTERWARDS);

/** An observation as it is when nodes' clocks are `offset` ahead from one time to another. */
function skewed(seen, offset, from, to) {
  const isWrong = (time) => time >= from && time < to;
  // A start time is worked out from the clock at each reading, but a kill is stamped once.
  const now = (time) => (time !== undefined && isWrong(seen.time) ? time + offset : time);
  const then = (time) => (isWrong(time) ? time + offset : time);
  const container = (each) => ({ ...each, time: now(each.time), startTime: now(each.startTime) });
  const kill = (each) => ({ ...each, startedAt: then(each.startedAt), finishedAt: then(each.finishedAt) });
  const { page, summary, pod } = seen;
  if (page)
    return { ...seen, page: { ...page, vitals: { ...page.vitals, startTime: now(page.vitals.startTime) } } };
  if (summary) {
    const pods = summary.pods.map((each) => ({ ...each, containers: each.containers.map(container) }));
    return { ...seen, summary: { ...summary, system: summary.system.map(container), pods } };
  }
  if (!pod) return seen;
  const containers = pod.containers.map((each) => ({ ...each, kills: each.kills.map(kill) }));
  return { ...seen, pod: { ...pod, containers } };
}

t.test('a clock that was wrong, by any amount for any stretch, hides nothing afterwards', async (t) => {
  const expected = verdictsOf(play(observations)).detected;
  t.ok(expected.length >= 10);
  const size = fc.constantFrom(7, 10 * MINUTE, 2 * HOUR, DAY, 400 * DAY, 20 * 365 * DAY);
  const offset = fc.tuple(size, fc.constantFrom(1, -1)).map(([seconds, sign]) => seconds * sign);
  const moment = fc.nat((ALL_FOUND - START) / MINUTE + 120).map((minutes) => START + minutes * MINUTE);
  const property = fc.property(offset, moment, moment, (seconds, a, b) => {
    const [from, to] = [Math.min(a, b), Math.max(a, b)];
    const { detected } = verdictsOf(play(observations.map((seen) => skewed(seen, seconds, from, to))));
    const hidden = expected.filter((name) => !detected.includes(name));
    if (hidden.length > 0) throw new Error(`Hidden: ${hidden.join(', ')}`);
  });
  const examples = [DAY, -2 * HOUR].map((seconds) => [seconds, START + 5 * HOUR, ALL_FOUND]);
  const options = { seed: 17, numRuns: RUNS, examples, endOnFailure: true, includeErrorInReport: true };
  t.doesNotThrow(() => fc.assert(property, options));
});
