import { KINDS } from '../model/kinds.js';
import type { Subject } from '../model/report.js';

export function subjectName({ cluster, ...subject }: Subject): string {
  if (cluster === undefined) return nameInCluster(subject);
  return Object.keys(subject).length === 0 ? `cluster ${cluster}` : `${nameInCluster(subject)} in ${cluster}`;
}

function nameInCluster({ node, component, target, namespace, workload, pod, container }: Subject): string {
  if ((pod ?? workload) !== undefined)
    return `${namespace ?? ''}/${pod ?? workload ?? ''} (container ${container ?? ''}${node ? ` on ${node}` : ''})`;
  const name = target ?? node;
  return name === undefined ? 'the cluster' : name + (component ? ` (${component})` : '');
}

/** What follows "the" in a sentence about the subject. */
export function processName({ component, container }: Subject): string {
  return container === undefined ? KINDS[component ?? 'process'].title : 'container';
}
