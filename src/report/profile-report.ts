// What `kubeleak profile` says of one profile or two.
import { type Profile, type Stack, unitOf } from '../model/profile.js';
import type { ProfileView } from '../model/view.js';
import { functionFigures, sizeOfProfile } from '../profiles/figures.js';
import { type ComparedObjects, inStepFirst } from '../profiles/objects/compare.js';
import { programOf } from '../profiles/program.js';
import { suspectsOf } from '../profiles/suspects.js';
import { formatAmount, formatFigure, taskName } from '../profiles/words.js';
import { printable } from '../text/escape.js';
import { formatDuration, plural } from '../text/format.js';
import { columns, printableJson, wrap } from '../text/layout.js';
import { type ProfileTable, profileTables } from './profile-tables.js';

export interface Compared {
  latest: Profile;
  earlier?: Profile;
  /** The profile's, or the difference. */
  stacks: Stack[];
  objects?: ComparedObjects;
}

export interface ProfileReport {
  headline: string;
  tables: ProfileTable[];
  notes: string[];
  flame?: ProfileView;
}

export function profileJson({ latest, earlier, stacks, objects }: Compared, top: number): string {
  const { type, kind } = latest;
  // As in pprof, a difference's total counts falls as well as rises.
  const total = stacks.reduce((sum, { value }) => sum + Math.abs(value), 0);
  return printableJson({
    type,
    unit: unitOf(kind),
    total: objects ? objects.total - (earlier ? (objects.earlierTotal ?? 0) : 0) : total,
    functions: (type === 'threads' ? suspectsOf(stacks, kind) : functionFigures(stacks)).slice(0, top),
    holders: objects?.holders?.slice(0, top),
    types: objects?.types.slice(0, top),
  });
}

function headlineOf({ latest, earlier }: Compared, seconds: number | undefined): string {
  const [unit, now] = [unitOf(latest.kind), sizeOfProfile(latest)];
  const what = latest.kind === 'heap' ? 'Heap in use' : latest.runtime ? 'Threads' : 'Goroutines';
  const title =
    latest.runtime === 'python'
      ? 'Memory in the lines listed'
      : `${what} of ${programOf(latest) ?? 'the process'}`;
  if (!earlier) return `${title}: ${formatFigure(now, unit)}.`;
  const before = sizeOfProfile(earlier);
  const change = formatFigure(now - before, unit, true) + (seconds ? ` in ${formatDuration(seconds)}` : '');
  return `${title}: ${formatFigure(before, unit)}, then ${formatFigure(now, unit)} (${change}).`;
}

export function profileReport(compared: Compared, top: number): ProfileReport {
  const { latest, earlier, stacks, objects } = compared;
  const { kind, runtime } = latest;
  const isGrowth = earlier !== undefined;
  const apart = (latest.time ?? NaN) - (earlier?.time ?? NaN);
  const seconds = apart > 0 ? apart : undefined;
  const functions = suspectsOf(stacks, kind);
  const rest = functions.slice(top);
  const others = rest.reduce((sum, { flat }) => sum + flat, 0);
  const tables = profileTables({
    isGrowth,
    runtime,
    functions: functions.slice(0, top),
    holders: objects?.holders?.slice(0, top),
    types: objects && inStepFirst(objects.types).slice(0, top),
  });
  const notes = [
    tables.length === 0 && (isGrowth ? 'No function has more or less.' : 'It has no samples.'),
    isGrowth && objects?.holders?.length === 0 && 'No holder has grown.',
    rest.length > 0 &&
      `${plural(rest.length, 'other function')}: ${formatAmount(others, unitOf(kind), runtime)} in all. --top all lists them.`,
    Math.max(objects?.types.length ?? 0, objects?.holders?.length ?? 0) > top && '--top all lists the rest.',
    functions.length > 0 && 'The runtime and generic helpers count towards the function that calls them.',
    objects &&
      !objects.holders &&
      'To see what holds these objects, take a heap dump: jcmd PID GC.heap_dump FILE.',
    !isGrowth && 'One profile cannot show growth: take another later, and give both.',
  ];
  return {
    headline: headlineOf(compared, seconds),
    tables,
    notes: notes.filter((note) => typeof note === 'string'),
    flame: { kind, runtime, isGrowth, seconds, stacks },
  };
}

export function profileText(compared: Compared, top: number): string {
  const { latest, earlier, stacks, objects } = compared;
  const { headline, tables, notes } = profileReport(compared, top);
  const unit = unitOf(latest.kind);
  const gains =
    objects?.types.map(({ bytes }) => bytes) ?? suspectsOf(stacks, latest.kind).map(({ flat }) => flat);
  const whole = gains.reduce((sum, value) => sum + Math.max(0, value), 0);
  const measure = earlier
    ? 'GROWTH'
    : unit === 'bytes'
      ? 'IN USE'
      : `${taskName(latest.runtime).toUpperCase()}S`;
  const linesOf = ({ title, rows }: ProfileTable): string[] => {
    const heading = title.slice(0, -1).toUpperCase();
    const share = (value: number): string =>
      value > 0 ? `${Math.round(100 * Math.min(1, value / whole))}%` : '';
    const cells = rows.map(({ value, name }) => [
      formatFigure(value, unit, earlier !== undefined),
      share(value),
      name,
    ]);
    const [header = '', ...lines] = columns([[measure, 'SHARE', heading], ...cells], [0, 1]);
    const indent = ' '.repeat(header.length - heading.length + 2);
    const below = rows.map(({ source, detail }) => [
      ...(source === undefined ? [] : [indent + printable(source)]),
      ...(detail ? wrap(detail, indent) : []),
    ]);
    return ['', header, ...lines.flatMap((line, at) => [line, ...(below[at] ?? [])])];
  };
  const after = [...tables.map(({ caveat }) => caveat), ...notes].filter(Boolean).join(' ');
  return [printable(headline), ...tables.flatMap(linesOf), '', ...wrap(after)].join('\n');
}
