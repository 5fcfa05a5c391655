import { WrongKind } from './errors.js';
import type { Content } from './format.js';
import { KernelLog } from './kernel-log.js';
import { emptyListing } from './kubectl/listing.js';
import { readProfile } from './profile/read.js';
import type { Saved } from './saved.js';
import { refusal } from './unreadable.js';

/** A journal may hold both a goroutine dump and the kernel's kills. */
export async function readLog(saved: Saved): Promise<Content[]> {
  const kernel = new KernelLog();
  const contents: Content[] = [];
  try {
    contents.push({ profile: await readProfile(saved, { onLine: (line) => kernel.read(line) }) });
  } catch (error) {
    if (!(error instanceof WrongKind)) throw error;
  }
  if (kernel.kills.length > 0) contents.push({ listing: { ...emptyListing(), kernelKills: kernel.kills } });
  if (contents.length === 0) throw refusal(saved.head);
  return contents;
}
