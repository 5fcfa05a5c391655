import type { Census, FamilyCensus, MetricsPage } from '../model/census.js';
import { UserError } from '../model/errors.js';
import { createCensus } from './census.js';
import { ParseError } from './errors.js';
import { malformedWarning } from './lines.js';
import type { Saved } from './saved.js';
import { COMMENT } from './signatures.js';
import { refusal } from './unreadable.js';

export type Warn = (message: string) => void;

/** `Error 500` is a valid sample. But a real page declares a type or joins words in a name, unless it is `up 1`. */
export function isMessage({ series, families }: Census): boolean {
  const isWord = ({ name, type }: FamilyCensus): boolean =>
    type === 'untyped' && /^(?!up$)[^_:]+$/.test(name);
  return series > 0 && series === families.length && families.every(isWord);
}

/**
 * The census of a saved page. One that breaks off or passes a limit gives what was counted, marked as
 * truncated, because a page too big to finish is itself evidence of a leak.
 */
export async function readPage(saved: Saved, unread: Warn): Promise<MetricsPage> {
  const census = createCensus();
  let stoppedBy: UserError | undefined;
  try {
    for await (const chunk of saved.chunks) census.write(chunk);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (error instanceof ParseError && error.failure === 'bad-response') throw error;
    stoppedBy = error;
  }
  const page = census.end({ truncated: saved.cutShort || stoppedBy !== undefined });
  if (page.series === 0 && stoppedBy) throw stoppedBy;
  // A page of comments alone is a valid one with nothing to count.
  if ((page.series === 0 || isMessage(page)) && !COMMENT.test(saved.head))
    throw refusal(saved.head, 'census');
  if (page.malformed) unread(malformedWarning(page.malformed));
  if (stoppedBy) unread(`${stoppedBy.message} Its counts are lower bounds.`);
  else if (page.truncated) saved.cutShort = true;
  return page;
}
