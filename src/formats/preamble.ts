// What a terminal or a web page adds to the text that is copied from it.
import { stripVTControlCharacters } from 'node:util';

/** How far into a file a preamble is looked for. */
export const PREAMBLE_BYTES = 16_384;

const COMMANDS = 'curl|wget|kubectl|oc|k|z?cat|gunzip|type|Get-Content|Invoke-\\w+|journalctl';

const PREAMBLE = [
  // A blank line, or the start of a code block copied from a ticket.
  /^(?:```\w*)?[ \t\r]*\n/,
  // The arrows are there as text and as UTF-8 bytes.
  // A shell prompt with its command: `$ cmd`, `user@host:~# cmd`, `PS C:\> cmd`, or any other with a known command.
  /^(?:[$❯➜] |\xe2\x9d\xaf |\xe2\x9e\x9c |(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[: ][^\n{"]{0,200}?[$#%] |(?:PS |[A-Z]:\\)[^\n>]{0,200}>)[^\n]*\n/,
  new RegExp(`^(?:[^\\n#{"][^\\n{"]{0,200}?)?[$%>] (?:sudo )?(?:${COMMANDS}) [^\\n]*\\n`),
  // A remark above JSON.
  /^(?:#(?! *(?:HELP|TYPE) )|\/\/)[^\n]*\n(?=\s*[{[]\s*["{])/,
  // The headers of `curl -i`. Those of a failure stay, as they say what went wrong.
  /^HTTP\/[\d.]+ [123]\d\d[^\n]*\n(?:[\w-]+:[^\n]*\n)*/,
];

/** Blanks out what a terminal puts above a saved response. The lines stay, so line numbers still hold. */
export function blankPreamble(text: string): { blank: string; length: number } {
  let length = 0;
  for (;;) {
    const rest = text.slice(length);
    const match = PREAMBLE.map((pattern) => pattern.exec(rest)).find(Boolean);
    if (!match) return { blank: text.slice(0, length).replace(/[^\n]+/g, ''), length };
    length += match[0].length;
  }
}

/** Whether a last line with no newline is the next prompt, copied along from a terminal. */
export function isIdlePrompt(line: string): boolean {
  return /^[^{"]{0,200}[$#%>] ?$/.test(line) && !line.startsWith('<');
}

/** Whether a line is blank, a code fence or the next prompt. `ended` is false for a last line with no newline. */
export function isFiller(line: string, ended: boolean): boolean {
  return /^\s*(?:```\s*)?$/.test(line) || (!ended && isIdlePrompt(line));
}

/** Text as it was before a terminal gave it colours, or a web page its own spaces. */
export function plainText(pasted: string): string {
  return stripVTControlCharacters(pasted).replace(/[\u00a0\u202f]/g, ' ');
}
