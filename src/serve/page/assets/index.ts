// Assets are modules, so that tsc alone puts them in dist.
import { chartStyle } from './chart-style.js';
import { findingStyle } from './finding-style.js';
import { icon } from './icon.js';
import { pageStyle } from './page-style.js';
import { profileStyle } from './profile-style.js';
import { script } from './script.js';
import { tableStyle } from './table-style.js';
import { theme } from './theme.js';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

function asset(type: string, body: string): { type: string; body: string; hash: string } {
  const hash = createHash('sha256').update(body).digest('hex').slice(0, 12);
  return { type: `${type}; charset=utf-8`, body, hash };
}

const morphdom = createRequire(import.meta.url).resolve('morphdom/dist/morphdom-umd.min.js');

export const ASSETS = {
  'morphdom.js': asset('text/javascript', readFileSync(morphdom, 'utf8')),
  'page.css': asset('text/css', theme + pageStyle + findingStyle + chartStyle + tableStyle + profileStyle),
  'page.js': asset('text/javascript', script),
  'icon.svg': asset('image/svg+xml', icon),
};

/** The address changes with the content, so a browser may keep an asset for good. */
export function assetLink(name: keyof typeof ASSETS): string {
  return `assets/${name}?v=${ASSETS[name].hash}`;
}
