// Rewrites docs/status-page.png from the demo. Needs Chromium and a build.
import { join } from 'node:path';
import { launchBrowser } from '../test/support/browser.js';
import { ROOT, startKubeleak, waitUntil } from '../test/support/programs.js';

const demo = startKubeleak({ teardown() {} }, ['demo', '--listen', '127.0.0.1:0']);
const browser = await launchBrowser();
try {
  const [url] = await waitUntil('the demo', () => {
    if (demo.child.exitCode !== null) throw new Error(demo.stderr);
    return /http:\S+/.exec(demo.stdout + demo.stderr);
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(url);
  await page.click('.finding[open] > summary');
  await page.locator('[data-cause="container-leak"] > summary').first().click();
  const { y, height } = await page.locator('.finding').nth(4).boundingBox();
  const clip = { x: 0, y: 0, width: 1280, height: y + height + 6 };
  await page.screenshot({ path: join(ROOT, 'docs/status-page.png'), fullPage: true, clip });
} finally {
  await Promise.all([browser.close(), demo.stop()]);
}
