// How a table is known by its start. The table of formats loads this file, so it imports nothing.

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?';
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? +)?';
const HALF_DAY = '(?:\\s?[AaPp]\\.?[Mm]\\b\\.?)?';
const ZONE =
  '(?: ?(?:UTC|GMT)?[-+]\\d\\d(?::?\\d\\d)?)?(?: ?Z| (?:UTC|GMT|MSK|(?![HP]OST|GET)[A-Z]{1,2}[DEGKS]T)\\b)?';
const TIME_OF_DAY = `\\d\\d?[:-]\\d\\d(?:[:-]\\d\\d(?:[.,]\\d+)?)?${HALF_DAY}${ZONE}`;

export const DATE = `(?:\\d{4}[-/.] ?\\d\\d?[-/.] ?\\d\\d?\\.?|\\d\\d?[-/.] ?\\d\\d?[-/.] ?(?:\\d{4}|\\d\\d)|${WEEKDAY}(?:${MONTH} +\\d\\d?(?:,? \\d{4})?|\\d\\d?[ -]${MONTH}[ -](?:\\d{4}|\\d\\d(?!:))))`;
export const DATE_TIME = `(?:${DATE}(?:[T_:-]|,? +(?:@ |at )?)${TIME_OF_DAY}(?: (?:19|20)\\d\\d\\b(?<=[A-Z][a-z]{2} +\\d+ [\\d:]+(?: [AP]M)?(?: \\S+)? \\d+))?(?: \\([A-Za-z ]+Time\\))?|\\d{8}[T_-]\\d{6}Z?)`;
export const CLOCK = `\\d\\d?:\\d\\d:\\d\\d(?:[.,]\\d+)?${HALF_DAY}`;
export const EPOCH = '1[3-9]\\d{8}(?:\\d{3}){0,3}(?:\\.\\d+)?';

/** A loose test, for text that has not been split into words. */
export const MENTIONS_MEMORY = /mem|rss|heap|resident|working.?set|\b(?:res|pss|uss|wss|used|free)\b/i;

const STAMP = new RegExp(`${DATE_TIME}|^\\W{0,9}(?:top - )?(?:${CLOCK}|${EPOCH}\\b|${DATE})`, 'm');
const TIME_NAME =
  /(?:^|[\s,;|"_@])(?:time|date|epoch|unix|elapsed|uptime|clock|second|minute|hour|(?:ts?|secs?)(?![a-z]))/i;
/** Commas in a sentence are followed by several words. */
const DELIMITED = /^[^\s,;|]*(?: \S+){0,3}[,;\t|](?! [a-z]+ [a-z]+ )/;
/** The rows of ps and top end in a command of many words, but their header is unmistakable. */
const TOOL_HEADER = /\b(?:RSS|RES)\b.*(?:%MEM|COMMAND|CMD)|%MEM.*RSS|MEM USAGE|MEMORY\(bytes\)/;
const SIZE = /\d ?(?:[kKMGT]i?B|[KMGT]i)\b/;
const MAX_LINES = 40;

/** A row is numbers and a few names. A line of a program's log is mostly words. */
function isRow(line: string): boolean {
  const fields = line.replace(STAMP, '').split(/[\s,;|"]+/);
  const numbers = fields.filter((field) => /^(?:\w+=)?\d/.test(field)).length;
  const words = fields.filter((field) => /[a-z]{2}/i.test(field) && !/^\d/.test(field)).length;
  return numbers > 0 && words <= numbers + (SIZE.test(line) || MENTIONS_MEMORY.test(line) ? 4 : 1);
}

/** Whether text starts as a table of numbers over time, with or without a header. */
export function startsAsTable(head: string): boolean {
  const lines = head
    .split('\n', 10 * MAX_LINES)
    .filter((line) => /\w/.test(line))
    .slice(0, MAX_LINES)
    // A comma after the seconds more likely ends a cell than starts a fraction.
    .map((line) => line.slice(0, 1024).replace(/(:\d\d),/, '$1 ,'));
  const top = lines.slice(0, 20).filter((line) => !STAMP.test(line));
  const isHeader = (line: string): boolean =>
    TIME_NAME.test(line) || (line === lines[0] && MENTIONS_MEMORY.test(line));
  if (
    /^"?sep=/im.test(head) ||
    top.some((line) => DELIMITED.test(line) && isHeader(line) && !/ \d+ /.test(line.replace(/"[^"]*"/g, '')))
  )
    return true;
  const hasTime =
    top.some((line) => TIME_NAME.test(line) && !/\d/.test(line)) || lines.some((line) => STAMP.test(line));
  if (hasTime && lines.some((line) => TOOL_HEADER.test(line))) return true;
  const body = lines.filter((line) => /\d/.test(line.replace(STAMP, '')));
  // Numbers with no time are a table too, which is told what it lacks.
  if (!hasTime) return body.filter((line) => !/[a-z]{4}/i.test(line)).length > MAX_LINES / 2;
  return 3 * body.filter(isRow).length >= Math.max(1, 2 * body.length);
}
