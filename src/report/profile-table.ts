import { type Profile, type Stack, unitOf } from '../model/profile.js';
import { totalOf } from '../profiles/figures.js';
import { programOf } from '../profiles/program.js';
import { suspectsOf } from '../profiles/suspects.js';
import { formatAmount, formatFigure, pathOf, WHO_ALLOCATED } from '../profiles/words.js';
import { printable } from '../text/escape.js';
import { formatDuration, plural } from '../text/format.js';
import { columns, wrap } from '../text/layout.js';

function headline(latest: Profile, earlier: Profile | undefined): string {
  const unit = unitOf(latest.kind);
  const now = totalOf(latest.stacks);
  const title = `${latest.kind === 'heap' ? 'Heap in use' : 'Goroutines'} of ${programOf(latest) ?? 'the process'}`;
  if (!earlier) return `${title}: ${formatFigure(now, unit)}.`;
  const before = totalOf(earlier.stacks);
  const seconds = (latest.time ?? NaN) - (earlier.time ?? NaN);
  const change = `${formatFigure(now - before, unit, true)}${seconds > 0 ? ` in ${formatDuration(seconds)}` : ''}`;
  return `${title}: ${formatFigure(before, unit)}, then ${formatFigure(now, unit)} (${change}).`;
}

/** The functions to search for, each with the path to it. `stacks` are the profile's, or the difference. */
export function profileTable(
  stacks: Stack[],
  latest: Profile,
  earlier: Profile | undefined,
  top: number,
): string[] {
  const unit = unitOf(latest.kind);
  const all = suspectsOf(stacks, latest.kind);
  const lines = [printable(headline(latest, earlier)), ''];
  if (all.length === 0) return [...lines, earlier ? 'No function has more or less.' : 'It has no samples.'];

  const [shown, rest] = [all.slice(0, top), all.slice(top)];
  const whole = all.reduce((sum, { flat }) => sum + Math.max(0, flat), 0);
  const [header = '', ...rows] = columns(
    [
      [earlier ? 'GROWTH' : unit === 'bytes' ? 'IN USE' : 'GOROUTINES', 'SHARE', 'FUNCTION'],
      ...shown.map(({ name, flat }) => [
        formatFigure(flat, unit, earlier !== undefined),
        flat > 0 ? `${Math.round((100 * flat) / whole)}%` : '',
        name,
      ]),
    ],
    [0, 1],
  );
  const indent = ' '.repeat(header.indexOf('FUNCTION') + 2);
  const paths = shown.map(pathOf).map((path) => (path ? wrap(path, indent) : []));
  lines.push(header, ...rows.flatMap((row, at) => [row, ...(paths[at] ?? [])]));
  const others = rest.reduce((sum, { flat }) => sum + flat, 0);
  if (rest.length > 0)
    lines.push(
      `${plural(rest.length, 'other function')}: ${formatAmount(others, unit)} in all. --top all lists them.`,
    );
  const notes = [
    "Go's runtime and generic helpers count towards the function that calls them.",
    latest.kind === 'heap' && WHO_ALLOCATED,
    !earlier && 'One profile cannot show growth: take another later, and give both.',
  ];
  return [...lines, '', ...wrap(notes.filter(Boolean).join(' '))];
}
