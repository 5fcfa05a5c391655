import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import t from '#tap';
import { reportToJson } from '#src/report/json.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { go } from '../support/go.js';
import { runKubeleak, scratchFolder } from '../support/programs.js';
import {
  demoView,
  finding,
  fixedView,
  HOSTILE_NAMES,
  hostileView,
  kubelet,
  NOW,
  startServer,
} from '../support/status-server.js';

const browser = await launchBrowser();
t.teardown(() => browser.close());
const view = demoView();
const [firstCommand] = reportToJson(view.report()).findings[0].commands;
const demo = await startServer(t, view, { simulated: true });

const open = (t, base, options) => openPage(t, browser, base, options);

async function startProxy(t, prefix, url) {
  const proxy = createServer((request, response) => {
    if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
    get(`${url}/${request.url.slice(prefix.length)}`, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}${prefix}`;
}

const heading = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();
const clipboard = (page) => page.evaluate('navigator.clipboard.readText()');

t.test('behind a path prefix, an engineer sorts, searches, and opens a node and a runbook', async (t) => {
  const { page, problems } = await open(t, await startProxy(t, '/tools/kubeleak/', demo.url));
  const names = () => page.locator('#nodes tbody th a').allTextContents();

  await page.getByRole('link', { name: 'Goroutines', exact: true }).click();
  await page.waitForURL(/sort=goroutines/);
  t.equal((await names())[0], 'worker-4');
  await page.getByRole('searchbox').fill('series-leak');
  await page.keyboard.press('Enter');
  await page.waitForURL(/q=series-leak&sort=goroutines/);
  t.strictSame(await names(), ['worker-2']);

  await page.locator('#nodes tbody th a').click();
  await heading(page, 'worker-2');
  await page.getByRole('link', { name: 'Nodes' }).last().click();
  await page.waitForURL(/\/\?q=series-leak&sort=goroutines#nodes/);
  t.strictSame(await names(), ['worker-2'], 'the way back keeps the search');
  await page.getByRole('link', { name: 'Link to this finding' }).click();
  await page.waitForURL(/finding\?cause=series-leak/);
  await page.getByRole('link', { name: 'Runbook', exact: true }).click();
  await heading(page, /^Kubeleak/);
  t.strictSame(await page.locator('h2').allTextContents(), ['Meaning', 'Impact', 'Diagnosis', 'Mitigation']);
  t.match(await page.locator('pre').first().textContent(), '/nodes/worker-2/proxy/metrics');
  await page.getByRole('link', { name: 'Runbooks' }).first().click();
  await heading(page, 'Runbooks');
  await page.getByRole('link', { name: 'kubeleak', exact: true }).click();
  await heading(page, /^stats-hang on worker-3/);
  await page.waitForLoadState();
  t.strictSame(problems, []);
});

t.test('by keyboard alone, a command is copied exactly and a finding unfolds', async (t) => {
  const { page } = await open(t, `${demo.url}/`);

  async function tabTo(selector) {
    for (let presses = 0; presses < 50; presses++) {
      await page.keyboard.press('Tab');
      if (await page.locator(`${selector}:focus`).count()) return page.keyboard.press('Enter');
    }
    throw new Error(`The keyboard does not reach ${selector}.`);
  }
  await tabTo('.skip');
  await tabTo('[data-copy]');
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  t.equal(await clipboard(page), firstCommand);
  await tabTo('.finding:not([open]) > summary');
  t.equal(await page.locator('.finding[open]').count(), 2);
});

t.test('copying works where the browser withholds the clipboard, as on plain HTTP', async (t) => {
  const { page } = await open(t, `${demo.url}/`);
  await page.evaluate(
    'navigator.clipboard.writeText("before").then(() => { navigator.clipboard.writeText = undefined; })',
  );
  await page.getByRole('button', { name: 'Copy' }).first().click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  t.equal(await clipboard(page), firstCommand);
});

t.test('hostile names are shown as text, and each leads to its own page', async (t) => {
  const { url } = await startServer(t, hostileView());
  const { page, problems } = await open(t, `${url}/`);
  const links = await page
    .locator('#nodes tbody th a')
    .evaluateAll((anchors) => anchors.map(({ href }) => href));
  const shown = [];
  for (const link of links) {
    await page.goto(link);
    shown.push((await page.locator('h1').textContent()).trim());
    t.equal(await page.locator('main img, main script, [onmouseover]').count(), 0);
  }
  const spelledOut = HOSTILE_NAMES.map((name) =>
    name.replace('\u001b', '\\u001b').replace('\u202e', '\\u202e'),
  );
  t.strictSame(shown.sort(), spelledOut.sort());
  t.strictSame(problems, []);

  await t.rejects(page.addScriptTag({ content: 'window.ran = true' }), /Content Security Policy/);
  t.equal(await page.evaluate('window.ran'), undefined);
});

t.test(
  'on a phone, in light and dark, no page scrolls sideways, no figure is hidden and buttons are large',
  async (t) => {
    const backgrounds = new Set();
    for (const colorScheme of ['light', 'dark']) {
      const { page, problems } = await open(t, `${demo.url}/`, {
        colorScheme,
        viewport: { width: 360, height: 700 },
      });
      for (const path of [
        '/',
        '/node?name=worker-2',
        '/workload?namespace=shop&name=service-3',
        '/runbooks/',
      ]) {
        await page.goto(demo.url + path);
        await page.locator('details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
        t.equal(await page.evaluate('document.documentElement.scrollWidth'), 360, path);
        const boxes = (selector) =>
          page
            .locator(selector)
            .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
        t.strictSame(
          (await boxes('button, .button, .top a')).filter(({ height }) => height < 44),
          [],
        );
        t.strictSame(
          (await boxes('.stacked td')).filter(({ right }) => right > 360),
          [],
        );
      }
      backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
      t.strictSame(problems, []);
    }
    t.equal(backgrounds.size, 2);
  },
);

t.test('a browser gets past the token by giving it as a password', async (t) => {
  const tokenFile = join(scratchFolder(), 'token');
  writeFileSync(tokenFile, 'a-test-token');
  const { url } = await startServer(t, view, { server: { tokenFile } });
  const { page } = await open(t, `${url}/`, {
    httpCredentials: { username: 'me', password: 'a-test-token' },
  });
  t.ok(await page.getByRole('button', { name: 'Copy' }).first().isVisible(), 'the page and its script load');
});

t.test('the page keeps itself current, leaves the reader in place, and says when it cannot', async (t) => {
  const leak = (node, hours) =>
    finding('heap-leak', { node, component: 'kubelet' }, { exhaustion: NOW + hours * 3600 });
  const names = Array.from({ length: 12 }, (_, index) => `n${index}`);
  const findings = names.map((node, index) => leak(node, 10 + index));
  const server = await startServer(t, fixedView({ findings, targets: names.map((node) => kubelet(node)) }));
  const { page, problems } = await open(t, `${server.url}/`, { fakeClock: true });
  const card = page.locator('.finding', { hasText: 'n5 (kubelet)' });
  await page.getByRole('searchbox').fill('half typed');
  await page.locator('.finding > summary').first().click();
  await card.locator('summary').click();
  await card.getByRole('button', { name: 'Copy' }).first().focus();
  await card.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const { y } = await card.boundingBox();

  // A worse finding arrives above it, and it overtakes its neighbours.
  findings.splice(5, 1);
  findings.unshift(leak('n99', 1), leak('n5', 5));
  await page.clock.fastForward(31_000);
  await heading(page, /n99/);
  t.match(await card.locator('.clock').textContent(), '5 hours left');
  t.strictSame(await page.locator('.finding[open] h3').allInnerTexts(), [
    'heap-leak on n99 (kubelet)',
    'heap-leak on n5 (kubelet)',
  ]);
  t.ok(Math.abs((await card.boundingBox()).y - y) < 2, 'the card has not moved');
  t.equal(await card.locator('button:focus').count(), 1);
  t.equal(await page.getByRole('searchbox').inputValue(), 'half typed');
  t.strictSame(problems, []);

  await page.route(`${server.url}/`, (route) => route.fulfill({ status: 502, body: 'Bad gateway' }));
  await page.clock.fastForward(31_000);
  await page
    .getByRole('alert')
    .getByText(/cannot be reached.*19:00:00 UTC/)
    .waitFor();
  t.equal(await page.locator('.finding').count(), 13, 'what it had stays');
  await page.unrouteAll();
  await page.clock.fastForward(31_000);
  await page.getByText(/cannot be reached/).waitFor({ state: 'hidden' });
  await server.close();
  await page.clock.fastForward(31_000);
  await page.getByText(/cannot be reached/).waitFor();
});

t.test('without JavaScript, findings unfold and a search can be made and cleared', async (t) => {
  const { page } = await open(t, `${demo.url}/`, { javaScriptEnabled: false });
  await page.locator('.finding:not([open]) > summary').first().click();
  t.equal(await page.locator('.finding[open]').count(), 2);
  t.equal(await page.getByRole('button', { name: 'Copy' }).count(), 0);
  await page.getByRole('searchbox').fill('kubeapps');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.waitForURL(/q=kubeapps/);
  t.strictSame(
    [await page.locator('.finding').count(), await page.locator('#workloads tbody tr').count()],
    [1, 1],
  );
  await page.getByRole('link', { name: 'Clear' }).click();
  await page.locator('.finding').nth(5).waitFor();
});

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };

t.test('on a phone, the soonest deadline is on the first screen, and Back keeps a card open', async (t) => {
  const { page, problems } = await open(t, `${demo.url}/`, PHONE);
  const deadline = page.locator('.lead', { hasText: /shop\/checkout.* minutes left/s });
  const { y, height } = await deadline.boundingBox();
  t.ok(y + height < 700, `it ends at ${y + height}`);

  const card = page.locator('[data-cause="stream-leak"]');
  await page.locator('.finding[open] > summary').tap();
  await card.locator('summary').tap();
  const runbook = card.getByRole('link', { name: 'Runbook' });
  await runbook.scrollIntoViewIfNeeded();
  const before = await runbook.boundingBox();
  await runbook.tap();
  await heading(page, 'KubeleakStreamLeak');
  await page.getByRole('link', { name: 'See its finding' }).tap();
  await heading(page, /^stream-leak on worker-4/);
  await page.goBack();
  await page.goBack();
  t.strictSame(
    await page.locator('.finding[open]').evaluateAll((all) => all.map(({ dataset }) => dataset.cause)),
    ['stream-leak'],
  );
  t.ok(Math.abs((await runbook.boundingBox()).y - before.y) < 2, 'and where it was');
  t.strictSame(problems, []);
});

t.test("on a phone, a pod's name leads to its workload, and on to the finding that it died of", async (t) => {
  const { page, problems } = await open(t, `${demo.url}/`, PHONE);
  await page.getByRole('searchbox').fill('search-7c9d5b6f84-gq2zz');
  await page.keyboard.press('Enter');
  await page.waitForURL(/q=search/);
  await page.locator('#workloads tbody th a').first().tap();
  await heading(page, 'shop/search');
  t.match(await page.locator('.verdict').innerText(), /lost a pod when worker-12 ran out of memory/);
  t.equal(await page.locator('.replicas line.ceiling').count(), 1);
  await page.getByRole('link', { name: 'data/importer' }).tap();
  await heading(page, 'data/importer');
  t.match(await page.locator('.verdict').innerText(), /took much of the memory of worker-12/);
  t.strictSame(problems, []);
});

t.test('the flame graph works by touch and by keyboard, and cuts no label', async (t) => {
  const { page } = await open(t, `${demo.url}/`, PHONE);
  await page.goto(`${demo.url}/finding?cause=heap-leak`);
  const shown = () => page.locator('.flame .detail:visible').allTextContents();
  await page.locator('.flame .source .bar').tap();
  t.match(await shown(), { length: 1, 0: /MiB more, 8\d%\s+k8s\.io.*startPodSync/ });
  await page.keyboard.press('Tab');
  t.match(await shown(), { length: 1, 0: /SyncPod/ });
  t.match(await page.locator('.flame .legend').innerText(), /Allocates a tenth or more.*Other functions/s);

  for (const width of [360, 700, 1280]) {
    await page.setViewportSize({ width, height: 700 });
    const labels = await page.locator('.flame .bar span').evaluateAll((all) =>
      all.flatMap((span) => {
        const [own, bar] = [span, span.parentElement].map((each) => each.getBoundingClientRect());
        return own.top < bar.bottom - 1
          ? { text: span.textContent, cut: own.right > bar.right || own.left < bar.left }
          : [];
      }),
    );
    t.ok(labels.some(({ text }) => text === 'startPodSync'));
    t.strictSame(
      labels.filter(({ cut }) => cut),
      [],
      `at ${width}`,
    );
  }
});

t.test("the demo's profiles can be downloaded, and the commands beside them open them", async (t) => {
  const { page } = await open(t, `${demo.url}/`);
  await page.goto(`${demo.url}/finding?cause=heap-leak`);
  const folder = scratchFolder();
  for (const link of await page.locator('.downloads a').all()) {
    const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
    await download.saveAs(join(folder, download.suggestedFilename()));
  }
  const [ours, theirs] = await page.locator('.profiles pre').allTextContents();
  const argsOf = (command) => command.split(' ').slice(1);
  t.match((await runKubeleak(argsOf(ours), { cwd: folder })).stdout, /\+\d+ MiB.*startPodSync/);
  // As a table, in place of the browser that it would open.
  t.match(
    await go(argsOf(theirs.replace(/-http=\S+/, '-top')), { cwd: folder }),
    /inuse_space.*startPodSync/s,
  );
});

t.test('a long node name hides no column', async (t) => {
  const name = `ip-10-120-34-56.${'a-long-name-of-a-zone.'.repeat(6)}compute.internal`;
  const findings = [finding('unexplained-growth', { node: name, component: 'kubelet' })];
  const { url } = await startServer(t, fixedView({ findings, targets: [kubelet(name), kubelet('b')] }));
  for (const width of [1280, 1024, 768, 360]) {
    const { page } = await open(t, `${url}/`, { viewport: { width, height: 700 } });
    const hidden = await page
      .locator('html, .scroll')
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    t.strictSame(hidden, [0, 0], `at ${width}`);
  }
});
