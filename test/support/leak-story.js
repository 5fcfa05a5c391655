// What every cause of growth in a process must do, from a simulated leak's start to its end.
import { causesOf, DAY, HOUR, near, nodeStory } from './story.js';

/** `rate` is the name of the evidence that should be near `perHour`. */
export function testLeakStory(t, cause, { perHour, deadline, rate }) {
  t.test(`${cause} is named in time, lasts through a restart and a silence, and clears`, async (t) => {
    const events = [{ kind: 'down', at: 17 * HOUR, until: 19 * HOUR }];
    const node = nodeStory({
      faults: [{ cause, at: 0, until: DAY, perHour }],
      restarts: [14 * HOUR],
      events,
    });
    const findings = node.until(deadline);
    t.same(causesOf(findings), [cause]);
    near(t, findings[0].evidence[rate], perHour, 0.2, 'the rate');
    t.match(findings[0], { exhaustion: Number, room: { endsAt: 'node' } });
    t.same(causesOf(node.until(18 * HOUR)), [cause]);
    t.equal(node.doubt(cause), 'connection');
    t.same(causesOf(node.until(DAY)), [cause]);
    t.same(causesOf(node.until(DAY + deadline)), [`${cause} (ended)`]);
    near(t, node.until(DAY + deadline)[0].evidence[rate], perHour, 0.35, 'the rate that is remembered');
    t.equal(node.doubt(cause), undefined, 'it is clear, not warming up');
  });
}
