import { groupBy } from '../../model/collections.js';
import type { KernelKill } from '../../model/pod.js';
import { DAY, HOUR, KiB, MINUTE } from '../../model/units.js';
import { checkCount } from '../errors.js';
import { timeOf } from '../json.js';
import { LIMITS } from '../limits.js';
import { type Entry, killsIn } from './kills.js';
import { ReportBody } from './report-body.js';

const ANY_MARK =
  /oom-kill|ut of memory: Kill|Killed process|as a result of limit|System OOM|memory\.oom\.group/;
const VICTIM = /Kill(ed)? process (\d{1,10}) \((.{1,64}?)\)(?=[ ,"]|\s*$)/;
const CHOSEN = /,task=(.{1,64}?),pid=(\d+)/;
/** The kubelet's own event. */
const SYSTEM_OOM = /victim process: (.{1,64}?), pid: (\d+)/;
const POD_UID = /pod([\da-f]{8}(?:[-_]?[\da-f]{4}){3}[-_]?[\da-f]{12})/;
const CONTAINER_ID = /[/:-]([\da-f]{64})/;
/** The cgroups that hold many pods. Their limit is what the node has to give. */
const ALL_PODS = /kubepods(?:[/-](?:burstable|besteffort))?(?:\.slice)?$/;

const NODE = /\d:\d\d\S* ([\w.-]+) [\w.-]+(?:\[\d+\])?: /;
const DATE_AND_TIME = /\d{4}-\d\d-\d\d[T ][\d:.,]+(?:Z|[-+][\d:]+)/;
const DAY_AND_TIME = /(\d\d?)[T ]+(\d\d):(\d\d):(\d\d)/;
const UPTIME = /\[ *(\d+\.\d+)\]/;
/** A stamp and a host's name stand within this many characters of a line's start. */
const PREFIX_LENGTH = 160;
const MAX_LINE_LENGTH = 2048;
/** A report has four marked lines, and a group kill one more for each process. */
const MAX_ENTRIES = 5 * LIMITS.kernelKills;

function kibibytes(line: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(line)?.[1];
  return digits === undefined ? undefined : Number(digits) * KiB;
}

/** The time of a line in a log, if its stamp has a year and a zone. */
export function timeIn(line: string): number | undefined {
  return timeOf(DATE_AND_TIME.exec(line.slice(0, PREFIX_LENGTH))?.[0].replace(',', '.'));
}

/** Seconds that tell how far apart two lines are. Most stamps have no year, zone or English month. */
function clockOf(prefix: string): number | undefined {
  const [, day, hours, minutes, seconds] = (DAY_AND_TIME.exec(prefix) ?? []).map(Number);
  if (seconds !== undefined)
    return (day ?? 0) * DAY + (hours ?? 0) * HOUR + (minutes ?? 0) * MINUTE + seconds;
  const uptime = UPTIME.exec(prefix)?.[1];
  return uptime === undefined ? undefined : Number(uptime);
}

function whatRanOut(line: string, limited: string | undefined): KernelKill['ranOut'] {
  if (limited !== undefined) return ALL_PODS.test(limited) ? 'node' : 'limit';
  if (/CONSTRAINT_MEMCG|cgroup out of memory/.test(line)) return 'limit';
  return /constraint=CONSTRAINT_|Out of memory(?: \(\w+\))?: Kill|System OOM/.test(line) ? 'node' : undefined;
}

function entryOf(line: string): Entry {
  const cgroup = /(?:task_memcg=|Tasks? in )([^\s,]+)/.exec(line)?.[1];
  const limited = /(?:oom_memcg=|as a result of limit of )([^\s,]+)/.exec(line)?.[1];
  const facts = {
    podUid: POD_UID.exec(cgroup ?? limited ?? '')?.[1]?.replaceAll('_', '-'),
    containerId: CONTAINER_ID.exec(cgroup ?? '')?.[1],
    ranOut: whatRanOut(line, limited),
  };
  if (line.includes('invoked oom-killer')) return { says: 'start', facts };
  if (line.includes('memory.oom.group')) return { says: 'group', facts };
  const [, killed, pid, process] = VICTIM.exec(line) ?? [];
  const [, task, taskPid] = CHOSEN.exec(line) ?? SYSTEM_OOM.exec(line) ?? [];
  if ((pid ?? taskPid) === undefined) return { says: 'detail', facts };
  return {
    says: killed ? 'killed' : line.includes('System OOM') ? 'named' : 'chosen',
    facts: {
      ...facts,
      pid: Number(pid ?? taskPid),
      process: process ?? task,
      usedBytes: kibibytes(line, /anon-rss:(\d+)kB/),
      sharedBytes: kibibytes(line, /shmem-rss:(\d+)kB/),
    },
    virtualBytes: kibibytes(line, /total-vm:(\d+)kB/),
    scoreAdjustment: /oom_score_adj:(-?\d+)/.exec(line)?.[1],
  };
}

/** Gathers the OOM kills in `dmesg`, a journal or the events of nodes. The kernel spreads each over many lines. */
export class KernelLog {
  /** The lines that named one. A kill of a whole cgroup has several. */
  killedProcesses = 0;
  /** By node, since a central log mixes the lines of many. */
  private readonly entries = new Map<string | undefined, Entry[]>();
  private readonly events: Entry[] = [];
  /** A record of several lines has a stamp and a host's name only on its first. */
  private node: string | undefined;
  private count = 0;

  read(whole: string): void {
    const isMarked = ANY_MARK.test(whole);
    if (!isMarked && !ReportBody.mayHold(whole)) return;
    const line = whole.slice(0, MAX_LINE_LENGTH);
    const prefix = line.slice(0, PREFIX_LENGTH);
    this.node = NODE.exec(prefix)?.[1] ?? this.node;
    const entries = this.entries.get(this.node) ?? [];
    if (isMarked) {
      const entry = entryOf(line);
      this.add(entries, {
        ...entry,
        facts: { ...entry.facts, node: this.node, time: timeIn(line) },
        clock: clockOf(prefix),
      });
    } else {
      const last = entries.at(-1)?.body;
      const body = last ?? new ReportBody();
      if (body.read(line) && !last)
        this.add(entries, { says: 'detail', facts: {}, body, clock: clockOf(prefix) });
    }
    if (entries.length > 0) this.entries.set(this.node, entries);
  }

  /** The message of an event. Kubernetes folds `repeats` of one message into one event. */
  readEvent(message: string, where: Pick<KernelKill, 'node' | 'time'>, repeats = 1): void {
    const lines = message.split('\n', 10).filter((line) => ANY_MARK.test(line));
    for (const line of repeats > 1 ? [...lines, ...lines] : lines) {
      const entry = entryOf(line.slice(0, MAX_LINE_LENGTH));
      this.add(this.events, { ...entry, facts: { ...entry.facts, ...where }, clock: where.time });
    }
  }

  /** Each kill once, and those of one node in the order in which they happened. */
  kills(): KernelKill[] {
    const events = this.events.toSorted((a, b) => (a.clock ?? 0) - (b.clock ?? 0));
    const eventsByNode = groupBy(events, ({ facts }) => facts.node);
    return [...this.entries.values(), ...eventsByNode.values()].flatMap(killsIn);
  }

  private add(entries: Entry[], entry: Entry): void {
    entries.push(entry);
    if (entry.says === 'killed') this.killedProcesses++;
    checkCount(++this.count, MAX_ENTRIES, 'lines about OOM kills', 'Save a shorter log.');
  }
}
