import t from '#tap';
import { spikeEvidence } from '#src/causes/evidence/spike.js';
import { recordMemory } from '#src/history/container.js';
import { GiB, MiB, MINUTE, START } from '../support/story.js';

/** The kill that ends a life of which only each half hour's floor is known, as in a long look back. */
function killAfter(floors) {
  const container = { name: 'app', limitBytes: GiB };
  const times = floors.map((_, index) => START + index * 30 * MINUTE);
  floors.forEach((size, index) =>
    recordMemory(container, times[index], { startTime: START, rssBytes: size * MiB }),
  );
  const finishedAt = times.at(-1) + 20 * MINUTE;
  return { startedAt: START, finishedAt, time: finishedAt, limitBytes: GiB, life: container.life };
}

t.test('a rise in too few samples to show a climb is no calm', async (t) => {
  t.equal(spikeEvidence(killAfter([200, 330, 460, 590, 720])), undefined);
  t.equal(spikeEvidence(killAfter([300, 310, 295, 305, 300])), 'calm');
});
