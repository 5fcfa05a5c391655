// Grafana's packages, as scripts/install-programs.sh bundled them. They expect a browser, which jsdom plays.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../support/programs.js';

const bundle = join(ROOT, '.tools/grafana/grafana.cjs');
if (!existsSync(bundle)) throw new Error(`${bundle} is missing. Run scripts/install-programs.sh.`);
const require = createRequire(bundle);

const { window } = new (require('jsdom').JSDOM)('', { url: 'http://localhost/', pretendToBeVisual: true });
const ignore = () => {};
class Observer {
  observe = ignore;
  disconnect = ignore;
}
Object.assign(window, {
  grafanaBootData: { settings: { featureToggles: {} }, user: {}, navTree: [] },
  matchMedia: () => ({ matches: false, addEventListener: ignore }),
  IntersectionObserver: Observer,
  ResizeObserver: Observer,
});
window.HTMLCanvasElement.prototype.getContext = () => ({ measureText: () => ({ width: 0 }) });
for (const name of Object.getOwnPropertyNames(window)) {
  if (!(name in globalThis))
    Object.defineProperty(globalThis, name, { configurable: true, get: () => window[name] });
}

const packages = require(bundle);
packages.initializeLoggersRegistry();

export const { data, prometheus, runtime, rxjs, scenes } = packages;
