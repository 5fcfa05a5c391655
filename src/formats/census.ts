import type { MetricsPage } from '../model/census.js';
import { formatBytes } from '../text/format.js';
import { pastLimit } from './errors.js';
import { LIMITS } from './limits.js';
import { isIdlePrompt } from './preamble.js';
import { block, BLOCK_BYTES, lineTooLong, Scanner } from './scanner.js';
import { refusal } from './unreadable.js';

export interface CensusOptions {
  /** `large` keeps labels and examples only where they could show a leak, which suits a page read at every poll. */
  labels?: 'all' | 'large';
}

export interface CensusWriter {
  /** Keeps no reference to `chunk`. After a ParseError, `end({truncated: true})` gives what was counted. */
  write(chunk: Uint8Array): void;
  /** Throws a ParseError if this was no metrics page. An empty page has 0 series; a truncated one never throws. */
  end(options?: { truncated?: boolean }): MetricsPage;
}

const LARGE_FAMILY_SERIES = 50;
const NEWLINE = Uint8Array.of(10);
const HEAD_CHARS = 1024;

class PageCensus implements CensusWriter {
  private readonly scanner: Scanner;
  private bytes = 0;
  /** The start of a line whose end has not come yet. */
  private partial = Buffer.alloc(0);
  private partialBytes = 0;
  private malformed: MetricsPage['malformed'];
  /** The first malformed lines, which tell what the input is if it is no metrics page. */
  private head = '';

  constructor(private readonly allLabels: boolean) {
    this.scanner = new Scanner(allLabels ? 1 : 4, (start, end) => this.noteMalformed(start, end));
  }

  write(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES)
      this.writeBlock(chunk.subarray(at, at + BLOCK_BYTES));
  }

  end({ truncated = false } = {}): MetricsPage {
    if (!truncated) truncated = this.finishLastLine();
    const { scanner, malformed } = this;
    return {
      series: scanner.series,
      families: scanner.families.census(this.allLabels ? 0 : LARGE_FAMILY_SERIES),
      vitals: scanner.vitals.vitals(),
      ...(truncated && { truncated }),
      ...(malformed && { malformed }),
    };
  }

  private writeBlock(chunk: Uint8Array): void {
    if (this.bytes >= LIMITS.pageBytes) throw pastLimit(`more than ${formatBytes(LIMITS.pageBytes)}`);
    this.bytes += chunk.length;
    const complete = chunk.lastIndexOf(10) + 1;
    if (complete > 0) {
      const carried = this.partial.copy(block, 0, 0, this.partialBytes);
      block.set(chunk.subarray(0, complete), carried);
      this.partialBytes = 0;
      this.scanner.scan(carried + complete);
    }
    this.carry(chunk.subarray(complete));
  }

  private carry(rest: Uint8Array): void {
    const bytes = this.partialBytes + rest.length;
    if (bytes > LIMITS.lineBytes) throw lineTooLong();
    if (bytes > this.partial.length) this.partial = Buffer.concat([this.partial], 2 * bytes);
    this.partial.set(rest, this.partialBytes);
    this.partialBytes = bytes;
  }

  /** Counts a last line that has no newline. True if it breaks off inside a sample, as in a page cut short. */
  private finishLastLine(): boolean {
    const before = this.scanner.series;
    const line = this.partial.toString('latin1', 0, this.partialBytes);
    if (line !== '' && !isIdlePrompt(line)) this.writeBlock(NEWLINE);
    if (this.malformed && this.malformed.lines > this.scanner.series) throw refusal(this.head, 'census');
    return this.scanner.series === before && /^[\w:]+(?:\{|\s*$)/.test(line);
  }

  private noteMalformed(start: number, end: number): void {
    this.malformed ??= { lines: 0, firstLine: this.scanner.lines };
    if (this.head.length < HEAD_CHARS) {
      this.head += block.toString('latin1', start, Math.min(end + 1, start + HEAD_CHARS));
    }
    if (++this.malformed.lines > this.scanner.series + LIMITS.hopelessLines)
      throw refusal(this.head, 'census');
  }
}

/** Counts a page in the Prometheus text format or OpenMetrics as it arrives, in bounded memory. */
export function createCensus({ labels = 'all' }: CensusOptions = {}): CensusWriter {
  return new PageCensus(labels === 'all');
}

/** The census of a page that is already in memory. */
export function censusOf(page: string | Uint8Array, options?: CensusOptions): MetricsPage {
  const census = createCensus(options);
  census.write(typeof page === 'string' ? Buffer.from(page) : page);
  return census.end();
}
