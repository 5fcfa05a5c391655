import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../model/errors.js';
import { listProcesses, type SystemProcess } from './system.js';

type Usage = ReturnType<SystemProcess['usage']>;

/** How long its processes get to stop by themselves. */
const GRACE_SECONDS = 5;
/** Each process inherits it, which gives away a daemon that has left its parent and its group. */
const MARK = 'KUBELEAK_RUN';

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

/** A shell command, and every process that it starts. */
export class Command {
  private readonly id = randomUUID();
  private readonly shell: ChildProcess;
  private readonly guard: ChildProcess;
  private members = new Set<number>();

  constructor(
    line: string,
    private readonly list = listProcesses,
  ) {
    if (process.platform === 'win32')
      throw new UserError('--run needs Linux or macOS. Use WSL, or --target.');
    // Standard output is for the report, so the command's goes to standard error.
    this.shell = spawn(line, {
      shell: true,
      detached: true,
      stdio: ['ignore', 2, 2],
      env: { ...process.env, [MARK]: this.id },
    });
    // If kubeleak is killed, the pipe closes and this takes the command along.
    const group = String(this.shell.pid);
    this.guard = spawn('/bin/sh', ['-c', 'read _; kill -s KILL -- "-$0"', group], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
  }

  /** How it ended, as in "with status 1". One that has put a server in the background goes on while that does. */
  ending(): string | undefined {
    const { exitCode, signalCode } = this.shell;
    if (signalCode) return `by ${signalCode}`;
    return exitCode === null || (exitCode === 0 && this.processes().length > 0)
      ? undefined
      : `with status ${exitCode}`;
  }

  /** The sum over its processes. */
  usage(): Usage {
    const all = this.processes().map((each) => each.usage());
    const total = (key: keyof Usage): number | undefined =>
      all.some((usage) => usage[key] !== undefined)
        ? all.reduce((sum, usage) => sum + (usage[key] ?? 0), 0)
        : undefined;
    return { residentBytes: total('residentBytes'), threads: total('threads'), openFds: total('openFds') };
  }

  async stop(): Promise<void> {
    for (const { pid } of this.processes()) signal(pid, 'SIGTERM');
    for (let tenths = 0; tenths < 10 * GRACE_SECONDS && this.processes().length > 0; tenths++)
      await sleep(100);
    for (const { pid } of this.processes()) signal(pid, 'SIGKILL');
    this.guard.kill('SIGKILL');
  }

  private processes(): SystemProcess[] {
    const all = this.list();
    const isOurs = (each: SystemProcess): boolean =>
      each.group === this.shell.pid ||
      this.members.has(each.pid) ||
      each.hasInEnvironment(`${MARK}=${this.id}`);
    const members = new Set(all.filter(isOurs).map(({ pid }) => pid));
    // A set's loop also visits what is added on the way.
    for (const pid of members) for (const each of all) if (each.parent === pid) members.add(each.pid);
    this.members = members;
    return all.filter(({ pid }) => members.has(pid));
  }
}
