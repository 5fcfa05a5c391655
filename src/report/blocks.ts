import type { Judged } from '../model/report.js';
import type { Chart } from '../model/view.js';
import type { Entry } from './entries.js';
import type { Picture } from './pictures.js';
import type { Tone } from './state.js';

export interface Row {
  cells: string[];
  /** The colour of its first cell. */
  tone?: Tone;
  /** The id of the finding that it stands for. */
  link?: string;
}

export interface SparklineItem {
  name: string;
  chart: Chart;
  text: string;
}

/** A piece of what `check` says. The terminal, Markdown and HTML writers only lay it out. Backticks mark code. */
export type Block =
  | { kind: 'title' | 'heading'; text: string; tone?: Tone }
  | { kind: 'paragraph'; text: string }
  | { kind: 'labelled'; label: string; text: string }
  | { kind: 'list'; items: string[] }
  | { kind: 'code'; language: string; lines: string[] }
  | { kind: 'table'; head: string[]; rows: Row[] }
  | { kind: 'sparklines'; items: SparklineItem[] }
  /** A page draws the entry as a card. Text has the `blocks`, under the `title`. */
  | { kind: 'finding'; id: string; entry: Entry; title: string; tone: Tone; blocks: TextBlock[] }
  /** Only a page has room for the history of each subject that passed. */
  | { kind: 'passes'; judged: Judged[] };

/** In text, a finding's card is made of blocks too. */
export type TextBlock =
  | Block
  | { kind: 'step'; number: number; text: string }
  | { kind: 'facts'; rows: [name: string, value: string][] }
  | { kind: 'chart'; picture: Picture };
