import t from '#tap';
import { wordFinding } from '#src/report/finding.js';
import { reportToJson } from '#src/report/json.js';
import { daily } from '../support/series.js';
import { DAY } from '../support/story.js';
import { play } from '../support/workload.js';

t.test('a finding says why it is one, and gives its time left as a range', async (t) => {
  const mib = (age) => 1000 + daily(30, age) + 200 * Math.max(0, Math.floor(age / DAY) - 3);
  const report = play([{ name: 'a', from: 0, mib }], 8 * DAY);
  const [{ why, exhaustion, exhaustionRange }] = reportToJson(report).findings;
  t.match(
    why,
    /^It was found because its floor rose by \d+ MiB over .*, in \d of 8 stretches, to a new high; in the .* before, it had never risen and come back by more than \d+ MiB\.$/,
  );
  t.ok(exhaustionRange[0] < exhaustion && exhaustion < exhaustionRange[1]);
  const { summary } = wordFinding(report.findings[0], report.time);
  t.ok(summary.includes(why));
  t.match(summary, /reaches its limit in .* \(likely .* to .*\)\./);
});
