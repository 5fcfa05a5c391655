import t from '#tap';
import { causesOf, HOUR, MINUTE, nodeStory } from '../support/story.js';

t.test('the exporter keeps a finding that has ended for a day, apart from its report', async (t) => {
  const faults = [{ cause: 'stats-hang', at: 10 * MINUTE, until: HOUR, perHour: 10 }];
  const node = nodeStory({ faults }, { interval: 600, keepEnded: false });
  const lists = (time) => [node.until(time), node.monitor.ended()].map(causesOf);
  t.strictSame(lists(50 * MINUTE), [['stats-hang'], []]);
  t.strictSame(lists(24 * HOUR), [[], ['stats-hang (ended)']]);
  t.strictSame(lists(26 * HOUR), [[], []]);
});
