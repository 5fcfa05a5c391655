// What the operating system tells of processes.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { KiB } from '../../model/units.js';

export interface SystemProcess {
  pid: number;
  parent: number;
  group: number;
  /** A figure that the system does not give is missing. */
  usage(): { residentBytes?: number; threads?: number; openFds?: number };
  hasInEnvironment(entry: string): boolean;
}

/** A process may end at any moment, and another user's may not be read. */
function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Shared pages are split among those that share them. Mapped files are left out, since the kernel can drop them. */
function ownBytes(rollup: string | undefined): number | undefined {
  const field = (name: string): number =>
    Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(rollup ?? '')?.[1]);
  // Before Linux 5.3 the share is not split by kind.
  return KiB * ((field('Pss_Anon') + field('Pss_Shmem') || field('Pss')) + field('SwapPss')) || undefined;
}

export function listByProc(): SystemProcess[] {
  return readdirSync('/proc').flatMap((name) => {
    const read = (file: string): string | undefined =>
      attempt(() => readFileSync(`/proc/${name}/${file}`, 'latin1'));
    const stat = /^\d+$/.test(name) ? read('stat') : undefined;
    // The program's name comes in brackets before these, and may hold anything.
    const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!fields || fields[0] === 'Z') return [];
    return {
      pid: Number(name),
      parent: Number(fields[1]),
      group: Number(fields[2]),
      usage: () => ({
        residentBytes: ownBytes(read('smaps_rollup')),
        threads: Number(fields[17]),
        openFds: attempt(() => readdirSync(`/proc/${name}/fd`).length),
      }),
      hasInEnvironment: (entry) => read('environ')?.split('\0').includes(entry) === true,
    };
  });
}

/** For systems without /proc. Pages that processes share count for each. */
export function listByPs(): SystemProcess[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'rss='], {
    encoding: 'latin1',
  });
  return table.split('\n').flatMap((line) => {
    const [pid = 0, parent = 0, group = 0, kib = 0] = line.trim().split(/\s+/).map(Number);
    return kib > 0
      ? { pid, parent, group, usage: () => ({ residentBytes: kib * KiB }), hasInEnvironment: () => false }
      : [];
  });
}

export const listProcesses = process.platform === 'linux' ? listByProc : listByPs;
