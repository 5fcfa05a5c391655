import type { NodeState } from '../model/pod.js';
import { MINUTE } from '../model/units.js';

const NEW_SECONDS = 15 * MINUTE;

/** Why a node is not expected to answer, if it is not. `now` is wall-clock time, as `createdAt` is. */
export function skipReason(node: NodeState, now: number): string | undefined {
  if (node.virtual) return 'virtual';
  if (node.deleting) return 'deleting';
  if (node.createdAt !== undefined && now - node.createdAt < NEW_SECONDS) return 'new';
  return node.ready ? undefined : 'not-ready';
}
