import { printable } from './escape.js';

/** Lines of aligned columns. Those in `rightAligned` hold numbers. */
export function columns(rows: string[][], rightAligned: number[] = []): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, at: number): string =>
    rightAligned.includes(at) ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

/** Breaks prose at spaces, to the terminal's width or a comfortable one. The first line starts with `lead`. */
export function wrap(text: string, indent = '', lead = indent): string[] {
  const width = Math.min(100, process.stdout.columns || 100);
  const lines: string[] = [];
  let line = '';
  for (const word of printable(text).split(' ')) {
    if (line !== '' && indent.length + line.length + 1 + word.length > width) {
      lines.push(line);
      line = word;
    } else {
      line += line === '' ? word : ` ${word}`;
    }
  }
  return [...lines, line].map((each, at) => (at === 0 ? lead : indent) + each);
}

/** Indented JSON in which nothing can act on a terminal. JSON.stringify lets C1 controls and bidi marks through. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(/[^\n]+/g, printable);
}
