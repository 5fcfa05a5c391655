import { WrongKind } from './errors.js';
import type { Content, Reading } from './format.js';
import { ListingReader } from './kubectl/listing.js';
import { readProfiles } from './profile/read.js';
import type { Saved } from './saved.js';
import { refusal } from './unreadable.js';

/** A journal may hold a goroutine dump, the kernel's kills, and a runtime's last words. */
export async function readLog(saved: Saved, reading: Reading): Promise<Content[]> {
  const deaths = new ListingReader();
  const onLine = (line: string): void => deaths.readLog(line);
  const contents: Content[] = [];
  // A node that went down leaves a run of zero bytes in its log.
  if (!saved.binary) saved.head = saved.head.replaceAll('\0', '');
  try {
    for (const profile of await readProfiles(saved, { ...reading, onLine })) contents.push({ profile });
  } catch (error) {
    if (!(error instanceof WrongKind)) throw error;
  }
  const listing = deaths.finish(reading.unread);
  if (listing) contents.push({ listing });
  if (contents.length === 0) throw refusal(saved.head);
  return contents;
}
