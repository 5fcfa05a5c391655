import type { Profile } from '../../model/profile.js';
import { formatBytes, formatCount } from '../../text/format.js';
import { pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import { forEachLine } from '../lines.js';
import { bytesOf, type Saved } from '../saved.js';
import { PROTOBUF_PROFILE } from '../signatures.js';
import { refusal } from '../unreadable.js';
import { PROFILE_LIMITS } from './limits.js';
import { TextProfile } from './text.js';

// What journalctl or syslog puts before each line, or a container runtime in its log files.
const LOG_PREFIX = /^(?:(?:\w{3} +\d+ [\d:.]+|\d{4}-\d\d-\d\dT\S+) \S+ [^\s:]+: ?|\d{4}-\S+Z stderr F ?)/;
/** Frames are short; the rest of a long log line would only slow the patterns. */
const MAX_FRAME_LENGTH = 2048;

export interface ProfileReading {
  /** Keeps what a difference of two needs to have the total that pprof gives it. */
  withSites?: boolean;
  /** Sees each line of a text, which may be a log that holds more than a dump. */
  onLine?: (line: string) => void;
}

async function readText(saved: Saved, onLine: ProfileReading['onLine']): Promise<Profile> {
  if (/^\s*$|\0/.test(saved.head)) throw refusal(saved.head, 'profile');
  const text = new TextProfile();
  let bytes = 0;
  let lines = 0;
  await forEachLine(saved.chunks, LIMITS.lineBytes, (line, ended) => {
    if (++lines > LIMITS.logLines) throw pastLimit(`more than ${formatCount(LIMITS.logLines)} lines`);
    if (lines > LIMITS.linesBeforeDump && !text.begun) {
      const what = `no goroutine dump in its first ${formatCount(LIMITS.linesBeforeDump)} lines`;
      throw pastLimit(what, 'Save a shorter log, as with journalctl --since.');
    }
    bytes += line.length + 1;
    if (bytes > LIMITS.pageBytes) throw pastLimit(`more than ${formatBytes(LIMITS.pageBytes)}`);
    onLine?.(line);
    text.read(line.slice(0, MAX_FRAME_LENGTH).replace(LOG_PREFIX, ''), ended);
  });
  if (!text.begun) throw refusal(saved.head, 'profile');
  return text.finish();
}

/** Reads a heap or goroutine profile in any of its forms, or a log with a SIGQUIT dump in it. */
export async function readProfile(
  saved: Saved,
  { withSites, onLine }: ProfileReading = {},
): Promise<Profile> {
  const profile = PROTOBUF_PROFILE.test(saved.head)
    ? (await import('./protobuf.js')).decodeProfile(
        await bytesOf(saved, PROFILE_LIMITS.bytes, 'profile'),
        withSites,
      )
    : await readText(saved, onLine);
  return saved.cutShort ? { ...profile, cutShort: true } : profile;
}
