import { UserError } from '../model/errors.js';
import { METRICS } from '../model/metrics.js';
import { labelName } from '../model/owner.js';
import { OWN_LABELS } from './promql-text.js';
import { list, type Schema } from './schema-parts.js';

/** Prometheus sets the last three. */
const TAKEN = [
  ...new Set([...OWN_LABELS, ...METRICS.findingInfo.labels, 'function', 'job', 'instance', 'le']),
];

export const ownerLabelsSchema: Schema = {
  ...list(
    "Labels of a pod, or else of its namespace, to put on a container's findings, metrics and alerts.",
    {
      type: 'string',
      title: 'the key of a Kubernetes label that starts with a letter, such as team or example.com/owner',
      pattern: '^[A-Za-z]([-a-z0-9.]*/)?[-A-Za-z0-9_.]*$',
      maxLength: 317,
      not: { enum: TAKEN },
    },
    [],
  ),
  maxItems: 10,
  uniqueItems: true,
};

/** Keys that differ can have the same name in Prometheus. */
export function checkOwnerLabels(keys: string[], clusterLabel: string): string[] {
  const taken = new Set([...TAKEN, clusterLabel]);
  for (const [index, name] of keys.map(labelName).entries()) {
    if (taken.has(name))
      throw new UserError(
        `ownerLabels[${index}] would be the label "${name}", which is in use. Leave it out.`,
      );
    taken.add(name);
  }
  return keys;
}
