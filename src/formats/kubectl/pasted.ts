import { stripVTControlCharacters } from 'node:util';
import { formatCount } from '../../text/format.js';
import { pastLimit } from '../errors.js';
import { LIMITS } from '../limits.js';
import { bytesOf, type Saved } from '../saved.js';

/** Text as it was before a terminal gave it colours, or a web page its own spaces. */
export function plainText(pasted: string): string {
  return stripVTControlCharacters(pasted).replaceAll('\u00a0', ' ');
}

export function indentOf(line: string): number {
  return line.search(/\S/);
}

/** The lines of something that kubectl printed. `what` names it in a refusal. */
export async function pastedLines(saved: Saved, what: string): Promise<string[]> {
  const fix = 'Save it as JSON: kubectl get pods -A -o json';
  const bytes = await bytesOf(saved, LIMITS.yamlBytes, what, fix);
  const lines = plainText(bytes.toString()).split(/\r?\n/, LIMITS.yamlLines + 1);
  if (lines.length > LIMITS.yamlLines)
    throw pastLimit(`more than ${formatCount(LIMITS.yamlLines)} lines of ${what}`, fix);
  return lines;
}
