import { KINDS, staticPodComponent } from '../model/kinds.js';
import type { Subject } from '../model/report.js';
import { plural } from '../text/format.js';

/** `pods` is how many of its workload's pods are meant, if not the subject's alone. */
export function subjectName({ cluster, ...subject }: Subject, pods = 1): string {
  const name = nameInCluster(subject, pods);
  if (cluster === undefined) return name ?? 'the cluster';
  return name === undefined ? `cluster ${cluster}` : `${name} in ${cluster}`;
}

function nameInCluster(subject: Subject, pods: number): string | undefined {
  const { node, component, target, series, namespace, workload, pod, container } = subject;
  const owner = pods > 1 ? workload : (pod ?? workload);
  if (owner === undefined) {
    const name = target ?? node;
    return series ?? (name === undefined || !component ? name : `${name} (${component})`);
  }
  const where = pods > 1 ? `in ${plural(pods, 'pod')}` : node && `on ${node}`;
  const details = [container && `container ${container}`, where].filter(Boolean).join(' ');
  return `${namespace === undefined ? '' : `${namespace}/`}${owner}${details && ` (${details})`}`;
}

/** What follows "the" in a sentence about the subject. */
export function processName({ component, namespace, container }: Subject): string {
  const kind = component ?? staticPodComponent(namespace, container);
  return kind === undefined && container !== undefined ? 'container' : KINDS[kind ?? 'process'].title;
}
