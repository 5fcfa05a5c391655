import t from '#tap';
import { PATHS } from '#src/model/target.js';
import { runFeed, until } from '../../../support/feed.js';
import { METRICS_PAGE, startKubelet } from '../../../support/kubelet.js';

const summaryOf = (pods) => JSON.stringify({ node: {}, pods });
const pod = (name, containers) => ({
  podRef: { name },
  containers: Array.from({ length: containers }, (_, index) => ({ name: `c${index}` })),
});
const pods = (count, containers) => Array.from({ length: count }, (_, index) => pod(`p${index}`, containers));

t.test('an answer past a limit, or a message in place of a page, fails for that target alone', async (t) => {
  const cases = {
    values: [PATHS.summary, `{"node":{},"pods":[${'{},'.repeat(2_500_000)}{}]}`, 'too-large'],
    pods: [PATHS.summary, summaryOf(pods(2501, 0)), 'too-large'],
    containers: [PATHS.summary, summaryOf(pods(26, 200)), 'too-large'],
    'one-pod': [PATHS.summary, summaryOf(pods(1, 30_000)), 'too-large'],
    name: [PATHS.summary, summaryOf([pod('x'.repeat(1000), 1)]), 'too-large'],
    message: [PATHS.metrics, 'Error 500\n', 'bad-response'],
    dense: [PATHS.summary, summaryOf(pods(1000, 3)), undefined],
    tiny: [PATHS.metrics, 'queue_length 500\n', undefined],
  };
  const kubelets = {};
  for (const [name, [path, body]] of Object.entries(cases))
    kubelets[name] = await startKubelet(t, { routes: { [path]: body } });
  const run = await runFeed(t, kubelets);
  await run.pass(1);
  for (const [name, [path, , failure]] of Object.entries(cases))
    t.equal(run.last(name, path).failure, failure, name);
});

t.test('a body too long to keep is still counted', async (t) => {
  const page = METRICS_PAGE + `# ${'x'.repeat(100_000)}\n`.repeat(450);
  const kubelet = await startKubelet(t, { routes: { '/metrics': (_, response) => response.end(page) } });
  const kept = [];
  const run = await runFeed(t, { a: kubelet }, {}, { onBody: ({ path }) => kept.push(path) });
  run.clock.advance(0.1);
  await until('both polls', () => run.last('a', PATHS.metrics) && run.last('a', PATHS.summary));
  t.equal(run.last('a', PATHS.metrics).page.series, 5);
  t.strictSame(kept, [PATHS.summary]);
});
