import { basename, relative } from 'node:path';
import type { Flags } from '../config/from-flags.js';
import { ParseError, WrongKind } from '../formats/errors.js';
import type { Reading } from '../formats/format.js';
import { RequestFailure } from '../http/failure.js';
import type { TimeSeries } from '../model/time-series.js';
import type { Dump } from '../sources/files/dumps.js';
import { filesIn, isFolder } from '../sources/files/folder.js';
import { readSaved } from '../sources/files/read.js';
import { pointsInOrder, tracksOf } from '../sources/files/time-series.js';
import { printable } from '../text/escape.js';
import { formatCount, formatDuration, plural } from '../text/format.js';
import { observeDumps } from './dumps.js';
import { isUrl, nameOf, readInput } from './input.js';
import type { Run } from './run.js';
import type { Timeline } from './timeline.js';

/** The flags that settle what a table leaves open. */
export type FileFlags = Flags & Pick<Reading, 'dateOrder' | 'unit' | 'timeColumn'>;

/** As short as still tells it from the other inputs. */
function shortName(input: string, inputs: string[]): string {
  const shorten = (each: string): string =>
    isUrl(each) ? (URL.parse(each)?.host ?? nameOf(each)) : basename(each);
  if (input === '-') return 'stdin';
  return inputs.filter((each) => shorten(each) === shorten(input)).length > 1
    ? nameOf(input)
    : shorten(input);
}

export function observeSeries(run: Run, name: string, series: TimeSeries[]): void {
  const timeline = run.addTimeline();
  const tracks = tracksOf(series).filter(({ id }) => run.selection.keeps(id.subject));
  for (const point of pointsInOrder(tracks)) timeline.observe(point);
  timeline.first ??= timeline.last;
  timeline.inputs = [name];
  timeline.extent = `${formatDuration(timeline.seconds)} of ${plural(tracks.length, 'series', 'series')}`;
}

/** What covers a stretch of time has a timeline of its own. What shows one moment is returned, to wait for the rest. */
function read(run: Run, input: string, name: string, flags: FileFlags): Promise<Dump[]> {
  return readInput(input, flags, async (saved, warn) => {
    let recorded: Timeline | undefined;
    const contents = await readSaved(saved, {
      ...flags,
      limitBytes: run.question.limitBytes,
      warn,
      unread: (detail) => run.unread.push({ name, detail }),
      readAs: (detail) => run.readAs.push({ name, detail }),
      onSnapshot: (snapshot) => (recorded ??= run.addTimeline()).observe(snapshot),
    });
    return contents.flatMap((content) => {
      if ('series' in content) observeSeries(run, name, content.series);
      else if ('replayed' in content) {
        recorded ??= run.addTimeline();
        recorded.inputs = [name];
        recorded.extent = `${formatDuration(recorded.seconds)} of ${recorded.describeTargets()}`;
      } else {
        if ('listing' in content && content.listing.partial) {
          const detail = 'It is only one page of a longer list. Save all of it: kubectl get pods -A -o json';
          run.unread.push({ name, detail });
        }
        return { name, ...content };
      }
      return [];
    });
  });
}

/** Files of other kinds are counted. One of a known kind that is damaged is named, since it may hide a finding. */
async function readFolder(run: Run, folder: string, flags: FileFlags): Promise<Dump[]> {
  const files = filesIn(folder);
  const results: Dump[][] = [];
  // "kubectl cluster-info dump" saves each pod's own log under this name.
  for (const file of files.filter((each) => basename(each) !== 'logs.txt')) {
    const name = printable(relative(folder, file));
    try {
      results.push(await read(run, file, name, flags));
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      if (error.cause instanceof WrongKind && !error.cause.failedSave) continue;
      run.unread.push({ name, detail: error.message });
      results.push([]);
    }
  }
  const others = files.length - results.length;
  if (results.length === 0)
    throw new ParseError(
      `Cannot read ${nameOf(folder)}. It has ${plural(others, 'file')}, and none of a kind that kubeleak reads.`,
    );
  if (others > 0) {
    const detail = `read ${plural(results.length, 'file')}, and passed over ${formatCount(others)} of other kinds`;
    run.readAs.push({ name: nameOf(folder), detail });
  }
  return results.flat();
}

/** Reads files, folders, URLs and standard input. */
export async function observeFiles(run: Run, inputs: string[], flags: FileFlags): Promise<void> {
  const dumps: Dump[][] = [];
  for (const input of inputs) {
    const name = shortName(input, inputs);
    try {
      dumps.push(await (isFolder(input) ? readFolder(run, input, flags) : read(run, input, name, flags)));
    } catch (error) {
      // A URL that does not answer is a target that could not be read, not a mistake in the command.
      if (!(error instanceof RequestFailure)) throw error;
      const hint = error.failure === 'timeout' ? ' To see if it is a hang, add --duration 2m.' : '';
      run.unread.push({ name, detail: error.message + hint });
    }
  }
  if (dumps.flat().length > 0) observeDumps(run, dumps.flat());
}
