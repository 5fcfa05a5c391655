import { printable } from '../text/escape.js';
import { wrap } from '../text/layout.js';
import type { Block } from './blocks.js';

const INDENT = '  ';
const CODE_INDENT = '    ';

function bold(text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? `\x1b[1m${text}\x1b[0m` : text;
}

function linesOf(block: Block): string[] {
  switch (block.kind) {
    case 'title':
      return wrap(block.text).map(bold);
    case 'heading':
      return wrap(block.text, '   ', '== ').map(bold);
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
  }
}

export function toTerminal(blocks: Block[]): string {
  const gapBefore = (at: number): string[] => (at === 0 || blocks[at - 1]?.kind === 'heading' ? [] : ['']);
  return blocks.flatMap((block, at) => [...gapBefore(at), ...linesOf(block)]).join('\n');
}
