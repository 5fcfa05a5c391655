import fc from 'fast-check';
import t from '#tap';
import { causes } from '#src/causes/index.js';
import { PATHS } from '#src/model/target.js';
import { ALL_FOUND, observe, play, RUNS, verdictsOf } from '../support/every-cause.js';
import { HOUR } from '../support/story.js';

const SECONDS = 2 * HOUR;
const observations = observe(SECONDS);
const past = play(observations.filter(({ time }) => time < ALL_FOUND));
const future = observations.filter(({ time }) => time >= ALL_FOUND);

const onPage = (change) => (seen) =>
  seen.page ? { ...seen, page: { ...seen.page, ...change(seen.page) } } : seen;
const onSummary = (change) => (seen) =>
  seen.summary ? { ...seen, summary: { ...seen.summary, ...change(seen.summary) } } : seen;
const without = (keys) => (object) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
const fromContainers = (...keys) =>
  onSummary(({ system, pods }) => ({
    system: system.map(without(keys)),
    pods: pods.map((pod) => ({ ...pod, containers: pod.containers.map(without(keys)) })),
  }));
const failing = (path, failure) => (seen) =>
  seen.path === path ? { ...without(['page', 'summary'])(seen), failure } : seen;
const watchDown = ({ time }) => ({
  kind: 'source',
  time,
  source: 'pods',
  problem: { reason: 'connection', detail: '' },
});
const vitals = [...new Set(future.flatMap(({ page }) => Object.keys(page?.vitals ?? {})))];

/** Each gives less of an observation, or nothing. */
const LOSSES = {
  everything: (seen) => (seen.kind === 'pod' ? watchDown(seen) : undefined),
  'the pod watch': (seen) => (seen.kind === 'pod' ? watchDown(seen) : seen),
  'the timing of requests': (seen) =>
    seen.kind === 'poll' ? { ...without(['seconds', 'status'])(seen), kind: 'sample' } : seen,
  'the end of pages': onPage(({ families }) => ({
    truncated: true,
    series: 1,
    families: families.slice(-1),
    vitals: {},
  })),
  'every vital': onPage(() => ({ vitals: {} })),
  'label counts': onPage(({ families }) => ({
    families: families.map((family) => ({ ...family, labels: [] })),
  })),
  'the list of pods': onSummary(() => ({ pods: [], podsUnknown: true })),
  'the containers of pods': onSummary(({ pods }) => ({
    pods: pods.map((pod) => ({ ...pod, containers: [] })),
  })),
  'system containers': onSummary(() => ({ system: [] })),
  "the node's free memory": onSummary(() => ({ availableBytes: undefined })),
  "containers' memory": fromContainers('rssBytes', 'workingSetBytes', 'limitBytes', 'time'),
  "containers' RSS": fromContainers('rssBytes'),
  "containers' limits and times": fromContainers('limitBytes', 'time', 'startTime'),
  ...Object.fromEntries(
    vitals.map((name) => [name, onPage((page) => ({ vitals: without([name])(page.vitals) }))]),
  ),
};
for (const path of [PATHS.metrics, PATHS.summary]) {
  LOSSES[`polls of ${path}`] = (seen) => (seen.path === path ? undefined : seen);
  LOSSES[`answers from ${path}`] = failing(path, 'bad-response');
}

function verdictsWithout(losses, from = 0) {
  const left = future.flatMap((seen) =>
    seen.time < ALL_FOUND + from
      ? seen
      : (losses.reduce((rest, name) => rest && LOSSES[name](rest), seen) ?? []),
  );
  const monitor = play(left, past);
  monitor.advance(ALL_FOUND + SECONDS);
  const { detected, unknown } = verdictsOf(monitor);
  return [...detected, ...unknown];
}

const before = verdictsOf(past);
const withAll = verdictsWithout([]);
const standing = withAll.filter((name) => [...before.detected, ...before.unknown].includes(name));

const isDeath = (name) => /^(oom-spike|oom-kill|node-pressure) /.test(name);
const nodeOf = (name) => name.split(' ')[1];

function cleared(losses, from) {
  const left = verdictsWithout(losses, from);
  // Without its node's figures, a later death is laid to the container, and is a finding of that.
  const nodesOfNewDeaths = left.filter((name) => isDeath(name) && !withAll.includes(name)).map(nodeOf);
  return standing.filter(
    (name) =>
      !left.includes(name) && !(name.startsWith('node-pressure') && nodesOfNewDeaths.includes(nodeOf(name))),
  );
}

t.test('every cause is at stake', async (t) => {
  const found = new Set(standing.map((name) => name.split(' ')[0]));
  t.strictSame(
    causes.map(({ id }) => id).filter((id) => !found.has(id)),
    [],
  );
});

t.test('no one loss of evidence clears what was detected or unknown', async (t) => {
  for (const name of Object.keys(LOSSES)) t.strictSame(cleared([name]), [], `without ${name}`);
});

t.test('nor do several, from any moment', async (t) => {
  const losses = fc.shuffledSubarray(Object.keys(LOSSES), { minLength: 2, maxLength: 5 });
  const property = fc.property(losses, fc.nat(SECONDS / 2), (names, from) => {
    const wrongly = cleared(names, from);
    if (wrongly.length > 0) throw new Error(`Cleared: ${wrongly.join(', ')}`);
  });
  t.doesNotThrow(() =>
    fc.assert(property, { seed: 17, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true }),
  );
});
