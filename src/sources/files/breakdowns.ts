// Saved copies of memory.stat and /proc/meminfo. They name neither their owner nor their time.
import {
  type Breakdown,
  type Breakdowns,
  COUNTER_FILES,
  kindsBySize,
  MEMORY_KINDS,
} from '../../model/breakdown.js';
import { groupBy } from '../../model/collections.js';
import type { Remark } from '../../model/outcome.js';
import type { SavedBreakdowns } from '../../model/snapshot.js';
import { formatBytes, listOf } from '../../text/format.js';
import type { Dump } from './dumps.js';

type Reading = Breakdown & { name: string; of: Breakdowns['of'] };

/** A folder lists `after.txt` first. */
const rankOf = ({ name }: Reading): number =>
  Number(/after|later|new/i.test(name)) - Number(/before|earlier|old/i.test(name));

/** By the count of page faults, then by the files' names, and else as they were given. */
function byAge(a: Reading, b: Reading): number {
  return (a.pageFaults ?? NaN) - (b.pageFaults ?? NaN) || rankOf(a) - rankOf(b);
}

function describe(latest: Reading, earlier: Reading | undefined): string {
  const kinds = kindsBySize(latest).map(({ kind, bytes }) => {
    const before = formatBytes(earlier?.kinds[kind] ?? bytes);
    return `${MEMORY_KINDS[kind]} ${before === formatBytes(bytes) ? '' : `from ${before} to `}${formatBytes(bytes)}`;
  });
  const what = earlier
    ? `as the later ${COUNTER_FILES[latest.of]} of one ${latest.of}, after ${earlier.name === latest.name ? 'its first' : earlier.name}`
    : `as ${COUNTER_FILES[latest.of]}`;
  return `${what}: ${listOf(kinds)}`;
}

/** The readings of one kind are taken to be of one cgroup or node, unless their totals differ. */
export function savedBreakdowns(
  dumps: Dump[],
  node: string | undefined,
  time: number,
): { observation: SavedBreakdowns; readAs: Remark }[] {
  const all = dumps
    .filter((dump) => 'breakdowns' in dump)
    .flatMap(({ name, breakdowns: { of, moments } }) =>
      moments.map((moment): Reading => ({ ...moment, name, of })),
    );
  return [...groupBy(all, ({ of, totalBytes }) => `${of} ${totalBytes}`).values()].map((readings) => {
    const latest = readings.sort(byAge).pop() as Reading;
    const earlier = readings.at(0);
    const { name, of } = latest;
    return {
      observation: { kind: 'breakdowns', time, subject: { node, series: name }, of, earlier, latest },
      readAs: { name, detail: describe(latest, earlier) },
    };
  });
}
