/**
 * Follows one kind of object. A `Memo` is the least that must be kept of one to report its deletion later.
 */
export interface Tracker<Item, Memo> {
  read(object: unknown): Item | undefined;
  keyOf(item: Item): string;
  /** `memo` is missing for an object that is new. Return nothing to leave the object untracked. */
  update(item: Item, memo: Memo | undefined): Memo | undefined;
  /** `item` is missing when the object vanished while we were not watching. */
  remove(key: string, memo: Memo, item?: Item): void;
}

/** The objects that exist, so that a new list can be told from the old as additions, changes and deletions. */
export class Inventory<Item, Memo> {
  private seen = new Map<string, Memo>();
  /** During a list, what is known from before and has not come up yet. */
  private unseen = new Map<string, Memo>();

  constructor(private readonly tracker: Tracker<Item, Memo>) {}

  startList(): void {
    // A list that failed half-way leaves objects in both.
    for (const [key, memo] of this.unseen) this.seen.set(key, memo);
    [this.unseen, this.seen] = [this.seen, new Map<string, Memo>()];
  }

  endList(): void {
    for (const [key, memo] of this.unseen) this.tracker.remove(key, memo);
    this.unseen.clear();
  }

  apply(object: unknown, deleted = false): void {
    const item = this.tracker.read(object);
    if (item === undefined) return;
    const key = this.tracker.keyOf(item);
    const before = this.seen.get(key) ?? this.unseen.get(key);
    this.unseen.delete(key);
    const memo = deleted ? undefined : this.tracker.update(item, before);
    if (memo !== undefined) this.seen.set(key, memo);
    else this.seen.delete(key);
    if (memo === undefined && before !== undefined) this.tracker.remove(key, before, item);
  }
}
