import { labelName } from '../model/owner.js';
import { type Ignore, MATCH_FIELDS, type Settings } from '../model/settings.js';
import { escapeRegex } from '../text/escape.js';
import { ALERTS } from './alerts/catalogue.js';
import { OWNER, workloadLabels } from './owners.js';

/** An `ignore` entry as PromQL, for the rules-only set. templates/_alerting.tpl writes the same. */
export interface Exemption {
  /** Each starts with a comma. */
  matchers: string;
  /** Each starts with `and`. */
  conditions: string;
}

/** A missing label reads as empty in PromQL, and `*` must not match it. */
function matcher(label: string, pattern: string): string {
  const regex = pattern === '*' ? '.+' : pattern.split('*').map(escapeRegex).join('.*');
  return `, ${label}=~${JSON.stringify(regex)}`;
}

export function exemptionsOf(ignores: Ignore[], cluster: string): Exemption[] {
  return ignores.map(({ labels = {}, until, ...subject }) => {
    const owners = Object.keys(labels)
      .sort()
      .map((key) => matcher(labelName(key), labels[key] ?? ''));
    return {
      matchers: MATCH_FIELDS.map((field) => (subject[field] ? matcher(field, subject[field]) : '')).join(''),
      conditions:
        (owners.length > 0
          ? ` and on (${workloadLabels(cluster)}) ${OWNER.rulesOnly}{${owners.join('').slice(2)}}`
          : '') + (until === undefined ? '' : ` and on () vector(time()) < ${until}`),
    };
  });
}

/** A sentence for each entry that the rules-only set cannot follow. */
export function unfollowedIgnores(causes: Settings['causes']): string[] {
  return ALERTS.rulesOnly.flatMap(({ name, cause = '', scope }) =>
    (causes[cause]?.ignore ?? []).flatMap(({ node }, index) =>
      scope === 'workload' && node !== undefined
        ? [
            `causes.${cause}.ignore[${index}] names a node, so it does nothing to ${name}, which is about a workload on all its nodes.`,
          ]
        : [],
    ),
  );
}
