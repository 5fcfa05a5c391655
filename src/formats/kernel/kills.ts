// From the lines of one node's log to its kills. The kernel writes a report, then a line for the victim. Under
// `memory.oom.group`, the default on cgroup v2, a marker follows, and a line for each process of the container,
// often the victim's again. Only the report is rate-limited. People keep some of the lines, in either order.
import type { KernelKill } from '../../model/pod.js';
import type { ReportBody } from './report-body.js';

/** The lines of one kill follow each other within this many seconds. */
const BURST_SECONDS = 2;
/** Printing a report to a slow console, or sending an event, may take this long. */
const REPORT_SECONDS = 60;

/** What a line says, or a run of lines with a report's figures. */
export interface Entry {
  /** A victim is `chosen` by a report, `killed` in a line of its own, and `named` by the kubelet's event. */
  says: 'start' | 'detail' | 'chosen' | 'killed' | 'named' | 'group';
  facts: Partial<KernelKill>;
  /** Seconds, from no fixed moment. */
  clock?: number;
  body?: ReportBody;
  virtualBytes?: number;
  scoreAdjustment?: string;
}

/** A process that was killed, for its own sake or with its group. */
interface Victim extends Omit<Entry, 'says'> {
  /** A report chose it. */
  reported?: boolean;
  /** The marker of a group kill follows it. */
  marked?: boolean;
  /** How many lines say that it was killed. */
  lines: number;
  /** Its line says "Memory cgroup out of memory". Those of its group all say the same. */
  inCgroup?: boolean;
}

function isWithin(seconds: number, one: Pick<Entry, 'clock'>, other: Pick<Entry, 'clock'>): boolean {
  return !(Math.abs((one.clock ?? NaN) - (other.clock ?? NaN)) > seconds);
}

/**
 * As from `journalctl -r`. A report comes before its victim's line, and a group's largest process before its
 * marker. Without either, the stamps tell.
 */
function isNewestFirst(entries: Entry[]): boolean {
  let [byReports, byStamps] = [0, 0];
  const marked = entries.filter(({ body }) => !body);
  marked.forEach((entry, at) => {
    const next = marked[at + 1];
    if (!next) return;
    byStamps += Math.sign((entry.clock ?? NaN) - (next.clock ?? NaN)) || 0;
    if (entry.says === 'group')
      byReports += Math.sign((next.facts.usedBytes ?? NaN) - (marked[at - 1]?.facts.usedBytes ?? NaN)) || 0;
    if (entry.facts.pid !== next.facts.pid) return;
    if (entry.says === 'killed' && next.says === 'chosen') byReports++;
    if (entry.says === 'chosen' && next.says === 'killed') byReports--;
  });
  return (byReports || byStamps) > 0;
}

/** Adds what `facts` does not have yet. */
function fill(facts: Partial<KernelKill>, more: Partial<KernelKill>): void {
  const known = Object.entries<unknown>(facts).filter(([, value]) => value !== undefined);
  Object.assign(facts, more, Object.fromEntries(known));
}

function victimsIn(entries: Entry[]): Victim[] {
  const victims: Victim[] = [];
  const byProcess = new Map<string, Victim>();
  let report: Victim | undefined;
  let last: Victim | undefined;
  for (const entry of entries) {
    const { says, facts, body, clock, virtualBytes, scoreAdjustment } = entry;
    if (says === 'start' || (report && !isWithin(REPORT_SECONDS, report, entry))) report = undefined;
    if (says === 'start' || says === 'detail') {
      report ??= { facts: {}, clock, lines: 0, reported: says === 'start' };
      report.body = body ?? report.body;
      fill(report.facts, facts);
    } else if (says === 'group') {
      if (last && isWithin(BURST_SECONDS, last, entry))
        fill(Object.assign(last, { marked: true }).facts, facts);
    } else {
      const key = `${facts.pid} ${facts.process}`;
      // Before Linux 4.19 the line for the victim may name a child of the process that was chosen.
      const awaited = says === 'killed' && last?.reported && last.lines === 0 ? last : undefined;
      const known = says === 'chosen' || report?.reported ? undefined : (awaited ?? byProcess.get(key));
      if (known && isWithin(REPORT_SECONDS, known, entry)) last = known;
      else victims.push((last = { facts: {}, lines: 0, ...report, clock }));
      if (says === 'chosen') last.reported = true;
      if (says === 'killed' && last.lines++ === 0)
        Object.assign(last, { virtualBytes, scoreAdjustment, inCgroup: facts.ranOut === 'limit' });
      fill(Object.assign(last.facts, { pid: facts.pid, process: facts.process }), facts);
      byProcess.set(key, last);
      report = undefined;
    }
  }
  return victims;
}

/** Of victims that died together, those that the kernel chose. The others went with their groups. */
function chosenAmong(burst: Victim[]): Victim[] {
  const sizeOf = ({ facts }: Victim): number => facts.usedBytes ?? 0;
  // A log that has every line twice, or an agent's echo of each, does not make every process a group's victim.
  const usualLines = burst.reduce((min, { lines }) => Math.min(min, lines || Infinity), Infinity);
  const hasMarker = burst.some(({ marked }) => marked);
  const leadsGroup = (victim: Victim): boolean =>
    hasMarker ? victim.marked === true : victim.lines > usualLines;
  const hasGroup = burst.some(leadsGroup);
  const largest = new Map<string | undefined, number>();
  for (const victim of burst)
    largest.set(victim.scoreAdjustment, Math.max(sizeOf(victim), largest.get(victim.scoreAdjustment) ?? 0));
  // With no sign of a group left, its members are those of the victim's score, at under half its size.
  const isSmall = (victim: Victim): boolean =>
    victim.clock !== undefined && 2 * sizeOf(victim) < (largest.get(victim.scoreAdjustment) ?? 0);
  return burst.filter(
    (victim) => victim.reported === true || leadsGroup(victim) || !(hasGroup || isSmall(victim)),
  );
}

/** Splits where time passes, a report begins, or the lines stop saying the same of what ran out. */
function burstsOf(victims: Victim[]): Victim[][] {
  const bursts: Victim[][] = [];
  for (const victim of victims) {
    const burst = bursts.at(-1) ?? [];
    const before = burst.at(-1);
    if (
      before &&
      !victim.reported &&
      before.inCgroup === victim.inCgroup &&
      isWithin(BURST_SECONDS, before, victim)
    )
      burst.push(victim);
    else bursts.push([victim]);
  }
  return bursts;
}

export function killsIn(entries: Entry[]): KernelKill[] {
  const victims = victimsIn(isNewestFirst(entries) ? entries.toReversed() : entries);
  return burstsOf(victims)
    .flatMap(chosenAmong)
    .map(({ facts: { process = '', ...facts }, body, virtualBytes }) => ({
      ...facts,
      process,
      limitBytes: facts.ranOut === 'node' ? undefined : body?.limitBytes,
      breakdown: body?.breakdown({ process, virtualBytes }),
    }));
}
