import { formatCount } from '../../text/format.js';
import { checkCount, ParseError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { Numbers, SHORTER } from '../time-series/points.js';
import { type DecimalMark, markOf, parseQuantity, type Quantity } from '../time-series/sizes.js';
import { DATE, DATE_TIME } from './patterns.js';

/** `clock` is a time of day or a stopwatch: `09:05:00`, `4:05 PM`, `2-03:04:05`. */
export type Kind = Quantity['kind'] | 'time' | 'date' | 'clock' | 'text' | 'gap';

export const CLOCK_CELL = /^(?:(\d+)-)?(\d{1,4}):(\d\d)(?::(\d\d))?([.,]\d+)?\s?(?:([ap])\.?m\.?)?$/i;
const GAP =
  /^(?:|undefined|null|nan|none|n\/?a|#n\/a|no data|[-–—]+|-- \/ --|[-+]?inf(?:inity)?|\(empty\))$/i;
const TIME_CELL = new RegExp(`^${DATE_TIME}$`, 'i');
const DATE_CELL = new RegExp(`^${DATE}$`, 'i');
/** Longer text is a remark or a legend. */
const MAX_VALUE_CHARS = 100;
/** Above this, a number is no size, though it may be nanoseconds since 1970. */
const MAX_PLAIN = Number.MAX_SAFE_INTEGER;
const MAX_KNOWN_TIMES = 50_000;

export function kindOf(text: string): Kind {
  if (text.length > MAX_VALUE_CHARS) return 'text';
  if (TIME_CELL.test(text)) return 'time';
  if (GAP.test(text)) return 'gap';
  if (CLOCK_CELL.test(text)) return 'clock';
  return DATE_CELL.test(text) ? 'date' : (parseQuantity(text)?.kind ?? 'text');
}

export const isValue = (text: string): boolean => !['text', 'gap'].includes(kindOf(text));

export interface Column {
  /** Its header, or `column 3`. */
  name: string;
  /** A plain number is itself and an empty cell is NaN. Other text is below zero, and `Sheet.textOf` has it. */
  cells: Float64Array;
  /** What most of its filled cells are. */
  kind: Kind;
  /** It has only plain numbers and empty cells. */
  isPlain: boolean;
}

/** The name of the column that has the times which stand above rows, or before them. */
export const STAMPS = 'the time stamps';

/** Rows under one header, kept as numbers, so that each column can be judged by all of its cells. */
export class Sheet {
  readonly lines = new Numbers();
  /** An MB is a MiB here. */
  binary = false;
  private readonly stamps = new Numbers();
  private readonly cells: Numbers[];
  private readonly texts: string[] = [];
  private readonly kinds: Kind[] = [];
  private readonly quantities: (Quantity | undefined)[] = [];
  private readonly codes = new Map<string, number>();
  private readonly hasText: boolean[];
  private above: string[] = [];
  private mark: DecimalMark | 'either' | undefined;

  /** `delimiter` tells whether a point in a number can be trusted to be a decimal one. */
  constructor(
    readonly header: string[],
    private readonly delimiter = ' ',
  ) {
    this.cells = header.map(() => new Numbers());
    this.hasText = header.map(() => false);
  }

  add(cells: string[], line: number, stamp = ''): void {
    checkCount(this.lines.length * this.cells.length, LIMITS.timeSeriesPoints, 'cells', SHORTER);
    this.lines.push(line);
    this.stamps.push(this.encode(stamp));
    for (let index = 0; index < this.cells.length; index++) {
      const column = this.cells[index] as Numbers;
      const cell = cells[index] ?? '';
      // Labels and rounded sizes mostly repeat the row above.
      const code = cell === this.above[index] ? column.last() : this.encode(cell);
      if (code < 0) this.hasText[index] = true;
      column.push(code);
    }
    this.above = cells;
  }

  /** Whether a last row with no line end lacks cells, or ends in only the start of a value. */
  seemsCut(cells: string[]): boolean {
    const [last = '', whole = ''] = [cells, this.above].map((row) => row[cells.length - 1]?.trim());
    if (this.above.slice(cells.length).some((cell) => cell.trim() !== '')) return true;
    if (last === '' || last.length >= whole.length || !isValue(whole) || kindOf(last) === 'gap') return false;
    const [part, above] = [last, whole].map((text) => parseQuantity(text));
    if (!part || part.kind !== above?.kind || part.limitBytes !== above.limitBytes) return true;
    // With the digits that it lacks, it would be about the value above.
    const digits = Math.round(Math.log10(above.value / part.value));
    return digits > 0 && Math.abs((part.value * 10 ** digits) / above.value - 1) < 0.2 + 1 / part.value;
  }

  columns(): Column[] {
    const names = this.header.map((name, index) => name || `column ${index + 1}`);
    const all = [...this.cells, this.stamps].map((numbers, index) => {
      const cells = numbers.all();
      const isPlain = this.hasText[index] === false;
      const kind = isPlain && cells.some((cell) => cell >= 0) ? 'number' : this.commonKind(cells);
      return { name: names[index] ?? STAMPS, cells, kind, isPlain };
    });
    return all.filter(({ name, kind }) => name !== STAMPS || kind !== 'gap');
  }

  textOf(cell: number): string {
    return cell < 0 ? (this.texts[-cell - 1] ?? '') : Number.isNaN(cell) ? '' : String(cell);
  }

  kindOf(cell: number): Kind {
    if (!(cell < 0)) return cell >= 0 ? 'number' : 'gap';
    return (this.kinds[-cell - 1] ??= kindOf(this.textOf(cell)));
  }

  /** Of a cell that is no plain number. Throws if it reads both ways and no other cell settles which. */
  quantityOf(cell: number, line: number): Quantity | undefined {
    const known = this.quantities[-cell - 1];
    if (known ?? ['text', 'gap'].includes(this.kindOf(cell))) return known;
    const text = this.textOf(cell);
    const mark = markOf(text) === 'either' ? (this.mark ??= this.provenMark()) : '.';
    // Unless semicolons separate the cells, a point is a decimal one.
    if (mark === 'either' && (this.delimiter === ';' || text.includes(','))) {
      throw new ParseError(
        `On line ${formatCount(line)}, ${text} may have decimals or thousands. Export the raw numbers: in Grafana, turn "Formatted data" off.`,
      );
    }
    return (this.quantities[-cell - 1] = parseQuantity(text, mark === ',' ? ',' : '.', this.binary));
  }

  private provenMark(): DecimalMark | 'either' {
    for (const text of this.texts) {
      const mark = markOf(text);
      if ((mark === '.' || mark === ',') && kindOf(text) !== 'date' && parseQuantity(text)) return mark;
    }
    return this.cells.some((column) => column.all().some((cell) => cell % 1 > 0)) ? '.' : 'either';
  }

  private encode(cell: string): number {
    if (cell === '') return NaN;
    const mayBeThousands = this.delimiter !== ',' && cell[cell.length - 4] === '.';
    const first = cell.charCodeAt(0);
    const number = first >= 48 && first <= 57 && !mayBeThousands ? Number(cell) : NaN;
    if (number <= MAX_PLAIN) return number;
    let code = this.codes.get(cell);
    if (code !== undefined) return code;
    if (cell !== cell.trim()) return this.encode(cell.trim());
    // A cell is a slice of its block of the file, and would keep all of that block alive.
    const copy = ` ${cell}`.slice(1);
    code = -this.texts.push(copy);
    checkCount(-code, LIMITS.tableTexts, 'different dates and names', SHORTER);
    // So many different times do not come again, and looking each up would cost more than parsing it.
    if (this.codes.size < MAX_KNOWN_TIMES || !/^\d{4}-.{8}:/.test(cell)) this.codes.set(copy, code);
    return code;
  }

  private commonKind(cells: Float64Array): Kind {
    const counts = new Map<Kind, number>();
    let [kind, run]: [Kind, number] = ['gap', 0];
    const endRun = (): unknown => kind === 'gap' || counts.set(kind, (counts.get(kind) ?? 0) + run);
    for (const cell of cells) {
      const next = this.kindOf(cell);
      if (next !== kind) {
        endRun();
        [kind, run] = [next, 0];
      }
      run++;
    }
    endRun();
    return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 'gap';
  }
}
