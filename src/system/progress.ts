import { printable } from '../text/escape.js';

/** In a log each gap is twice the last. A CI job that is silent for 10 minutes may be taken for hung. */
const GAP_SECONDS = { first: 30, max: 480 };

export interface Progress {
  show: (text: string) => void;
  clear(): void;
}

/** A status line on standard error: rewritten in place on a terminal, and added now and then to a log. */
export function createProgress(): Progress {
  const { stderr } = process;
  let [dueAt, gap] = [-Infinity, GAP_SECONDS.first];
  return {
    show(text) {
      if (stderr.isTTY) {
        stderr.write(`\r\x1b[K${printable(text).slice(0, (stderr.columns || 80) - 1)}`);
      } else if (performance.now() >= dueAt) {
        dueAt = performance.now() + 1000 * gap;
        gap = Math.min(2 * gap, GAP_SECONDS.max);
        stderr.write(`${printable(text)}\n`);
      }
    },
    clear() {
      if (stderr.isTTY) stderr.write('\r\x1b[K');
    },
  };
}
