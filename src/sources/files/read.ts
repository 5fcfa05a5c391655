import { KernelLog } from '../../formats/kernel-log.js';
import { hasComments, kindOf } from '../../formats/kind.js';
import { emptyListing } from '../../formats/kubectl/listing.js';
import { type Objects, readObjects } from '../../formats/objects.js';
import { isMessage, readPage, type Warn } from '../../formats/page.js';
import { readProfile } from '../../formats/profile/read.js';
import { readRecording } from '../../formats/recording/read.js';
import type { Saved } from '../../formats/saved.js';
import { readPromtoolRange } from '../../formats/time-series/range-reply.js';
import { subjectsOf } from '../../formats/time-series/subjects.js';
import type { DateOrder } from '../../formats/time-series/times.js';
import { WrongKind, wrongKind } from '../../formats/wrong-kind.js';
import type { MetricsPage } from '../../model/census.js';
import type { Profile } from '../../model/profile.js';
import type { Snapshot } from '../../model/snapshot.js';

/** One thing that a saved input holds. */
export type Content = { page: MetricsPage } | { profile: Profile } | Objects | { replayed: true };

export interface Reading {
  warn: Warn;
  /** Says, with the fix, that part of the input was cut, dropped or not understood. Such an input never passes. */
  unread: (detail: string) => void;
  /** Says in a line how the input was read, such as its time column and unit. The report shows it. */
  readAs: (line: string) => void;
  /** A recording can be larger than memory, so it is handed on as it is read. */
  onSnapshot: (snapshot: Snapshot) => void;
  /** For time series. */
  limitBytes?: number;
  dateOrder?: DateOrder;
}

/** A journal may hold both a goroutine dump and the kernel's kills. */
async function readLog(saved: Saved): Promise<Content[]> {
  const kernel = new KernelLog();
  const contents: Content[] = [];
  try {
    contents.push({ profile: await readProfile(saved, { onLine: (line) => kernel.read(line) }) });
  } catch (error) {
    if (!(error instanceof WrongKind) || kernel.kills.length === 0) throw error;
  }
  if (kernel.kills.length > 0) contents.push({ listing: { ...emptyListing(), kernelKills: kernel.kills } });
  return contents;
}

async function contentsOf(saved: Saved, { warn, onSnapshot, dateOrder }: Reading): Promise<Content[]> {
  const kind = kindOf(saved.head);
  switch (kind) {
    case 'metrics': {
      const page = await readPage(saved, warn);
      if (isMessage(page) && !hasComments(saved.head)) throw wrongKind(saved.head);
      return [{ page }];
    }
    case 'json':
    case 'yaml':
    case 'describe':
      return [await readObjects(saved, kind)];
    case 'csv':
      return [
        { series: await (await import('../../formats/time-series/csv.js')).readCsv(saved, warn, dateOrder) },
      ];
    case 'promtool':
      return [{ series: await readPromtoolRange(saved, warn) }];
    case 'profile':
    case 'log':
      return readLog(saved);
    case 'recording':
      await readRecording(saved, onSnapshot, warn);
      return [{ replayed: true }];
  }
}

/** Reads any input that `check` takes. Throws a ParseError that says what else it seems to be. */
export async function readSaved(saved: Saved, reading: Reading): Promise<Content[]> {
  const contents = await contentsOf(saved, reading);
  return contents.map((content) =>
    'series' in content ? { series: subjectsOf(content.series, reading.warn, reading.limitBytes) } : content,
  );
}
