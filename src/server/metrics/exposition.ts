import type { MetricDefinition } from '../../model/metrics.js';
import { KiB, MiB } from '../../model/units.js';

// Small enough that pending text is collected young, however large the page.
const PENDING_LENGTH = 8 * KiB;
// Large, because gzip waits for a turn of the event loop after each block.
const MAX_BLOCK_BYTES = MiB;

// Half a surrogate pair has no UTF-8 form: unless spelled out, two names could become one series.
const SPECIAL = /[\\"\n\p{Cs}]/gu;
// Testing for nothing to do is several times quicker than replacing nothing.
const MAYBE_SPECIAL = /[\\"\n\ud800-\udfff]/;

function escapeCharacter(character: string): string {
  if (character === '\n') return '\\n';
  return character < '\x80' ? `\\${character}` : `\\\\u${character.charCodeAt(0).toString(16)}`;
}

export function label(name: string, value: string): string {
  return `${name}="${MAYBE_SPECIAL.test(value) ? value.replace(SPECIAL, escapeCharacter) : value}"`;
}

/** The text between a series' braces. Labels with no value are left out. */
export function labels(values: Record<string, string | undefined>): string {
  const pairs = [];
  for (const name in values) {
    const value = values[name];
    if (value) pairs.push(label(name, value));
  }
  return pairs.join(',');
}

/** The text of one family, kept as bytes outside the heap. */
class FamilyText {
  readonly #full: Buffer[] = [];
  #block = Buffer.alloc(0);
  #used = 0;
  #pending = '';

  append(text: string): void {
    this.#pending += text;
    if (this.#pending.length > PENDING_LENGTH) this.#flush();
  }

  blocks(): Buffer[] {
    this.#flush();
    return [...this.#full, this.#block.subarray(0, this.#used)];
  }

  #flush(): void {
    const bytes = Buffer.byteLength(this.#pending);
    if (this.#used + bytes > this.#block.length) {
      if (this.#used > 0) this.#full.push(this.#block.subarray(0, this.#used));
      this.#block = Buffer.allocUnsafe(Math.max(bytes, Math.min(2 * this.#block.length, MAX_BLOCK_BYTES)));
      this.#used = 0;
    }
    this.#used += this.#block.write(this.#pending, this.#used);
    this.#pending = '';
  }
}

/**
 * Writes the Prometheus text format from samples that come in any order of families.
 * prom-client would keep an object per series and render them all in one turn of the event loop.
 */
export class Exposition {
  series = 0;
  readonly #families = new Map<MetricDefinition, FamilyText>();

  /** A missing value gives no series. */
  add(metric: MetricDefinition, labelText: string, value: number | undefined, suffix = ''): void {
    if (value === undefined || !Number.isFinite(value)) return;
    let family = this.#families.get(metric);
    if (!family) {
      const { name, help, type } = metric;
      family = new FamilyText();
      family.append(`# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`);
      this.#families.set(metric, family);
    }
    this.series++;
    family.append(`${metric.name}${suffix}{${labelText}} ${value}\n`);
  }

  /** The page, in pieces: joining them would double its memory. */
  blocks(): Buffer[] {
    const families = [...this.#families].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
    return families.flatMap(([, family]) => family.blocks());
  }
}
