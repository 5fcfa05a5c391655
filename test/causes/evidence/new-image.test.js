import t from '#tap';
import { entriesOf } from '#src/report/entries.js';
import { wordFinding } from '#src/report/finding.js';
import { climbing, flat, play } from '../../support/workload.js';
import { DAY, HOUR } from '../../support/story.js';

const ROLLOUT = 2 * DAY;

/** Two replicas leak for two days, and are replaced. Gives the summary that the reader sees, `hours` later. */
function afterRollout(image, mib, hours) {
  const pods = [0, 1].flatMap((replica) => [
    { name: `old-${replica}`, image: 'quotes:1', from: 0, to: ROLLOUT, mib: climbing },
    { name: `new-${replica}`, image, from: ROLLOUT, mib },
  ]);
  const { findings, time } = play(pods, ROLLOUT + hours * HOUR);
  return wordFinding(entriesOf(findings)[0][0], time).summary;
}

t.test('a fixed image is compared while it is too soon to say, and then named as the end', async (t) => {
  t.match(afterRollout('quotes:2', flat, 0.5), /recovering.*new image quotes:2/);
  t.match(
    afterRollout('quotes:2', flat, 48),
    /It ended with the image quotes:2.* not grown.*quotes:1 gained 10(\.\d)? MiB an hour/,
  );
});

t.test('an image that leaks as well is not named as a fix, and nor is a restart', async (t) => {
  const summary = afterRollout('quotes:2', climbing, 12);
  t.match(summary, /new image quotes:2 has gained (9\.\d|10(\.\d)?) MiB an hour.*quotes:1 gained/);
  t.notMatch(summary, 'ended with');
  t.notMatch(afterRollout('quotes:1', flat, 48), /ended with|new image/);
});
