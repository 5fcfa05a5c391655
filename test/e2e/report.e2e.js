// `--output html`, from the command to Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from '#tap';
import { toHtml } from '#src/report/html/check-report.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { saveFiles } from '../support/check.js';
import { protobuf } from '../support/profiles.js';
import { runKubeleak, scratchFolder } from '../support/programs.js';
import { MARKUP, outcomeOfMarkup, weekAsCsv } from '../support/reports.js';

const browser = await launchBrowser();
t.teardown(() => browser.close());

/** Any request but that for the file itself is among its `problems`. */
function open(t, text, options) {
  const path = join(scratchFolder(), 'report.html');
  writeFileSync(path, text);
  return openPage(t, browser, pathToFileURL(path).href, { javaScriptEnabled: false, ...options });
}

const { paths } = saveFiles({
  'week.csv': weekAsCsv({ cart_bytes: 40, web_bytes: 50, jobs_bytes: 55, db_bytes: 0 }),
});
const report = await runKubeleak(['check', ...paths, '--limit', '1Gi', '--output', 'html']);

t.test(
  'with no script and no request, it shows its charts: light and dark, on a desk and a phone',
  async (t) => {
    t.equal(report.status, 1);
    const backgrounds = new Set();
    for (const [colorScheme, width] of [
      ['light', 1280],
      ['dark', 360],
    ]) {
      const { page, problems } = await open(t, report.stdout, {
        colorScheme,
        viewport: { width, height: 700 },
      });
      t.equal(
        await page.locator('.chart path.line:not(.faint):visible').count(),
        4,
        'three findings and a pass',
      );
      t.equal(await page.evaluate('document.documentElement.scrollWidth'), width);
      t.equal(await page.locator('button:visible').count(), 0, 'no button that would need a script');
      await page.locator('table a').last().click();
      t.match(await page.locator(':target h3').innerText(), 'cart_bytes');
      backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
      t.strictSame(problems, []);
    }
    t.equal(backgrounds.size, 2);
  },
);

t.test('it prints dark on white, with a card that was folded too', async (t) => {
  const { page } = await open(t, report.stdout, { colorScheme: 'dark' });
  await page.locator('.finding > summary').first().click();
  await page.emulateMedia({ media: 'print' });
  t.equal(await page.evaluate('getComputedStyle(document.body).backgroundColor'), 'rgb(255, 255, 255)');
  t.ok(await page.evaluate('document.querySelector(".finding .chart").checkVisibility()'));
  const pages = (await page.pdf({ format: 'A4' })).toString('latin1').match(/\/Type \/Page\b/g).length;
  t.ok(pages <= 4, `${pages} pages`);
});

t.test('names stay text, even where scripts could run', async (t) => {
  const { page, problems } = await open(t, toHtml(outcomeOfMarkup()), { javaScriptEnabled: true });
  t.equal(await page.locator('img, script, [onmouseover], main b').count(), 0);
  t.match(await page.locator('.finding h3').allTextContents(), {
    length: MARKUP.length,
    0: `container-leak on ${MARKUP[0]}`,
  });
  t.strictSame(problems, []);
});

t.test('two profiles give their functions and a flame graph that needs no script', async (t) => {
  const heap = (mib) =>
    protobuf([
      [mib * 2 ** 20, 'main.remember', 'main.serve'],
      [2 ** 20, 'main.load'],
    ]);
  const { paths } = saveFiles({ 'before.pb': heap(5), 'after.pb': heap(45) });
  const { stdout } = await runKubeleak(['profile', ...paths, '--output', 'html']);
  const { page, problems } = await open(t, stdout);
  t.match(await page.locator('.profiles tr').first().innerText(), /\+40 MiB\s+main\.remember/);
  await page.locator('.flame .source .bar').click();
  t.match(await page.locator('.flame .detail:visible').textContent(), /40 MiB more, 100%\s+main\.remember/);
  t.strictSame(problems, []);
});
