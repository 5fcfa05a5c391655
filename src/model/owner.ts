/** The values of the pod and namespace labels that `ownerLabels` names, by their keys in Kubernetes. */
export type OwnerLabels = Record<string, string>;

/** The name of a Kubernetes label in metrics and alerts. kube-state-metrics has the same, after `label_`. */
export function labelName(key: string): string {
  return key
    .replace(/[^a-zA-Z0-9_]/g, '_')
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase();
}

/** Those of an object's labels that `keys` names, or nothing if it has none of them. */
export function pickLabels(labels: OwnerLabels | undefined, keys: string[]): OwnerLabels | undefined {
  const picked = keys.flatMap((key) =>
    labels && Object.hasOwn(labels, key) && labels[key] ? [[key, labels[key]] as const] : [],
  );
  return picked.length > 0 ? Object.fromEntries(picked) : undefined;
}
