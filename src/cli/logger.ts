import { destination, pino, stdTimeFunctions } from 'pino';
import type { Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';

/** JSON lines on standard error, written at once so that none is lost at exit. Assign `level` to change it. */
export function createLogger(level: Settings['logLevel']): Logger & { level: string } {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ fd: 2, sync: true }),
  );
}
