import type { Word } from '../../model/shell.js';
import { shellQuote } from '../../text/escape.js';

/** A command line in which each `${…}` is one word, whatever it holds. The text around them is taken as typed. */
export function sh(text: TemplateStringsArray, ...words: Word[]): string {
  return String.raw(text, ...words.map(quote));
}

/** Runs each command only if the one before it worked, so that a missing name stops them all. */
export function inTurn(...commands: string[]): string {
  return commands.join(' &&\n');
}

/** The commands that save what `read` prints, twice, and give both files to one of kubeleak's commands. */
export function compareTwo(read: string, seconds: number, extension: string, command: string): string {
  const [before, after] = [`before.${extension}`, `after.${extension}`];
  return inTurn(
    `${read} > ${before}`,
    `sleep ${seconds}`,
    `${read} > ${after}`,
    `kubeleak ${command} ${before} ${after}`,
  );
}

export const COMMONEST = 'sort | uniq -c | sort -rn | head';

function partsOf(word: Word): Exclude<Word, Word[]>[] {
  return Array.isArray(word) ? word.flatMap(partsOf) : [word];
}

/** A name that is not known becomes `${NAME:?}`, at which a shell stops unless the reader has set it. */
function quote(word: Word): string {
  const parts = partsOf(word);
  if (parts.every((part) => typeof part === 'string')) return shellQuote(parts.join(''));
  const inner = parts.map((part) => {
    if (typeof part !== 'string') return `\${${part.variable}:?}`;
    return /^[\w @%+=:,./?*'()[\]^-]*$/.test(part) ? part : `"${shellQuote(part)}"`;
  });
  return `"${inner.join('')}"`;
}
