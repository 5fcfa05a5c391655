// Made-up heaps. test/e2e/dumps.e2e.js has real ones.
import t from '#tap';
import { findHolders } from '#src/profiles/objects/holders.js';
import { describeHolder } from '#src/profiles/words.js';
import { heapOf, readDumps } from '../../support/dumps.js';

const KB = 1000;
const summaryOf = async (build) => (await readDumps(heapOf(build)))[0].objects;
const holdersOf = async (build) => findHolders(await summaryOf(build));
/** `build` is given 1 for the earlier dump and 2 for the later. */
const grown = async (build) =>
  findHolders(await summaryOf((heap) => build(heap, 2)), await summaryOf((heap) => build(heap, 1)));
const brief = (holders) => holders.map(({ path, objects }) => [path, objects]);

t.test(
  'the holder is the collection: not what is above it, nor the larger lists in its entries',
  async (t) => {
    const holders = await grown(({ add, list }, moment) => ({
      app: add('App', 32, {
        users: list(20 * moment, () => add('User', 32, { items: list(60, () => add('Item', KB)) })),
      }),
    }));
    t.match(holders, [
      { path: 'global.app.users', type: 'Array', bytes: 20 * (48 + 60 * KB), objects: 20, holds: 'User' },
    ]);
    t.equal(holders.length, 1);
  },
);

t.test('when the entries stay and each grows, the holder is inside them', async (t) => {
  const [holder] = await grown(({ add, list }, moment) => ({
    users: list(50, () => add('User', 32, { history: list(10 * moment, () => add('Visit', KB)) })),
  }));
  t.match(holder, { path: 'global.users[].history', objects: 500, instances: 50, bytes: 500 * KB });
});

t.test('one entry that has nearly all is looked into', async (t) => {
  const holders = await holdersOf(({ add, list }) => ({
    modules: list(30, (at) =>
      add('Module', 32, at === 7 ? { cache: list(12, () => add('Page', 100 * KB)) } : {}),
    ),
  }));
  t.strictSame(brief(holders), [['global.modules[].cache', 12]]);
});

t.test('two leaks are two holders, and a larger cache that stays is none', async (t) => {
  const holders = await grown(({ add, list }, moment) => ({
    cache: list(100, () => add('Page', 100 * KB)),
    jobs: list(100 * moment, () => add('Job', KB)),
    logs: list(100 * moment, () => add('Line', 2 * KB)),
  }));
  t.strictSame(brief(holders), [
    ['global.logs', 100],
    ['global.jobs', 100],
  ]);
});

t.test('a linked list is one holder, whether it is linked one way or both', async (t) => {
  const linked = (bothWays) =>
    holdersOf(({ add, objects }) => {
      const links = Array.from({ length: 200 }, () => add('Link', KB));
      links.slice(1).forEach((link, at) => {
        objects[links[at]].references.push(['next', link]);
        if (bothWays) objects[link].references.push(['previous', links[at]]);
      });
      return { queue: add('Queue', 32, { head: links[0], ...(bothWays && { tail: links.at(-1) }) }) };
    });
  t.strictSame(brief(await linked(false)), [['global.queue.head.next', 199]]);
  t.match(await linked(true), [{ path: 'global.queue', bytes: 200 * KB + 32, holds: 'Link' }]);
});

t.test('a weak reference holds nothing, and a second strong one is mentioned', async (t) => {
  const withSecond = (kind) =>
    holdersOf(({ add, list }) => {
      const jobs = Array.from({ length: 100 }, () => add('Job', KB));
      const index = add(
        'Array',
        16,
        jobs.map((job, at) => [at, job, kind]),
      );
      return { jobs: list(100, (at) => jobs[at]), index };
    });
  t.match(await withSecond('weak'), [{ path: 'global.jobs', bytes: 100 * KB + 16, shared: undefined }]);
  const [shared] = await withSecond('element');
  t.equal(
    describeHolder(shared, false),
    'an array with 100 entries of type Job, though something else refers to most of it too',
  );
});

t.test('a variable is the same holder, whichever closure leads to it', async (t) => {
  const build = ({ add, list }, moment) => {
    const scope = add('system / Context', 32, [
      ['seen', list(100 * moment, () => add('Job', KB)), 'context'],
    ]);
    return { [moment === 1 ? 'start' : 'stop']: add('run', 32, [['context', scope, 'internal']], 'closure') };
  };
  t.match(await grown(build), [
    { path: 'seen', objects: 100, heldBy: 'closure', reachedFrom: 'global.stop' },
  ]);
});
