import t from '#tap';
import { crowdedTrial } from '../../bench/scorecard/containers.js';
import { play, score, throughParsers } from '../../bench/scorecard/play.js';
import { CASES, healthyTrial } from '../../bench/scorecard/trials.js';

t.test('a sample of the scorecard', async (t) => {
  for (const { cause, name, make } of CASES) {
    const trial = make(1);
    t.match(
      score(cause, trial, play(trial)),
      { named: true, wrong: { length: 0 }, flapped: false },
      `${cause}, ${name}`,
    );
  }
  for (const seed of [2, 3]) t.same(play(healthyTrial(seed)), []);
  t.same(play(crowdedTrial(2)), []);
});

t.test('pages read by the real parsers give the same verdicts', async (t) => {
  for (const { cause, make } of CASES.filter(({ cause }) =>
    ['stream-leak', 'oom-spike', 'churn-leak'].includes(cause),
  )) {
    const trial = make(2);
    t.same(
      play(trial, throughParsers).map((finding) => finding.cause),
      [cause],
    );
  }
});
