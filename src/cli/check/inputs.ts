import { basename } from 'node:path';
import { UserError } from '../../model/errors.js';
import type { Settings } from '../../model/settings.js';
import { ParseError } from '../../parse/errors.js';
import { readGoroutines } from '../../parse/goroutines.js';
import { kindOf } from '../../parse/kind.js';
import { readObjects } from '../../parse/objects.js';
import { readPage } from '../../parse/page.js';
import { readRecording } from '../../parse/recording/read.js';
import { formatDuration } from '../../text/format.js';
import { systemClock } from '../clock.js';
import type { Flags } from '../flags.js';
import { isUrl, nameOf, readInput } from '../input.js';
import { checkDumps, type Dump } from './dumps.js';
import { examine, type Outcome } from './outcome.js';

/** As short as still tells it from the other inputs. */
function shortName(input: string, inputs: string[]): string {
  const shorten = (each: string): string =>
    isUrl(each) ? (URL.parse(each)?.host ?? nameOf(each)) : basename(each);
  if (input === '-') return 'stdin';
  return inputs.filter((each) => shorten(each) === shorten(input)).length > 1
    ? nameOf(input)
    : shorten(input);
}

function read(input: string, name: string, flags: Flags, settings: Settings): Promise<Dump | Outcome> {
  return readInput(input, flags, async (saved, warn) => {
    switch (kindOf(saved.head)) {
      case 'metrics':
        return { name, page: await readPage(saved, warn) };
      case 'json':
        return { name, ...(await readObjects(saved)) };
      case 'goroutines':
      case 'log':
        return { name, goroutines: await readGoroutines(saved) };
      case 'recording': {
        const examination = examine(settings);
        await readRecording(saved, examination.ingest, warn);
        return examination.conclude([
          `${name} (${formatDuration(examination.span())} of ${examination.targets()})`,
        ]);
      }
    }
  });
}

function unreadUrl(name: string, detail: string, settings: Settings): Outcome {
  const examination = examine(settings);
  const target = { node: name, component: 'kubelet' } as const;
  examination.expect(target);
  const outcome = examination.conclude([name], systemClock.now());
  return {
    ...outcome,
    unread: [{ name, detail: `${detail} To watch it, which can tell a hang, add --duration 2m.` }],
  };
}

/** Judges each recording by itself, and all dumps together. */
export async function checkInputs(inputs: string[], flags: Flags, settings: Settings): Promise<Outcome[]> {
  const dumps: Dump[] = [];
  const outcomes: Outcome[] = [];
  for (const input of inputs) {
    const name = shortName(input, inputs);
    try {
      const result = await read(input, name, flags, settings);
      if ('report' in result) outcomes.push(result);
      else dumps.push(result);
    } catch (error) {
      // A URL that does not answer is a target that could not be read, not a mistake in the command.
      if (!isUrl(input) || !(error instanceof UserError) || error instanceof ParseError) throw error;
      outcomes.push(unreadUrl(name, error.message, settings));
    }
  }
  return dumps.length > 0 ? [checkDumps(dumps, settings, systemClock.now()), ...outcomes] : outcomes;
}
