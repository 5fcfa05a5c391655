// What a page says of something that this process does not have.
import { type Content, html } from '../../report/html/html.js';
import { shardOf } from '../../sources/kubernetes/shard.js';
import type { ServerContext } from '../context.js';
import { notFound, type Page } from './layout.js';
import { type Query, searchLink } from './links.js';

/** `query` holds the labels of what was asked for. Each link leads to a page that is always there. */
export function missing(title: string, explanation: string, query: Query, context: ServerContext): Page {
  const search = searchLink(query);
  return notFound(title, [
    `${explanation} `,
    otherShard(query, context),
    search && html`<a href="./${search}">Search for it.</a> `,
    html`<a href="./">See all findings.</a>`,
  ]);
}

/** Shards know nothing of each other, but which node belongs to which follows from its name. */
function otherShard(
  { node, component = 'kubelet', target, workload }: Query,
  { settings }: ServerContext,
): Content {
  const { shard, totalShards } = settings();
  if (totalShards === 1) return undefined;
  const named = (index: number): Content =>
    html`<strong>shard ${index}</strong>, the kubeleak pod whose name ends in -${index}`;
  if (workload !== undefined && node === undefined)
    return 'Each of its pods is judged by the shard of its node: add node=NAME to this address to learn which. ';
  const byNode = node !== undefined && target === undefined && component === 'kubelet';
  const name = byNode ? node : target;
  const owner = name === undefined ? 0 : shardOf(name, totalShards);
  // The first shard takes the control plane's nodes, whatever their names.
  const unless = byNode && shard !== 0 && owner !== 0;
  if (owner === shard) return unless && html`If that is a control-plane node, it belongs to ${named(0)}. `;
  return html`It belongs to ${named(owner)}${unless && ', or to shard 0 if that is a control-plane node'}. `;
}
