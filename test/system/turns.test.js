import { setImmediate as pass } from 'node:timers/promises';
import t from '#tap';
import { afterScrapes, aheadOfOtherWork, turnToAsk } from '#src/system/turns.js';

function scrape() {
  const ends = {};
  const answer = aheadOfOtherWork(new Promise((resolve, reject) => Object.assign(ends, { resolve, reject })));
  return { ...ends, answer };
}

function polls(count) {
  const run = { started: 0 };
  run.all = Promise.all(Array.from({ length: count }, () => turnToAsk().then(() => run.started++)));
  return run;
}

async function passes(count) {
  while (count-- > 0) await pass();
}

t.test('polls start a few to a pass of the event loop', async (t) => {
  const run = polls(100);
  await passes(2);
  t.ok(run.started > 0 && run.started <= 32, `${run.started} have started`);
  await run.all;
});

t.test('no poll starts during a scrape, and all do after it', async (t) => {
  const { resolve, answer } = scrape();
  const run = polls(1000);
  await passes(20);
  t.equal(run.started, 0);
  resolve('page');
  t.equal(await answer, 'page');
  await run.all;
  t.equal(run.started, 1000);
});

t.test('scrapes that always overlap do not stop polls', async (t) => {
  let current = scrape();
  const run = polls(40);
  for (let round = 0; round < 10; round++) {
    const next = scrape();
    current.resolve();
    current = next;
    await passes(3);
  }
  t.equal(run.started, 40);
  current.resolve();
});

t.test('a scrape that fails lets other work go on', async (t) => {
  const { reject, answer } = scrape();
  const waiting = afterScrapes();
  reject(new Error('broken'));
  await t.rejects(answer, /broken/);
  await t.resolves(waiting);
});
