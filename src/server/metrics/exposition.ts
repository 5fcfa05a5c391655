import type { MetricDefinition } from '../../model/metrics.js';
import { KiB } from '../../model/units.js';
import type { Steps } from '../slices.js';

// Small enough that pending text is collected young, however large the page.
const CHUNK_LENGTH = 16 * KiB;

// Half a surrogate pair has no UTF-8 form: unless spelled out, two names could become one series.
const SPECIAL = /[\\"\n\p{Cs}]/gu;

function escapeCharacter(character: string): string {
  if (character === '\n') return '\\n';
  return character < '\x80' ? `\\${character}` : `\\\\u${character.charCodeAt(0).toString(16)}`;
}

export function label(name: string, value: string): string {
  return `${name}="${value.replace(SPECIAL, escapeCharacter)}"`;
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

interface FamilyText {
  chunks: Buffer[];
  pending: string;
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
      family = { chunks: [], pending: `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n` };
      this.#families.set(metric, family);
    }
    this.series++;
    family.pending += `${metric.name}${suffix}{${labelText}} ${value}\n`;
    if (family.pending.length > CHUNK_LENGTH) flush(family);
  }

  /** The page, with `tail` after the families. */
  *finish(tail: string): Steps<Buffer> {
    const families = [...this.#families].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
    const chunks = [...families.flatMap(([, family]) => flush(family)), Buffer.from(tail)];
    const page = Buffer.allocUnsafe(chunks.reduce((length, chunk) => length + chunk.length, 0));
    let offset = 0;
    for (const chunk of chunks) {
      offset += chunk.copy(page, offset);
      yield;
    }
    return page;
  }
}

function flush(family: FamilyText): Buffer[] {
  family.chunks.push(Buffer.from(family.pending));
  family.pending = '';
  return family.chunks;
}
