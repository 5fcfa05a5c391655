import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { icon } from '../../../report/html/document.js';
import { STYLES } from '../../../report/html/styles/index.js';
import { script } from './script.js';

function asset(type: string, body: string): { type: string; body: string; hash: string } {
  const hash = createHash('sha256').update(body).digest('hex').slice(0, 12);
  return { type: `${type}; charset=utf-8`, body, hash };
}

const morphdom = createRequire(import.meta.url).resolve('morphdom/dist/morphdom-umd.min.js');

export const ASSETS = {
  'morphdom.js': asset('text/javascript', readFileSync(morphdom, 'utf8')),
  'page.css': asset('text/css', STYLES),
  'page.js': asset('text/javascript', script),
  'icon.svg': asset('image/svg+xml', icon),
};

/** The address changes with the content, so a browser may keep an asset for good. */
export function assetLink(name: keyof typeof ASSETS): string {
  return `assets/${name}?v=${ASSETS[name].hash}`;
}
