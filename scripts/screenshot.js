// Rewrites docs/status-page.png from the demo. Needs Chromium and a build.
import { join } from 'node:path';
import { launchBrowser } from '../test/support/browser.js';
import { freePort, ROOT, startKubeleak, waitUntil } from '../test/support/programs.js';

const address = `127.0.0.1:${await freePort()}`;
const demo = startKubeleak({ teardown() {} }, ['demo', '--listen', address]);
const browser = await launchBrowser();
try {
  await waitUntil('the demo', async () => (await fetch(`http://${address}/readyz`)).ok);
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(`http://${address}/`);
  await page.click('[data-cause="stats-hang"] > summary');
  await page.click('[data-cause="container-leak"] > summary');
  const { y, height } = await page.locator('.finding').nth(4).boundingBox();
  const clip = { x: 0, y: 0, width: 1280, height: y + height + 6 };
  await page.screenshot({ path: join(ROOT, 'docs/status-page.png'), fullPage: true, clip });
} finally {
  await Promise.all([browser.close(), demo.stop()]);
}
