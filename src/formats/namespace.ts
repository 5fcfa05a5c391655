import type { OwnerLabels } from '../model/owner.js';
import type { Namespace } from '../model/pod.js';
import { type Fields, objectOf, textOf } from './json.js';

/** The most that Kubernetes allows in a label's value. */
const MAX_VALUE_LENGTH = 63;

/** The hash that ties a pod to its Deployment is read as its workload. */
export function labelsOf(metadata: Fields): { labels?: OwnerLabels } {
  const labels = Object.entries(objectOf(metadata.labels)).filter(
    (pair): pair is [string, string] =>
      pair[0] !== 'pod-template-hash' && typeof pair[1] === 'string' && pair[1].length <= MAX_VALUE_LENGTH,
  );
  return labels.length > 0 ? { labels: Object.fromEntries(labels) } : {};
}

export function parseNamespace(object: unknown): Namespace | undefined {
  const metadata = objectOf(objectOf(object).metadata);
  const name = textOf(metadata.name);
  return name === undefined ? undefined : { name, ...labelsOf(metadata) };
}
