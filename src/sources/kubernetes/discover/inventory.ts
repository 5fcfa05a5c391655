/**
 * Follows one kind of object. A `Kept` is the least that must be kept of one to report its deletion later.
 */
export interface Handler<Item, Kept> {
  read(object: unknown): Item | undefined;
  keyOf(item: Item): string;
  /** `kept` is missing for an object that is new. Return nothing to leave the object untracked. */
  update(item: Item, kept: Kept | undefined): Kept | undefined;
  /** `item` is missing when the object vanished while we were not watching. */
  remove(key: string, kept: Kept, item?: Item): void;
}

/** The objects that exist, so that a new list can be told from the old as additions, changes and deletions. */
export class Inventory<Item, Kept> {
  private seen = new Map<string, Kept>();
  /** During a list, what is known from before and has not come up yet. */
  private unseen = new Map<string, Kept>();

  constructor(private readonly handler: Handler<Item, Kept>) {}

  startList(): void {
    // A list that failed half-way leaves objects in both.
    for (const [key, kept] of this.unseen) this.seen.set(key, kept);
    [this.unseen, this.seen] = [this.seen, new Map<string, Kept>()];
  }

  endList(): void {
    for (const [key, kept] of this.unseen) this.handler.remove(key, kept);
    this.unseen.clear();
  }

  apply(object: unknown, deleted = false): void {
    const item = this.handler.read(object);
    if (item === undefined) return;
    const key = this.handler.keyOf(item);
    const before = this.seen.get(key) ?? this.unseen.get(key);
    this.unseen.delete(key);
    const kept = deleted ? undefined : this.handler.update(item, before);
    if (kept !== undefined) this.seen.set(key, kept);
    else this.seen.delete(key);
    if (kept === undefined && before !== undefined) this.handler.remove(key, before, item);
  }
}
