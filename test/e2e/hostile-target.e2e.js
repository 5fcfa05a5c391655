// Whatever one target sends, over a real socket, what is kept of it stays bounded and its neighbour stays fresh.
import { serialize } from 'node:v8';
import fc from 'fast-check';
import t from '#tap';
import { PATHS } from '#src/model/target.js';
import { RUNS } from '../support/every-cause.js';
import { runFeed } from '../support/feed.js';
import { hang, METRICS_PAGE, startKubelet } from '../support/kubelet.js';
import { MiB, MINUTE } from '../support/story.js';

const INTERVAL = MINUTE;
const ROUNDS = 16;
/** As a checkpoint would hold it. */
const MAX_KEPT = 12 * MiB;

let serial = 0;
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const fresh = (width = 0) => `n${serial++}`.padEnd(width, 'x');
const lines = (length, make) => METRICS_PAGE + times(length, make).join('\n') + '\n';

function summary(pods, containers, podName, containerName) {
  const container = (index) => ({ name: containerName(index), memory: { rssBytes: 1e6 + serial } });
  const pod = (index) => ({
    podRef: { namespace: 'a', name: podName(index) },
    containers: times(containers, container),
  });
  return JSON.stringify({ node: {}, pods: times(pods, pod) });
}

const SUMMARIES = {
  'new pods': () => summary(2400, 1, () => fresh(), String),
  'new pods with long names': () =>
    summary(
      1200,
      2,
      () => fresh(250),
      () => fresh(250),
    ),
  'new containers': () => summary(12, 200, String, () => fresh()),
  'new empty pods': () => summary(2400, 0, () => fresh(250)),
  'too many pods': () => summary(10_000, 0, () => fresh()),
  'empty objects': () => `{"node":{},"pods":[${'{},'.repeat(500_000)}{}]}`,
  nesting: () => `{"node":{},"pods":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
  'no list': () => '{"node":{},"pods":null}',
  silence: hang,
};
const PAGES = {
  'new families': () => lines(3000, () => `${fresh(900)} 1`),
  'new labels': () => lines(3000, (index) => `f${index % 30}{${fresh(200)}="${fresh(200)}"} 1`),
  'new queues': () => lines(2000, () => `workqueue_depth{name="${fresh(100)}"} 5`),
  'new requests': () => lines(2000, () => `kubelet_http_inflight_requests{path="${fresh(100)}"} 5`),
  'new watches': () =>
    lines(2000, () => `apiserver_longrunning_requests{verb="WATCH",resource="${fresh()}"} 5`),
  'new starts': () => METRICS_PAGE.replace('1.7e+09', 1.7e9 + 100 * serial++),
  'one long line': () => 'x'.repeat(MiB),
  silence: hang,
};

const route = (make) => (make === hang ? hang : (_, response) => response.end(make()));

async function withstand(t, summaries, pages) {
  const [hostile, neighbour] = [await startKubelet(t), await startKubelet(t)];
  const run = await runFeed(t, { hostile, neighbour }, { interval: INTERVAL });
  let most = 0;
  for (let round = 0; round < ROUNDS; round++) {
    hostile.routes[PATHS.summary] = route(SUMMARIES[summaries[round % summaries.length]]);
    hostile.routes[PATHS.metrics] = route(PAGES[pages[round % pages.length]]);
    await run.pass(1, 1);
    await run.pass(INTERVAL - 1.5, INTERVAL);
    run.clock.advance(0.5);
    for (const path of [PATHS.metrics, PATHS.summary]) {
      const { failure, time } = run.last('neighbour', path);
      if (failure || run.clock.now() - time > 2 * INTERVAL)
        throw new Error(`The neighbour's ${path} is stale.`);
    }
    if (round % 4 === 3) most = Math.max(most, serialize(run.monitor.state).length);
  }
  await run.feed.stop();
  if (most > MAX_KEPT) throw new Error(`${Math.round(most / MiB)} MiB were kept.`);
}

t.test('no sequence of answers makes the history grow without bound, or a neighbour stale', async (t) => {
  const some = (answers) =>
    fc.array(fc.constantFrom(...Object.keys(answers)), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(some(SUMMARIES), some(PAGES), (...answers) => withstand(t, ...answers));
  const examples = [
    [['new pods'], ['new families']],
    [['new containers'], ['new labels']],
  ];
  await t.resolves(
    fc.assert(property, {
      seed: 17,
      numRuns: RUNS,
      examples,
      endOnFailure: true,
      includeErrorInReport: true,
    }),
  );
});
