// The functions, holders and types of a profile, worded once for every layout.
import type { Holder, Suspect, TypeFigures } from '../model/profile.js';
import type { Finding } from '../model/report.js';
import type { Runtime } from '../model/signals.js';
import { shortName } from '../profiles/names.js';
import { describeHolder, formatAmount, formatSource, formatType } from '../profiles/words.js';
import { formatBytes, plural } from '../text/format.js';

export interface ProfileRow {
  value: number;
  /** The same in words, such as `+38 MiB`. */
  figure: string;
  /** A function, a path or a type: to be shown as code. */
  name: string;
  /** Such as `/app/cache.js:12`. */
  source?: string;
  /** A phrase about it, or ''. */
  detail: string;
}

export interface ProfileTable {
  title: string;
  rows: ProfileRow[];
  /** What its reader must know, or ''. */
  caveat: string;
}

/** What one profile shows, or two. */
export interface Shown {
  isGrowth: boolean;
  runtime?: Runtime;
  functions?: Suspect[];
  holders?: Holder[];
  types?: TypeFigures[];
}

const WHO_ALLOCATED = 'A heap profile shows who allocated the memory, not who holds on to it.';
const SAMPLED = 'It is a sample, so figures under a few MiB are rough.';
const RETAINED =
  'The size is what would be freed with the holder. [] stands for any entry, and <key> for a key that is data.';
const OWN_SIZES =
  "The application's own types that are in step with the arrays and strings come first. A size leaves out what the objects refer to.";

/** What lies on either side of a function, such as `allocates through buffer.NewRing; reached from a.B`. */
function describeFunction({ name, unit, through, from }: Suspect): string {
  if (name === 'runtime.malg')
    return 'one record for each goroutine: a goroutine profile says whose they are';
  return [
    through !== undefined && `${unit === 'bytes' ? 'allocates through' : 'waits in'} ${shortName(through)}`,
    from.length > 0 && `reached from ${from.map(shortName).join(', ')}`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** The tables that have any rows, the one that says most first. */
export function profileTables(shown: Shown): ProfileTable[] {
  const { isGrowth, runtime, functions = [], holders = [], types = [] } = shown;
  const sign = (value: number): string => (isGrowth && value > 0 ? '+' : '');
  const allocations = runtime === 'python' ? WHO_ALLOCATED : `${WHO_ALLOCATED} ${SAMPLED}`;
  const tables: ProfileTable[] = [
    {
      title: 'Holders',
      caveat: RETAINED,
      rows: holders.map((holder) => ({
        value: holder.bytes,
        figure: sign(holder.bytes) + formatBytes(holder.bytes),
        name: holder.path,
        source: formatSource(holder),
        detail:
          describeHolder(holder, isGrowth) +
          (holder.reachedFrom ? `; reached from ${holder.reachedFrom}` : ''),
      })),
    },
    {
      title: 'Types',
      caveat: OWN_SIZES,
      rows: types.map(({ name, bytes, objects }) => ({
        value: bytes,
        figure: sign(bytes) + formatBytes(bytes),
        name: `${formatType(name)} (${sign(objects)}${plural(objects, 'object')})`,
        detail: '',
      })),
    },
    {
      title: runtime === 'jvm' ? 'Threads' : runtime === 'python' ? 'Lines' : 'Functions',
      caveat: functions.some(({ unit }) => unit === 'bytes') ? allocations : '',
      rows: functions.map((suspect) => ({
        value: suspect.flat,
        figure: sign(suspect.flat) + formatAmount(suspect.flat, suspect.unit, runtime),
        name: suspect.name,
        // Python's frames have no name but their line.
        source: runtime === 'python' ? undefined : formatSource(suspect),
        detail: describeFunction(suspect),
      })),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function tablesOfFinding({ functions, profiled }: Finding): ProfileTable[] {
  return profileTables({ ...profiled, functions, isGrowth: profiled?.earlierTotal !== undefined });
}

/** A table's rows as plain text. */
export function tableLines({ rows }: ProfileTable): string[] {
  const width = Math.max(...rows.map(({ figure }) => figure.length));
  return rows.flatMap(({ figure, name, source, detail }) => [
    `${figure.padStart(width)}  ${name}`,
    ...[source, detail].flatMap((more) => (more ? ' '.repeat(width + 4) + more : [])),
  ]);
}
