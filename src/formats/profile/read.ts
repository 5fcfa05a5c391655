import type { Profile } from '../../model/profile.js';
import { formatCount } from '../../text/format.js';
import { checkCount, pastLimit } from '../errors.js';
import type { Reading } from '../format.js';
import { LIMITS } from '../limits.js';
import { forEachPastedLine } from '../lines.js';
import { bounded, bytesOf, type Saved } from '../saved.js';
import { PROTOBUF_PROFILE } from '../signatures.js';
import { refusal } from '../unreadable.js';
import { GoTextReader } from './go-text.js';
import { HistogramReader } from './jvm/histogram.js';
import { ThreadDumpReader } from './jvm/threads.js';
import { PROFILE_LIMITS } from './limits.js';
import type { TextReader } from './text.js';
import { TracemallocReader } from './tracemalloc.js';

/** What is put before each line of a log. Each captures the time, if it has one with a year. */
const LOG_PREFIXES = [
  // journalctl and syslog: a time, a host and a program. Only the process id tells theirs from kubectl's time.
  /^(?:\w{3} +\d+ [\d:.]+|(\d{4}-\d\d-\d\dT[\d:]+(?:\.\d{1,6})?[-+][\d:]+)) \S+ [^\s:]+: ?/,
  /^(\d{4}-\d\d-\d\dT\S+) \S+ [^\s:[]+\[\d+\]: ?/,
  // kubectl logs with --timestamps or --prefix, and a container runtime's own files.
  /^(?=[[\d])(?:\[pod\/\S+\] )?(?:(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+][\d:]+))(?: std(?:err|out) F)?(?: |\s*$))?/,
];
/** Frames are short; the rest of a long log line would only slow the patterns. */
const MAX_FRAME_LENGTH = 2048;

export interface ProfileReading extends Partial<Pick<Reading, 'readAs' | 'withSites'>> {
  /** Sees each line of a text, which may be a log that holds more than a dump. */
  onLine?: (line: string) => void;
}

function withoutPrefix(line: string): { text: string; time?: number } {
  for (const pattern of LOG_PREFIXES) {
    const [prefix, time = ''] = pattern.exec(line) ?? [];
    if (prefix) return { text: line.slice(prefix.length), time: Date.parse(time) / 1000 || undefined };
  }
  return { text: line };
}

async function readText(saved: Saved, { onLine, readAs }: ProfileReading): Promise<Profile[]> {
  if (/^\s*$|\0/.test(saved.head)) throw refusal(saved.head, 'profile');
  const python = new TracemallocReader();
  const jvm = [new ThreadDumpReader(), new HistogramReader()];
  const runtimes: TextReader[][] = [[new GoTextReader()], jvm, [python]];
  let begun: TextReader[] | undefined;
  let readers = runtimes.flat();
  await forEachPastedLine(bounded(saved.chunks, LIMITS.pageBytes), (whole, ended, lines) => {
    checkCount(lines, LIMITS.logLines, 'lines');
    if (lines > LIMITS.linesBeforeDump && !begun) {
      const what = `no goroutine dump in its first ${formatCount(LIMITS.linesBeforeDump)} lines`;
      throw pastLimit(what, 'Save a shorter log, as with journalctl --since.');
    }
    onLine?.(whole);
    const { text, time } = withoutPrefix(whole);
    const line = { text: text.slice(0, MAX_FRAME_LENGTH), ended, time };
    // Python prints a whole list on one line.
    for (const reader of readers) reader.read(reader === python ? { text, ended, time } : line);
    readers = (begun ??= runtimes.find((each) => each.some(({ dumps }) => dumps.begun))) ?? readers;
  });
  const profiles = readers.flatMap((reader) => {
    reader.finish();
    const { count, kept } = reader.dumps;
    if (count > 2) readAs?.(`It holds ${formatCount(count)} dumps. The first is compared with the last.`);
    return kept;
  });
  if (profiles.length === 0) throw refusal(saved.head, 'profile');
  return profiles;
}

/** Reads pprof's protobuf, or any profile that is text, alone or in a log. Of several, the earlier is first. */
export async function readProfiles(saved: Saved, reading: ProfileReading = {}): Promise<Profile[]> {
  if (PROTOBUF_PROFILE.test(saved.head)) {
    const bytes = await bytesOf(saved, PROFILE_LIMITS.bytes, 'profile');
    const profile = (await import('./protobuf.js')).decodeProfile(bytes, reading.withSites);
    return [saved.cutShort ? { ...profile, cutShort: true } : profile];
  }
  const profiles = await readText(saved, reading);
  const last = profiles.at(-1);
  if (last && saved.cutShort) last.cutShort = true;
  return profiles;
}
