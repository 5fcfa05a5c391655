import t from '#tap';
import { dataPath, runKubeleak } from '../support/programs.js';

t.test('stats that always answer, after 72 seconds, are slow and not hung', async (t) => {
  const { status, stdout } = await runKubeleak([
    'check',
    dataPath('cases', 'slow-windows-stats.jsonl.gz'),
    '--output',
    'json',
  ]);
  const { findings, unknown } = JSON.parse(stdout);
  t.strictSame([status, findings], [0, []]);
  t.match(unknown.find(({ cause }) => cause === 'stats-hang').detail, '72 seconds');
});
