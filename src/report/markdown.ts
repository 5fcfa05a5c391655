import { printable } from '../text/escape.js';
import type { Block } from './blocks.js';

/** Escapes what would start markup. An underscore inside a word starts nothing. */
function plain(text: string): string {
  return printable(text)
    .replace(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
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

function linesOf(block: Block): string[] {
  switch (block.kind) {
    case 'title':
      return [`## kubeleak check`, '', plain(block.text)];
    case 'heading':
      return [`### ${plain(block.text)}`];
    case 'paragraph':
      return [plain(block.text)];
    case 'labelled':
      return [`**${block.label}:** ${plain(block.text)}`.trimEnd()];
    case 'step':
      return [`**${block.number}.** ${prose(block.text)}`];
    case 'facts':
      return [
        '| Evidence | |',
        '| --- | --- |',
        ...block.rows.map((row) => `| ${row.map(plain).join(' | ')} |`),
      ];
    case 'list':
      return block.items.map((item) => `- ${plain(item)}`);
    case 'code':
      return fenced(block.language, block.lines);
  }
}

export function toMarkdown(blocks: Block[]): string {
  return blocks.map((block) => linesOf(block).join('\n')).join('\n\n');
}
