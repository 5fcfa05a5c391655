import { chromium } from 'playwright-core';
import { findProgram } from './programs.js';

/** Headless Chromium that makes no request of its own. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findProgram('chromium'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

/** A page whose `problems` are its errors, policy violations, dialogs, failed requests and requests outside `base`. */
export async function openPage(t, browser, base, { fakeClock, ...options } = {}) {
  const context = await browser.newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  t.teardown(() => context.close());
  const page = await context.newPage();
  const problems = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => (problems.push('a dialog'), dialog.dismiss()));
  page.on('request', (request) => request.url().startsWith(base) || problems.push(request.url()));
  page.on('response', (response) => response.ok() || problems.push(response.url()));
  if (fakeClock) await page.clock.install();
  await page.goto(base);
  return { page, problems };
}
