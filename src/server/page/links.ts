// Every link is relative, so the page works behind any path prefix.

/** What the reader chose to see. All of it is in the address, so a view can be shared. */
export type Query = Partial<Record<'name' | 'cause' | 'findings' | 'q' | 'sort' | 'order' | 'page', string>>;

export function readQuery(url: string): Query {
  return Object.fromEntries(new URLSearchParams(/\?(.*)/.exec(url)?.[1]));
}

/** The current page, with another query. */
export function queryLink(query: Query, anchor: string): string {
  const set = Object.entries(query).filter(([, value]) => value);
  return `?${new URLSearchParams(set).toString()}#${anchor}`;
}

/** The name goes in the query, where no proxy will take its dots or slashes for a path. */
export function nodeLink(name: string): string {
  return `node?${new URLSearchParams({ name }).toString()}`;
}
