import t from '#tap';
import { read } from '#src/history/series.js';
import { createTarget, recordSample } from '#src/history/target.js';
import { createRandom } from '#src/simulate/random.js';

const START = 1_767_600_000;
const id = { node: '', component: 'process', target: 'cart' };

/** Polls every 30 s for ten hours. `answer(poll)` gives the process that answers: `{start, bytes, cpuShare?}`. */
function polled(answer) {
  const target = createTarget(id);
  for (let poll = 0; poll < 1200; poll++) {
    const time = START + 30 * poll;
    const { start, bytes, cpuShare = 0.1 } = answer(poll);
    const vitals = { startTime: start, cpuSeconds: cpuShare * (time - start), residentBytes: bytes };
    recordSample(target, {
      kind: 'sample',
      time,
      ...id,
      path: '/metrics',
      page: { series: 9, families: [], vitals },
    });
  }
  const levels = new Set(read(target.signals.residentBytes, START).values);
  return { levels: [...levels], starts: target.starts.times.length };
}

t.test('replicas behind one address give the history of one, with no restart', async (t) => {
  const sets = {
    'started days apart': [1, 2, 3].map((n) => ({ start: START - n * 86_400, bytes: n * 1e8 })),
    'started moments ago': [1, 2, 3].map((n) => ({ start: START - n * 20, bytes: n * 1e8 })),
    'started together': [1, 2, 3].map((n) => ({ start: START - 9000, bytes: n * 1e8, cpuShare: n / 10 })),
  };
  for (const [name, replicas] of Object.entries(sets)) {
    const random = createRandom(7);
    const balancers = {
      'in turn': (poll) => poll % 3,
      'at random': () => random.pick([0, 1, 2]),
      'by connection': (poll) => Math.floor(poll / 250) % 3,
    };
    for (const [how, choose] of Object.entries(balancers)) {
      const { levels, starts } = polled((poll) => replicas[choose(poll)]);
      t.strictSame([levels.length, starts], [1, 1], `${name}, ${how}`);
    }
  }
});

t.test('a restart is still one, and keeps the history', async (t) => {
  const lives = [
    { start: START - 9000, bytes: 2e8 },
    { start: START + 30 * 600 - 10, bytes: 1e8 },
  ];
  t.strictSame(
    polled((poll) => lives[Number(poll >= 600)]),
    { levels: [2e8, 1e8], starts: 2 },
  );
});
