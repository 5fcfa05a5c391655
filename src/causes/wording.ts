import type { Finding, Subject } from '../model/report.js';

/** How one fact is shown. Its key is its name in the JSON's `evidence`. */
export type Field =
  | { label: string; unit: 'bytes' | 'quantity' | 'count' | 'duration' | 'instant' | 'text' }
  | { label: string; unit: 'choice'; words: Partial<Record<string, string>> }
  | { label: string; unit: 'rows'; fields: Record<string, Field> };

/** The facts that are shown as evidence, in order. The others serve only the sentences and the advice. */
export type Fields<Facts> = { [Key in keyof Facts]?: Field };

export const bytes = (label: string): Field => ({ label, unit: 'bytes' });
/** Bytes, written as a command or a manifest has them. */
export const quantity = (label: string): Field => ({ label, unit: 'quantity' });
export const count = (label: string): Field => ({ label, unit: 'count' });
/** In seconds. */
export const duration = (label: string): Field => ({ label, unit: 'duration' });
/** In seconds since 1970. */
export const instant = (label: string): Field => ({ label, unit: 'instant' });
/** A name, a list of names, or a yes or no. */
export const text = (label: string): Field => ({ label, unit: 'text' });
/** One of a few values that are meant for programs, such as `portForward` or `true`, each with its words. */
export const choice = (label: string, words: Record<string, string>): Field => ({
  label,
  unit: 'choice',
  words,
});
export const rows = (label: string, fields: Record<string, Field>): Field => ({
  label,
  unit: 'rows',
  fields,
});

/** Whatever is not text is left out, so that a sentence can stand behind a condition. */
export type Sentences = (string | false | undefined)[];

/** A container that has a part in a finding about something else. */
export interface Involved {
  role: 'victim' | 'culprit';
  subject: Subject;
}

/** The templates from which `report/` words a cause's facts. */
export interface Wording<Facts> {
  evidence: Fields<Facts>;
  /** What was seen. `report/` goes on with the growth of memory and the time left. `process` follows "the". */
  summary(facts: Facts, about: Finding & { process: string }): Sentences;
  /** The finding is shown on their pages too, and found by their names. */
  involved?(facts: Facts): Involved[];
}
