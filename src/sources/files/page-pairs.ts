import { PATHS } from '../../model/target.js';
import { originOf, type Dump, type PageDump } from './dumps.js';

/** A start time is worked out from the boot time, and wobbles by a second. */
const SAME_START = 1;

function mayBeOneProcess({ page: a }: PageDump, { page: b }: PageDump): boolean {
  const [first, second] = [a.vitals.startTime, b.vitals.startTime];
  const sameStart =
    first === undefined || second === undefined ? first === second : Math.abs(first - second) <= SAME_START;
  return (
    sameStart && originOf(a).component === originOf(b).component && a.vitals.runtime === b.vitals.runtime
  );
}

/** The first and last page of each process that has several, and the dumps less the pages that a later one outdates. */
export function pairPages(dumps: Dump[]): { pairs: [PageDump, PageDump][]; latest: Dump[] } {
  const processes: PageDump[][] = [];
  for (const dump of dumps) {
    if (!('page' in dump) || dump.page.truncated || originOf(dump.page).path !== PATHS.metrics) continue;
    const same = processes.find(([other]) => other && mayBeOneProcess(other, dump));
    if (same) same.push(dump);
    else processes.push([dump]);
  }
  const outdated = new Set<Dump>();
  const pairs = processes.flatMap((pages): [PageDump, PageDump][] => {
    // They are given the earlier first, but a shell sorts after.txt ahead of before.txt.
    const [first, ...later] = pages.toSorted(
      (a, b) => (a.page.vitals.cpuSeconds ?? 0) - (b.page.vitals.cpuSeconds ?? 0),
    );
    const last = later.at(-1);
    if (!first || !last) return [];
    // Without a start time, two pages are taken to be of one process, but each is still judged alone too.
    if (first.page.vitals.startTime === undefined) return later.length === 1 ? [[first, last]] : [];
    for (const page of pages) if (page !== last) outdated.add(page);
    return [[first, last]];
  });
  return { pairs, latest: dumps.filter((dump) => !outdated.has(dump)) };
}
