import { examine } from '../sources/kubernetes/doctor.js';
import { loadSettings } from '../config/load.js';
import { printable } from '../text/escape.js';
import { plural } from '../text/format.js';
import { systemClock } from '../system/clock.js';
import { EXIT } from '../system/exit.js';
import type { Flags } from '../config/from-flags.js';

const MARKS = { ok: 'ok    ', note: 'note  ', failed: 'FAILED' };

export async function run(flags: Flags): Promise<number> {
  let failed = 0;
  for await (const { outcome, name, detail } of examine(await loadSettings(flags), systemClock)) {
    if (outcome === 'failed') failed++;
    // What went wrong and the fix each get a line.
    const sentences = printable(detail).replace(/\. (?=[A-Z])/g, '.\n        ');
    process.stdout.write(
      `${MARKS[outcome]}  ${printable(name)}${outcome === 'ok' ? `  (${sentences})` : `\n        ${sentences}`}\n`,
    );
  }
  process.stdout.write(failed > 0 ? `\n${plural(failed, 'step')} failed.\n` : '\nEvery step passed.\n');
  return failed > 0 ? EXIT.finding : EXIT.done;
}
