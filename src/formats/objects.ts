import { messageOf } from '../model/errors.js';
import type { NodeState, Pod } from '../model/pod.js';
import type { Summary } from '../model/summary.js';
import { ParseError } from './errors.js';
import { type Fields, isObject, objectOf, objectsOf, textOf } from './json.js';
import { LIMITS } from './limits.js';
import { parseNode } from './node.js';
import { parsePod } from './pod.js';
import { bytesOf, type Saved } from './saved.js';
import { parseSummary } from './summary.js';
import { wrongKind } from './wrong-kind.js';

export type Objects = { summary: Summary } | { pods: Pod[]; nodes: NodeState[]; listsPods: boolean };

async function readJson(saved: Saved): Promise<unknown> {
  const isSummary = /^\s*\{\s*"node"/.test(saved.head);
  const maxBytes = isSummary ? LIMITS.summaryBytes : LIMITS.objectBytes;
  const text = (
    await bytesOf(saved, maxBytes, 'JSON', isSummary ? '' : 'List one namespace at a time.')
  ).toString();
  // A copy from a terminal may end in the next prompt.
  const end =
    Math.max(text.lastIndexOf('}'), saved.head.trimStart().startsWith('[') ? text.lastIndexOf(']') : 0) + 1;
  try {
    return JSON.parse(text.slice(0, end));
  } catch (error) {
    if (/^\s*\{.*"time".*"path"/.test(saved.head)) {
      throw new ParseError(
        'It seems to be a recording without its first line, which is {"kubeleak": "recording", "version": 1}.',
      );
    }
    const position = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? NaN);
    const where = Number.isNaN(position) ? '' : ` at line ${text.slice(0, position).split('\n').length}`;
    throw new ParseError(`It starts as JSON but is cut short or broken${where}. Save it again.`);
  }
}

/** The items of a typed list, such as a PodList, do not state their kind. */
function kindOfItem(item: Fields, list: Fields): string | undefined {
  const listed = textOf(list.kind)?.replace(/List$/, '');
  return textOf(item.kind) ?? (listed || ('containers' in objectOf(item.spec) ? 'Pod' : undefined));
}

/** Reads a saved stats summary, or what `kubectl get pods -o json` or `get nodes` prints. */
export async function readObjects(saved: Saved): Promise<Objects> {
  const json = await readJson(saved);
  const root = objectOf(json);
  if (isObject(root.node)) return { summary: parseSummary(root) };
  const list = Array.isArray(json) ? json : root.items;
  const items = list === undefined ? [root] : objectsOf(list);
  const ofKind = (kind: string): Fields[] => items.filter((item) => kindOfItem(item, root) === kind);
  const pods = ofKind('Pod').flatMap((item) => parsePod(item) ?? []);
  const nodes = ofKind('Node').flatMap((item) => parseNode(item) ?? []);
  if (items.length > 0 && pods.length + nodes.length === 0) throw wrongKind(saved.head);
  return { pods, nodes, listsPods: pods.length > 0 || nodes.length === 0 };
}
