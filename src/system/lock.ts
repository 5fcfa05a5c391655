// A lock file that a killed holder does not keep. A holder that we can see is looked up by its process id. One in
// another pod or on another host, where that id means nothing, shows that it lives by touching the file.
import {
  closeSync,
  fstatSync,
  futimes,
  openSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../model/errors.js';

const TOUCH_MS = 1000;
/** A holder that has not touched the file for this long is dead. It is timed here, as two clocks may differ. */
const SILENCE_MS = 10_000;

export interface Lock {
  /** Another process took it while this one was frozen. */
  isLost(): boolean;
  release(): void;
}

/** For a folder that cannot be written, in which a file may still be writable. */
const NO_LOCK: Lock = { isLost: () => false, release: () => undefined };

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Equal for processes that see each other's ids. */
function pidSpace(): string {
  const onLinux = (): string =>
    readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() + readlinkSync('/proc/self/ns/pid');
  return attempt(onLinux) ?? hostname();
}

/** When a process started, which tells it from a later one with its id. Nothing if it has ended. */
function startOf(pid: number): string | undefined {
  if (process.platform !== 'linux') return attempt(() => String(process.kill(pid, 0)));
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}

/** Through a new descriptor each time, so that NFS does not answer from its cache. */
function read(path: string): { holder: string; touchedAt: number } | undefined {
  return attempt(() => {
    const file = openSync(path, 'r');
    try {
      return { holder: readFileSync(file, 'utf8'), touchedAt: fstatSync(file).mtimeMs };
    } finally {
      closeSync(file);
    }
  });
}

async function isHeld(path: string, silenceMs: number): Promise<boolean> {
  const first = read(path);
  if (!first) return false;
  const [space, pid, start] = first.holder.split('\n');
  if (space === pidSpace()) return startOf(Number(pid)) === start;
  for (let waited = 0; waited < silenceMs; waited += TOUCH_MS / 4) {
    await sleep(TOUCH_MS / 4);
    const latest = read(path);
    if (latest?.touchedAt !== first.touchedAt) return latest !== undefined;
  }
  return false;
}

function create(path: string): Lock {
  const holder = [pidSpace(), process.pid, startOf(process.pid)].join('\n');
  const file = openSync(path, 'wx');
  // On a full disk it stays empty, and is still touched.
  const written = attempt(() => writeSync(file, holder)) ? holder : '';
  const touching = setInterval(
    () => futimes(file, new Date(), new Date(), () => undefined),
    TOUCH_MS,
  ).unref();
  const isLost = (): boolean => (read(path)?.holder ?? written) !== written;
  function release(): void {
    process.off('exit', release);
    clearInterval(touching);
    closeSync(file);
    if (!isLost()) attempt(() => rmSync(path));
  }
  process.on('exit', release);
  return { isLost, release };
}

/** Holds `path` until it is released or this process ends. Gives nothing if another process holds it. */
export async function tryLock(path: string, silenceMs = SILENCE_MS): Promise<Lock | undefined> {
  for (;;) {
    try {
      return create(path);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') return NO_LOCK;
    }
    if (await isHeld(path, silenceMs)) return undefined;
    try {
      rmSync(path, { force: true });
    } catch {
      return NO_LOCK;
    }
  }
}
