import { KINDS } from '../model/kinds.js';
import type { Subject } from '../model/report.js';

export function subjectName({ node, component, target, namespace, workload, pod, container }: Subject): string {
  if ((pod ?? workload) !== undefined)
    return `${namespace ?? ''}/${pod ?? workload ?? ''} (container ${container ?? ''}${node ? ` on ${node}` : ''})`;
  const name = target ?? node;
  return name === undefined ? 'the cluster' : name + (component ? ` (${component})` : '');
}

/** What follows "the" in a sentence about the subject. */
export function processName({ component, container }: Subject): string {
  return container === undefined ? KINDS[component ?? 'process'].title : 'container';
}
