import { printable } from '../text/escape.js';

const QUIET_SECONDS = 15;

export interface Progress {
  show: (text: string) => void;
  clear(): void;
}

/** A status line on standard error: rewritten in place on a terminal, and added now and then to a log. */
export function createProgress(): Progress {
  const { stderr } = process;
  let shownAt = -Infinity;
  return {
    show(text) {
      if (stderr.isTTY) {
        stderr.write(`\r\x1b[K${printable(text).slice(0, (stderr.columns || 80) - 1)}`);
      } else if (performance.now() - shownAt >= QUIET_SECONDS * 1000) {
        shownAt = performance.now();
        stderr.write(`${printable(text)}\n`);
      }
    },
    clear() {
      if (stderr.isTTY) stderr.write('\r\x1b[K');
    },
  };
}
