/** A piece of what `check` says. The terminal and Markdown writers only lay it out. */
export type Block =
  | { kind: 'title' | 'heading' | 'paragraph'; text: string }
  | { kind: 'labelled'; label: string; text: string }
  | { kind: 'step'; number: number; text: string }
  | { kind: 'facts'; rows: [name: string, value: string][] }
  | { kind: 'list'; items: string[] }
  | { kind: 'code'; language: string; lines: string[] };
