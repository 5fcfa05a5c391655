import { styleText } from 'node:util';
import { printable } from '../text/escape.js';
import { columns, lineWidth, wrap } from '../text/layout.js';
import type { Row, TextBlock } from './blocks.js';
import type { Tone } from './state.js';
import { textChart, textSparkline } from './text-chart.js';

const INDENT = '  ';
const CODE_INDENT = '    ';
const CHART_WIDTH = 72;
/** A chart needs this much for its labels. */
const MIN_CHART_WIDTH = 52;
const COLOURS = { critical: 'red', warning: 'yellow', info: 'cyan', good: 'green', unknown: 'dim' } as const;

/** `hasColors` knows of `NO_COLOR` and of a dumb terminal. */
function styled(format: Parameters<typeof styleText>[0], text: string): string {
  return text && process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
}

function paint(tone: Tone | undefined, text: string): string {
  return tone ? styled(COLOURS[tone], text) : text;
}

/** On a terminal, the widest column is cut so that each row stays on its line. */
function tableLines(head: string[], rows: Row[]): string[] {
  const all = [head.map((name) => name.toUpperCase()), ...rows.map(({ cells }) => cells.map(printable))];
  const widths = head.map((_, at) => Math.max(...all.map((cells) => cells[at]?.length ?? 0)));
  const widest = Math.max(...widths);
  const excess = widths.reduce((sum, width) => sum + width + 2, 0) - (process.stdout.columns || Infinity);
  const room = Math.max(12, widest - excess);
  // A name differs from its neighbours at either end, as a rule.
  const cut = (cell: string, at: number): string =>
    at === widths.indexOf(widest) && cell.length > room
      ? `${cell.slice(0, Math.ceil(room / 2))}…${cell.slice(1 - Math.floor(room / 2))}`
      : cell;
  return columns(all.map((cells) => cells.map(cut))).map((line, at) => {
    const row = rows[at - 1];
    return INDENT + (row ? line.replace(/^\S+/, (first) => paint(row.tone, first)) : styled('bold', line));
  });
}

function linesOf(block: TextBlock): string[] {
  switch (block.kind) {
    case 'title':
      return wrap(block.text).map((line) => styled('bold', paint(block.tone, line)));
    case 'heading':
      return wrap(block.text, '   ', '== ').map((line) => styled('bold', paint(block.tone, line)));
    case 'paragraph':
      return wrap(block.text, INDENT);
    case 'labelled':
      return wrap(`${block.label}: ${block.text}`.trimEnd(), INDENT);
    case 'step':
      return wrap(block.text, `${INDENT}   `, `${INDENT}${block.number}. `);
    case 'facts': {
      const width = Math.max(...block.rows.map(([name]) => printable(name).length)) + 2;
      return block.rows.flatMap(([name, value]) =>
        wrap(value, CODE_INDENT + ' '.repeat(width), CODE_INDENT + printable(name).padEnd(width)),
      );
    }
    case 'list':
      return block.items.flatMap((item) => wrap(item, `${INDENT}  `, `${INDENT}- `));
    case 'code':
      // Never wrapped, so that it can be pasted.
      return block.lines.map((line) => CODE_INDENT + printable(line));
    case 'table':
      return tableLines(block.head, block.rows);
    case 'chart': {
      const width = Math.min(CHART_WIDTH, lineWidth() - CODE_INDENT.length);
      return width < MIN_CHART_WIDTH
        ? []
        : textChart(block.picture, width, paint).map((line) => CODE_INDENT + line);
    }
    case 'sparklines':
      return block.items.flatMap(({ name, chart, text }) => {
        const spark = textSparkline(chart);
        const [first = '', ...others] = wrap(`${name}: ${text}`, INDENT + ' '.repeat(spark.length + 2));
        return [`${INDENT}${paint('info', spark)}  ${first.trimStart()}`, ...others];
      });
    case 'finding':
      return [toTerminal([{ kind: 'heading', text: block.title, tone: block.tone }, ...block.blocks])];
    case 'passes':
      return [];
  }
}

export function toTerminal(blocks: TextBlock[]): string {
  const gapBefore = (at: number): string[] => (at === 0 || blocks[at - 1]?.kind === 'heading' ? [] : ['']);
  return blocks
    .map(linesOf)
    .flatMap((lines, at) => (lines.length > 0 ? [...gapBefore(at), ...lines] : []))
    .join('\n');
}
