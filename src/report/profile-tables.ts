// The functions, holders and types of a profile, worded once for every layout.
import type { HeldBy, Holder, SourceLine, Suspect, TypeFigures } from '../model/profile.js';
import type { Finding } from '../model/report.js';
import type { Runtime } from '../model/signals.js';
import { shortName } from '../profiles/names.js';
import { formatAmount } from '../profiles/words.js';
import { formatBytes, formatCount, plural } from '../text/format.js';

export interface ProfileRow {
  /** Such as `+38 MiB`. */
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
const OWN_SIZES = "A type's size leaves out the objects that it refers to.";

const HELD_BY: Record<HeldBy, string> = {
  'static field': 'held by a static field',
  ThreadLocal: 'held by a ThreadLocal for as long as its thread lives',
  listeners: 'in a listener list',
  closure: 'held by a variable that a closure has captured',
  timer: 'held by timers that have not been cleared',
  'local variable': 'held by a local variable of a running method',
};

export function sourceOf({ file, line }: SourceLine): string | undefined {
  return file === undefined || line === undefined ? file : `${file}:${line}`;
}

/** Such as `an array that gained 6,165 listeners`. */
export function describeHolder(holder: Holder, isGrowth: boolean): string {
  const { type, objects, holds, heldBy, instances, shared } = holder;
  const name = type === 'Array' ? 'array' : type.replace(/^(?:[a-z_][\w$]*\.)+/, '');
  const subject =
    instances === undefined
      ? `${/^[aeio]/i.test(name) ? 'an' : 'a'} ${name}`
      : `${formatCount(instances)} objects of type ${name}`;
  const isList = objects > 0 && heldBy === 'listeners';
  const entries = isList
    ? plural(objects, 'listener')
    : `${plural(objects, 'entry', 'entries')}${holds === undefined ? '' : ` of type ${holds}`}`;
  return [
    objects > 0 ? `${subject} ${isGrowth ? 'that gained' : 'with'} ${entries}` : subject,
    heldBy && !isList && HELD_BY[heldBy],
    shared && 'though something else holds them too',
  ]
    .filter(Boolean)
    .join(', ');
}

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
        figure: sign(holder.bytes) + formatBytes(holder.bytes),
        name: holder.path,
        source: sourceOf(holder),
        detail:
          describeHolder(holder, isGrowth) +
          (holder.reachedFrom ? `; reached from ${holder.reachedFrom}` : ''),
      })),
    },
    {
      title: 'Types',
      caveat: OWN_SIZES,
      rows: types.map(({ name, bytes, objects }) => ({
        figure: sign(bytes) + formatBytes(bytes),
        name,
        detail: sign(objects) + plural(objects, 'object'),
      })),
    },
    {
      title: runtime === 'jvm' ? 'Threads' : runtime === 'python' ? 'Lines' : 'Functions',
      caveat: functions.some(({ unit }) => unit === 'bytes') ? allocations : '',
      rows: functions.map((suspect) => ({
        figure: sign(suspect.flat) + formatAmount(suspect.flat, suspect.unit, runtime),
        name: suspect.name,
        // Python's frames have no name but their line.
        source: sourceOf(suspect) === suspect.name ? undefined : sourceOf(suspect),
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
