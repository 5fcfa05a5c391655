import { createRequire } from 'node:module';
import { printable } from './escape.js';

// Importing a CommonJS package has Node parse it twice, which the start-up would feel.
const wordWrap = createRequire(import.meta.url)('word-wrap') as typeof import('word-wrap');

/** Lines of aligned columns. Those in `rightAligned` hold numbers. */
export function columns(rows: string[][], rightAligned: number[] = []): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, at: number): string =>
    rightAligned.includes(at) ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

/** The terminal's width, or a comfortable one. */
export function lineWidth(): number {
  return Math.min(100, process.stdout.columns || 100);
}

/** Breaks prose at spaces. The first line starts with `lead`. */
export function wrap(text: string, indent = '', lead = indent): string[] {
  const width = Math.max(20, lineWidth() - indent.length);
  return (lead + wordWrap(printable(text), { width, indent: '', newline: `\n${indent}`, trim: true })).split(
    '\n',
  );
}

/** Indented JSON in which nothing can act on a terminal. JSON.stringify lets C1 controls and bidi marks through. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(/[^\n]+/g, printable);
}
