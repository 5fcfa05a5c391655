// The real monitor on a small simulated cluster, with a workload for each verdict.
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { manualClock } from '../../support/manual-clock.js';
import { all, linksIn, listedCauses, words } from '../../support/markup.js';
import { startServer } from '../../support/status-server.js';
import { GiB, HOUR, MiB, MINUTE, START, story } from '../../support/story.js';

const END = 10 * HOUR;
const app = (workload, more) => ({
  namespace: 'shop',
  workload,
  name: 'app',
  limitBytes: 512 * MiB,
  baseBytes: 100 * MiB,
  ...more,
});
const node = (name, containers, more) => ({
  name,
  containers,
  podsInSummary: 0,
  families: 1,
  memoryBytes: 4 * GiB,
  ...more,
});
const leak = { at: 0, bytesPerHour: 110 * MiB };
const { causes } = defaultSettings();
const { monitor, until } = story(
  {
    interval: 240,
    nodes: [
      node('a', [
        app('calm'),
        app('spread'),
        app('leaky', { leak }),
        app('hidden', { leak }),
        app('new', { startsAt: END - 10 * MINUTE }),
        app('pair'),
        app('spiky', { spikes: [END - 2 * HOUR] }),
      ]),
      node('b', [app('pair', { baseBytes: 480 * MiB })], {
        faults: [{ cause: 'runtime-leak', at: 0, perHour: 40 * MiB }],
      }),
      node('hung', [app('stranded'), app('spread')], {
        faults: [{ cause: 'stats-hang', at: END - HOUR, perHour: 240 }],
      }),
      node('full', [
        app('hog', {
          limitBytes: undefined,
          fillsNode: true,
          fills: [{ at: END - 25 * MINUTE, bytes: 2300 * MiB, seconds: MINUTE }],
        }),
        app('victim', { spikes: [END - 10 * MINUTE] }),
      ]),
    ],
  },
  {
    keepEnded: false,
    causes: {
      ...causes,
      'container-leak': { ...causes['container-leak'], ignore: [{ workload: 'hidden' }] },
    },
  },
);
until(END);
const server = await startServer(t, monitor, { clock: manualClock(START + END) });
const pageOf = (name) => server.text(`/workload?namespace=shop&name=${name}`);
const overview = await server.text('/');
const rowOf = (name) =>
  words(
    overview
      .split('<tr ')
      .slice(1)
      .find((row) => row.includes(`>${name}</a`)),
  );

t.test('each workload has a plain verdict, on its page and in its row', async (t) => {
  for (const [name, verdict, row] of [
    ['calm', /^No leak found\. .*\d hours.*no leak of [\d.]+ .iB an? (hour|day) or more/, 'No leak found'],
    ['leaky', /^Found: container-leak, .* left\./, 'container-leak'],
    ['hidden', /^Ignored\. The config hides its findings/, 'Ignored'],
    ['new', /^Too soon to say\./, 'Too soon to say'],
    ['stranded', /^Not judged\. Its pod on hung cannot be judged\. .*\/stats\/summary/, 'Not judged'],
    ['spread', /^No leak found in the pods that can be seen\. 1 pod, .* on hung cannot/, 'Partly judged'],
    ['spiky', /It last ran out of memory 2 hours ago/, 'Ran out of memory'],
    ['hog', /^It took much of the memory of full/, 'node-pressure'],
    ['victim', /^It lost a pod when full ran out of memory/, 'node-pressure'],
  ]) {
    t.match(words(all(await pageOf(name), / verdict">(.*?)<\/p>/gs)[0]).trim(), verdict, name);
    t.match(rowOf(`shop/${name}`), row, name);
    t.ok(linksIn(overview).includes(`workload?namespace=shop&name=${name}`));
  }
  t.strictSame(listedCauses(await pageOf('victim')), ['node-pressure']);
  t.match(words(await pageOf('hog')), /No limit/);
});

t.test('a replica near its limit does not hide behind its sibling', async (t) => {
  t.match(rowOf('shop/pair'), /Near its limit ?2 .*9\d% of 512 MiB/);
  const page = await pageOf('pair');
  t.match(
    words(page),
    /uses 9\d% of its limit.* on b 9\d% of 512 MiB.*Limit 512 MiB.* on a [12]\d% of 512 MiB.*Limit 512 MiB/,
  );
  t.equal(all(page, /(<line class="ceiling")/g).length, 2);
});

t.test("a pod's name finds its workload", async (t) => {
  const [pod] = all(await pageOf('pair'), /<h3>(.*?)</g).slice(-1);
  t.strictSame(all(await server.text(`/?q=${pod}`), /scope="row">\s*<a[^>]*>(.*?)</g), ['shop/pair']);
  const byGonePod = all(
    await server.text('/?q=victim-5d8f7c6b49-zzzzz'),
    /scope="row">\s*<a[^>]*>(shop.*?)</g,
  );
  t.strictSame(byGonePod, ['shop/victim', 'shop/hog'], 'before the one that shares its finding');
});

t.test("a node's growth includes its runtime's", async (t) => {
  t.match(rowOf('b'), /\+(3[5-9]|4[0-5]) MiB an hour ?(in|with) its runtime/);
});

t.test('no link leads to a 404, not even from a 404', async (t) => {
  const seen = new Set();
  const missing = [
    '/workload?namespace=shop&name=gone',
    '/workload',
    '/node',
    '/finding?node=gone',
    '/runbooks/x?node=gone',
  ];
  const queue = ['/', ...missing];
  for (const path of queue) {
    const response = await fetch(server.url + path);
    t.equal(response.status, missing.includes(path) ? 404 : 200, path);
    for (const link of linksIn(await response.text())) {
      const { origin, pathname, search } = new URL(link, server.url + path);
      const next = pathname + search;
      // Sorted views and the list of runbooks add many pages, and no new kind of link.
      if (
        origin !== server.url ||
        seen.has(next) ||
        missing.includes(next) ||
        /sort=|back=|runbooks\/$|metrics|api/.test(next)
      )
        continue;
      seen.add(next);
      queue.push(next);
    }
  }
  t.ok(seen.size > 20, `${seen.size} pages`);
});
