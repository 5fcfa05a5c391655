import { readGoroutines } from '../../formats/goroutines.js';
import { kindOf } from '../../formats/kind.js';
import { readObjects } from '../../formats/objects.js';
import { readPage } from '../../formats/page.js';
import { readRecording } from '../../formats/recording/read.js';
import { RequestFailure } from '../../http/failure.js';
import type { Outcome } from '../../model/outcome.js';
import type { Settings } from '../../model/settings.js';
import type { Snapshot } from '../../model/snapshot.js';
import { PATHS } from '../../model/target.js';
import { startCheck } from '../../monitor/check-run.js';
import { checkDumps, type Dump } from '../../sources/files/dumps.js';
import { NodeFilter } from '../../sources/files/node-filter.js';
import { formatDuration } from '../../text/format.js';
import { systemClock } from '../clock.js';
import type { Flags } from '../flags.js';
import { isUrl, nameOf, readInput } from '../input.js';
import { basename } from 'node:path';

/** As short as still tells it from the other inputs. */
function shortName(input: string, inputs: string[]): string {
  const shorten = (each: string): string =>
    isUrl(each) ? (URL.parse(each)?.host ?? nameOf(each)) : basename(each);
  if (input === '-') return 'stdin';
  return inputs.filter((each) => shorten(each) === shorten(input)).length > 1
    ? nameOf(input)
    : shorten(input);
}

function mismatched(name: string, filter: NodeFilter): Outcome | undefined {
  const detail = filter.mismatch();
  if (detail === undefined) return undefined;
  const report = { time: systemClock.now(), findings: [], unknown: [] };
  return { report, sources: [name], unread: [{ name, detail }], goroutineDumps: [], timeless: true };
}

function read(input: string, name: string, flags: Flags, settings: Settings): Promise<Dump | Outcome> {
  return readInput(input, flags, async (saved, warn) => {
    const filter = new NodeFilter(settings.cluster.nodes);
    switch (kindOf(saved.head)) {
      case 'metrics':
        return { name, page: await readPage(saved, warn) };
      case 'json': {
        const objects = await readObjects(saved);
        if ('summary' in objects) return { name, ...objects };
        const pods = objects.pods.filter(({ node }) => filter.keepsNode(node));
        return mismatched(name, filter) ?? { name, ...objects, pods };
      }
      case 'profile':
      case 'log':
        return { name, goroutines: await readGoroutines(saved) };
      case 'recording': {
        const run = startCheck(settings);
        const ingest = (snapshot: Snapshot): void => {
          if (filter.keeps(snapshot)) run.ingest(snapshot);
        };
        await readRecording(saved, ingest, warn);
        return (
          mismatched(name, filter) ??
          run.conclude([
            `${name} (${formatDuration(run.span())} of ${run.targets()})`,
          ])
        );
      }
    }
  });
}

/** A URL that does not answer is a target that could not be read, not a mistake in the command. */
function unreadUrl(node: string, { failure, message }: RequestFailure, settings: Settings): Outcome {
  const run = startCheck(settings);
  const detail = failure === 'timeout' ? `${message} To see if it is a hang, add --duration 2m.` : message;
  const request = { node, component: 'kubelet', path: PATHS.metrics, seconds: 0 } as const;
  run.ingest({ kind: 'poll', time: systemClock.now(), ...request, failure, detail });
  return run.conclude([node]);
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
      if (!(error instanceof RequestFailure)) throw error;
      outcomes.push(unreadUrl(name, error, settings));
    }
  }
  return dumps.length > 0 ? [checkDumps(dumps, settings, systemClock.now()), ...outcomes] : outcomes;
}
