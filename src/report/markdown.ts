import { printable } from '../text/escape.js';
import type { TextBlock } from './blocks.js';
import { html } from './html/html.js';
import { textChart, textSparkline } from './text-chart.js';

const CHART_WIDTH = 72;

/** Escapes what would start markup. An underscore inside a word starts nothing. */
function plain(text: string): string {
  return printable(text)
    .replace(/[\\*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replaceAll('`', '&#96;')
    .replace(/^\s+/, '')
    .replace(/^[#+=-]|(?<=^\d+)[.)](?= )/, '\\$&');
}

/** Plain text in which backticks mark code. */
function prose(text: string): string {
  const parts = text.split(/( ?`[^`\n]+` ?)/);
  return parts.map((part, index) => (index % 2 ? printable(part) : plain(part))).join('');
}

function fenced(language: string, lines: string[]): string[] {
  const longest = Math.max(2, ...(lines.join('\n').match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return [fence + language, ...lines.map(printable), fence];
}

function table(head: string[], rows: string[][]): string[] {
  const line = (cells: string[]): string => `| ${cells.map(plain).join(' | ')} |`;
  return [line(head), `|${' --- |'.repeat(head.length)}`, ...rows.map(line)];
}

/** Below a table of the findings, each is `folded`, so that a job's summary stays short. */
function linesOf(block: TextBlock, folded: boolean): string[] {
  switch (block.kind) {
    case 'title':
      return [`## kubeleak check`, '', plain(block.text)];
    case 'heading':
      return [`### ${plain(block.text)}`];
    case 'paragraph':
      return [prose(block.text)];
    case 'labelled':
      return [`**${plain(block.label)}:** ${prose(block.text)}`.trimEnd()];
    case 'step':
      return [`**${block.number}.** ${prose(block.text)}`];
    case 'facts':
      return table(['Evidence', ''], block.rows);
    case 'list':
      return block.items.map((item) => `- ${prose(item)}`);
    case 'code':
      return fenced(block.language, block.lines);
    case 'table':
      return table(
        block.head,
        block.rows.map(({ cells }) => cells),
      );
    case 'chart':
      return fenced('text', textChart(block.picture, CHART_WIDTH));
    case 'sparklines':
      return block.items.map(
        ({ name, chart, text }) => `- ${plain(`${textSparkline(chart)} ${name}: ${text}`)}`,
      );
    case 'finding': {
      const body = toMarkdown(block.blocks);
      const summary = html`<summary>${printable(block.title)}</summary>`.markup;
      return folded
        ? ['<details>', summary, '', body, '', '</details>']
        : [`### ${plain(block.title)}`, '', body];
    }
    case 'passes':
      return [];
  }
}

export function toMarkdown(blocks: TextBlock[]): string {
  const folded = blocks.some((block) => block.kind === 'table' && block.rows.some(({ link }) => link));
  return blocks
    .map((block) => linesOf(block, folded).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
