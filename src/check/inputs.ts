import { basename, relative } from 'node:path';
import { ParseError, WrongKind } from '../formats/errors.js';
import { RequestFailure } from '../http/failure.js';
import type { Outcome } from '../model/outcome.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import { PATHS } from '../model/target.js';
import { type CheckRun, startCheck } from '../monitor/check-run.js';
import type { Dump } from '../sources/files/dumps.js';
import { filesIn, isFolder } from '../sources/files/folder.js';
import { NodeFilter } from '../sources/files/node-filter.js';
import { readSaved } from '../sources/files/read.js';
import { printable } from '../text/escape.js';
import { formatCount, formatDuration, plural } from '../text/format.js';
import { systemClock } from '../system/clock.js';
import type { Flags } from '../config/from-flags.js';
import { isUrl, nameOf, readInput } from './input.js';
import { checkDumps } from './dumps.js';
import { checkTimeSeries, limitOf, type TimeSeriesFlags } from './time-series.js';

type InputFlags = Flags & TimeSeriesFlags & { namespace?: string; soak?: boolean };
/** A recording's run stays open, since profiles of its process may be among the other inputs. */
type Result = Dump | Outcome | { run: CheckRun; source: string };

/** As short as still tells it from the other inputs. */
function shortName(input: string, inputs: string[]): string {
  const shorten = (each: string): string =>
    isUrl(each) ? (URL.parse(each)?.host ?? nameOf(each)) : basename(each);
  if (input === '-') return 'stdin';
  return inputs.filter((each) => shorten(each) === shorten(input)).length > 1
    ? nameOf(input)
    : shorten(input);
}

export function unread(name: string, detail: string): Outcome {
  const report = { time: systemClock.now(), findings: [], unknown: [] };
  return { report, sources: [], unread: [{ name, detail }], goroutineDumps: [], timeless: true };
}

/** What covers a stretch of time is judged by itself. What shows one moment waits for the other dumps. */
function read(input: string, name: string, flags: InputFlags, settings: Settings): Promise<Result[]> {
  const options = { limitBytes: limitOf(flags), dateOrder: flags.dateOrder };
  return readInput(input, flags, async (saved, warn) => {
    const filter = new NodeFilter(settings.cluster.nodes, flags.namespace);
    let started: CheckRun | undefined;
    const run = (): CheckRun => (started ??= startCheck(settings, undefined, flags.soak));
    const onSnapshot = (snapshot: Snapshot): void => {
      if (filter.keeps(snapshot)) run().ingest(snapshot);
    };
    const results = (
      await readSaved(saved, { ...options, warn, unread: warn, readAs: warn, onSnapshot })
    ).flatMap((content): Result[] => {
      if ('replayed' in content)
        return [{ run: run(), source: `${name} (${formatDuration(run().span())} of ${run().targets()})` }];
      if ('series' in content)
        return [
          checkTimeSeries(
            name,
            content.series.filter(({ labels }) => filter.keepsNamespace(labels.namespace)),
            settings,
            flags.soak,
          ),
        ];
      if (!('listing' in content)) return [{ name, ...content }];
      const rest = 'It is only one page of a longer list. Save all of it: kubectl get pods -A -o json';
      return [
        { name, listing: filter.narrow(content.listing) },
        ...(content.listing.partial ? [unread(name, rest)] : []),
      ];
    });
    const mismatch = filter.mismatch();
    return mismatch === undefined
      ? results
      : [{ ...unread(name, mismatch), sources: [name], mismatched: true }];
  });
}

/** Files of other kinds are counted. One of a known kind that is damaged is named, since it may hide a finding. */
async function readFolder(folder: string, flags: InputFlags, settings: Settings): Promise<Result[]> {
  const files = filesIn(folder);
  const results: Result[][] = [];
  // "kubectl cluster-info dump" saves each pod's own log under this name.
  for (const file of files.filter((each) => basename(each) !== 'logs.txt')) {
    const name = printable(relative(folder, file));
    try {
      results.push(await read(file, name, flags, settings));
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      if (!(error.cause instanceof WrongKind) || error.cause.failedSave)
        results.push([unread(name, error.message)]);
    }
  }
  const others = files.length - results.length;
  if (results.length === 0)
    throw new ParseError(
      `Cannot read ${nameOf(folder)}. It has ${plural(others, 'file')}, and none of a kind that kubeleak reads.`,
    );
  if (others > 0)
    console.error(
      `kubeleak: ${nameOf(folder)}: Read ${plural(results.length, 'file')}, and passed over ${formatCount(others)} of other kinds.`,
    );
  // Most of a folder's files are about other nodes or namespaces than the one asked for.
  const matching = results.flat().filter((result) => !('mismatched' in result));
  return matching.some((result) => !('listing' in result) || result.listing.pods.length > 0)
    ? matching
    : results.flat();
}

/** A URL that does not answer is a target that could not be read, not a mistake in the command. */
function unreadUrl(node: string, { failure, message }: RequestFailure, settings: Settings): Outcome {
  const run = startCheck(settings);
  const detail = failure === 'timeout' ? `${message} To see if it is a hang, add --duration 2m.` : message;
  run.ingest({
    kind: 'sample',
    time: systemClock.now(),
    node,
    component: 'kubelet',
    path: PATHS.metrics,
    failure,
    detail,
  });
  return run.conclude([node]);
}

export async function checkInputs(
  inputs: string[],
  flags: InputFlags,
  settings: Settings,
): Promise<Outcome[]> {
  const results: Result[][] = [];
  for (const input of inputs) {
    const name = shortName(input, inputs);
    try {
      results.push(
        await (isFolder(input) ? readFolder(input, flags, settings) : read(input, name, flags, settings)),
      );
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      results.push([unreadUrl(name, error, settings)]);
    }
  }
  const all = results.flat();
  const dumps = all.filter((result) => 'name' in result);
  const recorded = all.flatMap((result) => ('run' in result ? result.run : []));
  return [
    ...(dumps.length > 0 ? [checkDumps(dumps, settings, systemClock.now(), recorded)] : []),
    ...all.flatMap((result) =>
      'run' in result ? result.run.conclude([result.source]) : 'report' in result ? result : [],
    ),
  ];
}
