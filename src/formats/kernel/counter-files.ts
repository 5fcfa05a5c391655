// A cgroup's memory.stat and a node's /proc/meminfo: each once, or several times over in one file.
import { type Breakdown, COUNTER_FILES } from '../../model/breakdown.js';
import { KiB } from '../../model/units.js';
import { ParseError } from '../errors.js';
import type { Content, Reading } from '../format.js';
import { ListingReader } from '../kubectl/listing.js';
import { pastedLines } from '../lines.js';
import type { Saved } from '../saved.js';
import { cgroupKinds, type Counters, procMeminfoKinds } from './counters.js';

const FILES = {
  cgroup: {
    line: /^\s*([a-z]\w{1,40})\s+(\d{1,20})()\s*$/,
    breakdown: (counters: Counters): Breakdown => ({
      kinds: cgroupKinds(counters),
      totalBytes: limitIn(counters),
      pageFaults: counters.get('pgfault'),
    }),
  },
  node: {
    line: /^\s*([A-Z][\w()]{1,40}):\s*(\d{1,20})\s*(kB)?\s*$/i,
    breakdown: (counters: Counters): Breakdown => ({
      kinds: procMeminfoKinds(counters),
      totalBytes: counters.get('MemTotal'),
    }),
  },
};

/** Only cgroup v1 has it there, and writes "no limit" as a number near 2^63. */
function limitIn(counters: Counters): number | undefined {
  const bytes = counters.get('hierarchical_memory_limit') ?? Infinity;
  return bytes < 2 ** 60 ? bytes : undefined;
}

/** A name that comes again starts the next reading. */
function readingsIn(lines: string[], pattern: RegExp): Counters[] {
  const readings: Counters[] = [];
  for (const line of lines) {
    const [, name, digits, unit] = pattern.exec(line) ?? [];
    if (name === undefined) continue;
    if (readings.at(-1)?.has(name) ?? true) readings.push(new Map());
    readings.at(-1)?.set(name, Number(digits) * (unit ? KiB : 1));
  }
  return readings;
}

export async function readCounterFiles(saved: Saved, { unread }: Reading): Promise<Content[]> {
  const lines = await pastedLines(saved, 'counters');
  const contents: Content[] = [];
  for (const of of ['cgroup', 'node'] as const) {
    const { line, breakdown } = FILES[of];
    const readings = readingsIn(lines, line);
    const moments = readings
      .map(breakdown)
      .filter(({ kinds }) => kinds.anonymous !== undefined || kinds.slab !== undefined);
    const last = moments.at(-1);
    if (!last) continue;
    if (
      moments.length < readings.length ||
      last.kinds.anonymous === undefined ||
      (of === 'node' && last.kinds.slab === undefined)
    )
      unread(`It has only some of the lines of ${COUNTER_FILES[of]}. Save all of it.`);
    contents.push({ breakdowns: { of, moments } });
  }
  if (contents.length === 0)
    throw new ParseError(
      'It has too few of the lines of memory.stat or /proc/meminfo. Save all of the file.',
    );
  // People paste the kernel's log with them.
  const log = new ListingReader();
  for (const line of lines) log.readLog(line);
  const listing = log.finish(unread);
  return listing ? [...contents, { listing }] : contents;
}
