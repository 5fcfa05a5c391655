import type { Breakdowns } from '../model/breakdown.js';
import type { MetricsPage } from '../model/census.js';
import type { Profile } from '../model/profile.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Summary } from '../model/summary.js';
import type { TimeSeries } from '../model/time-series.js';
import type { Listing } from './kubectl/listing.js';
import type { Saved } from './saved.js';

/** One thing that a saved input holds. */
export type Content =
  | { page: MetricsPage }
  | { profile: Profile }
  | { summary: Summary }
  | { series: TimeSeries[] }
  | { listing: Listing }
  | { breakdowns: Breakdowns }
  | { replayed: true };

export type DateOrder = 'dmy' | 'mdy';

/** What a reader is told, and how it reports back. */
export interface Reading {
  warn: (message: string) => void;
  /** Says, with the fix, that part of the input was cut, dropped or not understood. Such an input never passes. */
  unread: (detail: string) => void;
  /** Says in a line how the input was read, such as its time column and unit. The report shows it. */
  readAs: (line: string) => void;
  /** A recording can be larger than memory, so it is handed on as it is read. */
  onSnapshot: (snapshot: Snapshot) => void;
  /** Keeps what a difference of two profiles needs to have the total that pprof gives it. */
  withSites?: boolean;
  /** The flags that settle what a table leaves open. */
  limitBytes?: number;
  dateOrder?: DateOrder;
  unit?: string;
  timeColumn?: string;
}

/** A row of the table of formats. */
export interface Format {
  /** Completes "It is ...". */
  name: string;
  /** Tests the `head` of a saved file. */
  start: { test(head: string): boolean };
  /** A sentence on how to save one, or to get a readable form of what has no reader. */
  advice: string;
  /** Imports its reader only when called, so that a command starts quickly. `saved.chunks` may be gigabytes. */
  read?: (saved: Saved, reading: Reading) => Promise<Content[]>;
  /** After decompression. A reader that has no bound of its own is stopped here. */
  maxBytes?: number;
  /** The command that takes it, besides `check`. */
  command?: 'census' | 'profile';
  /** It is what a command left when it failed, so the data that was meant to be here is missing. */
  failedSave?: true;
}
