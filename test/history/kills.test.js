import fc from 'fast-check';
import t from '#tap';
import { app, inKills, inStatus, nodeWith } from '../support/dying-containers.js';
import { causesOf, DAY, HOUR, MINUTE, START } from '../support/story.js';

t.test('a kill just before the start counts if the container is still failing', async (t) => {
  const before = (ago, more) => {
    const kills = [{ id: 'a', startedAt: START - ago - MINUTE, finishedAt: START - ago }];
    return causesOf(
      nodeWith(app, { change: inStatus(() => ({ kills, restarts: 1, ...more })) }).until(2 * MINUTE),
    );
  };
  t.strictSame(
    [
      before(MINUTE, { failing: true }),
      before(MINUTE, { restarts: 9 }),
      before(MINUTE),
      before(DAY, { restarts: 9 }),
    ],
    [['oom-spike'], ['oom-spike'], [], []],
  );
});

t.test('a kill stamped by a wrong clock is seen, and hides nothing after it', async (t) => {
  const skews = fc.oneof(fc.constantFrom(DAY, -2 * HOUR), fc.integer({ min: -400 * DAY, max: 400 * DAY }));
  const property = fc.property(skews, fc.boolean(), (skew, alsoStart) => {
    const isFirst = ({ finishedAt }) => finishedAt < START + HOUR;
    const stamp = (kill) =>
      isFirst(kill)
        ? { finishedAt: kill.finishedAt + skew, startedAt: kill.startedAt + (alsoStart ? skew : 0) }
        : {};
    const node = nodeWith(
      { ...app, spikes: [30 * MINUTE, 2 * HOUR] },
      { change: inKills(stamp), interval: 120 },
    );
    const seen = node.until(40 * MINUTE).length === 1;
    const [later] = node.until(2.1 * HOUR);
    return (
      seen && later.cause === 'oom-spike' && later.until === undefined && later.evidence.highestBytes > 0
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 25 }));
});

t.test('an old kill that a later status repeats is still no news', async (t) => {
  const node = nodeWith({ ...app, startsAt: -DAY, spikes: [-DAY + MINUTE] });
  node.until(5 * MINUTE);
  node.monitor.ingest({
    kind: 'pod',
    time: START + 5 * MINUTE,
    type: 'MODIFIED',
    pod: node.simulation.targets[0].pods[0].pod(),
  });
  t.strictSame(node.until(10 * MINUTE), []);
});
