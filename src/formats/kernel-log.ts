import type { KernelKill } from '../model/pod.js';
import { KiB } from '../model/units.js';
import { formatCount } from '../text/format.js';
import { pastLimit } from './errors.js';
import { timeOf } from './json.js';
import { LIMITS } from './limits.js';

const ANY_MARK = /oom-kill|ut of memory: Kill|Killed process|as a result of limit|memory: usage|System OOM/;
const VICTIM = /Kill(ed)? process (\d{1,10}) \((.{1,64}?)\)(?=[ ,]|\s*$)/;
const POD_UID = /pod([\da-f]{8}(?:[-_]?[\da-f]{4}){3}[-_]?[\da-f]{12})/;
const CONTAINER_ID = /[/:-]([\da-f]{64})/;
/** The cgroups that hold many pods. Their limit is what the node has to give. */
const ALL_PODS = /kubepods(?:[/-](?:burstable|besteffort))?(?:\.slice)?$/;
const SYSLOG =
  /^\s*(?:\w{3} +\d+ [\d:.]+|(\d{4}-\d\d-\d\d[T ][\d:.,]+(?:Z|[-+][\d:]+)?))(?: ([\w.-]+) kernel:)?/;
/** cgroup v1 and v2 both write "no limit" as a number near 2^63. */
const NO_LIMIT = 2 ** 60;

function kibibytes(line: string, pattern: RegExp): number | undefined {
  const bytes = Number(pattern.exec(line)?.[1]) * KiB;
  return bytes < NO_LIMIT ? bytes : undefined;
}

/** Gathers the OOM kills in `dmesg`, a journal or node events. The kernel spreads each over several lines. */
export class KernelLog {
  readonly kills: KernelKill[] = [];
  /** The report in hand, and its kill once a victim is named. */
  private report: Partial<KernelKill> = {};
  private victim: { kill: KernelKill; dead: boolean } | undefined;

  /** The message of an event, which is all there is of its kill. */
  readWhole(message: string, where: Pick<KernelKill, 'node' | 'time'>): void {
    [this.report, this.victim] = [{}, undefined];
    for (const line of message.split('\n', 10)) this.read(line.slice(0, 2048), where);
  }

  read(pasted: string, where?: Pick<KernelKill, 'node' | 'time'>): void {
    const line = pasted.replaceAll('\u00a0', ' ');
    if (!ANY_MARK.test(line)) return;
    const victim = VICTIM.exec(line);
    const task =
      /,task=(.{1,64}?),pid=(\d+)/.exec(line) ?? /victim process: (.{1,64}?), pid: (\d+)/.exec(line);
    const cgroup = /(?:task_memcg=|Task in )([^\s,]+)/.exec(line)?.[1];
    const limited = /(?:oom_memcg=|as a result of limit of )([^\s,]+)/.exec(line)?.[1];
    const pid = victim?.[2] ?? task?.[2];
    // With memory.oom.group, the other processes of the container follow, in lines of the same form.
    const sibling = victim && this.victim?.dead && this.report.containerId !== undefined;
    if (sibling) return;
    if (line.includes('invoked oom-killer') || (this.victim && (this.victim.dead || !victim))) {
      this.report = {};
      this.victim = undefined;
    }
    const { report } = this;
    report.limitBytes ??= kibibytes(line, /memory: usage \d+kB, limit (\d+)kB/);
    report.podUid ??= POD_UID.exec(cgroup ?? limited ?? '')?.[1]?.replaceAll('_', '-');
    report.containerId ??= CONTAINER_ID.exec(cgroup ?? '')?.[1];
    if (limited !== undefined) report.ranOut ??= ALL_PODS.test(limited) ? 'node' : 'limit';
    else if (/CONSTRAINT_MEMCG|cgroup out of memory/.test(line)) report.ranOut ??= 'limit';
    else if (/constraint=CONSTRAINT_|Out of memory: Kill|System OOM/.test(line)) report.ranOut ??= 'node';
    if (pid === undefined) return;

    const [, stamp, node] = SYSLOG.exec(line) ?? [];
    const time = timeOf(stamp?.replace(',', '.')) ?? where?.time;
    const process = victim?.[3] ?? task?.[1] ?? '';
    const kill = this.victim?.kill ?? this.added({ process, node: node ?? where?.node, time });
    Object.assign(kill, report, {
      process,
      usedBytes: kibibytes(line, /anon-rss:(\d+)kB/),
      sharedBytes: kibibytes(line, /shmem-rss:(\d+)kB/),
    });
    if (kill.ranOut === 'node') kill.limitBytes = undefined;
    this.victim = { kill, dead: victim?.[1] !== undefined };
  }

  private added(kill: KernelKill): KernelKill {
    if (this.kills.push(kill) > LIMITS.kernelKills) {
      throw pastLimit(`more than ${formatCount(LIMITS.kernelKills)} OOM kills`, 'Save a shorter log.');
    }
    return kill;
  }
}
