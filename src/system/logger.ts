import { destination, type DestinationStream, pino, stdTimeFunctions } from 'pino';
import type { Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import { printable } from '../text/escape.js';

/** A log that cannot be written, as on a full disk, loses its line and stops nothing. */
function standardError(): DestinationStream {
  // A destination keeps all that it failed to write, so one that has failed is replaced.
  const open = (): DestinationStream =>
    destination({ fd: 2, sync: true }).on('error', () => (out = undefined));
  let out: DestinationStream | undefined;
  return { write: (line) => (out ??= open()).write(`${printable(line.trimEnd())}\n`) };
}

/** JSON lines on standard error, written at once so that none is lost at exit. Assign `level` to change it. */
export function createLogger(level: Settings['logLevel']): Logger & { level: string } {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    standardError(),
  );
}
