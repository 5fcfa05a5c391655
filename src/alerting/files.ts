import { Document, isMap, visit } from 'yaml';
import { dashboards } from './dashboards/index.js';
import type { RuleGroup, RuleSet } from './rule-types.js';
import { ruleGroups, SET_NAMES } from './rules.js';
import { runbookFiles } from './runbooks.js';
import type { RuleSettings } from './settings.js';

/** Contents by path, relative to the output folder. */
export type Files = Map<string, string>;

export const RULE_SETS: RuleSet[] = ['exporter', 'rulesOnly'];

const HEADER =
  '# Written by `kubeleak generate`. To change it, set `alerting` in the config and run that again.\n';

export function generateFiles(settings: RuleSettings): Files {
  return new Map([
    ...RULE_SETS.flatMap((set) => ruleFiles(set, settings)),
    ...RULE_SETS.flatMap((set) => dashboards(set, settings)).map(
      ([name, json]) => [`dashboards/${name}`, json] as const,
    ),
    ...runbookFiles(settings),
  ]);
}

function ruleFiles(set: RuleSet, settings: RuleSettings): [string, string][] {
  const { name, namespace, labels } = settings.resource;
  const groups = ruleGroups(set, settings);
  const resource = {
    apiVersion: 'monitoring.coreos.com/v1',
    kind: 'PrometheusRule',
    metadata: {
      name: set === 'rulesOnly' ? `${name}-rules-only` : name,
      namespace,
      labels: { 'app.kubernetes.io/name': 'kubeleak', ...labels },
    },
  };
  return [
    [`rules/${SET_NAMES[set]}.rules.yaml`, toYaml({}, ['groups'], groups)],
    [`rules/${SET_NAMES[set]}.prometheusrule.yaml`, toYaml(resource, ['spec', 'groups'], groups)],
  ];
}

/** Puts the groups at `path` in a document, each under its comment. */
function toYaml(head: object, path: string[], groups: RuleGroup[]): string {
  // kubectl reads YAML 1.1, in which a bare `no` or `on` is not text.
  const document = new Document(head, { compat: 'yaml-1.1' });
  const nodes = groups.map(({ comment, rules, ...group }) => {
    const plain = { ...group, rules: rules.map((rule) => ({ ...rule, serves: undefined })) };
    const node = document.createNode(plain, { aliasDuplicateObjects: false });
    visit(node, {
      Pair(_, { key, value }) {
        if (String(key) === 'labels' && isMap(value)) value.flow = true;
      },
    });
    return Object.assign(node, { commentBefore: comment.replace(/^/gm, ' '), spaceBefore: true });
  });
  document.setIn(path, nodes);
  return HEADER + document.toString({ lineWidth: 0, indentSeq: false, flowCollectionPadding: false });
}
