import { ALERTS } from '../alerting/alerts/catalogue.js';
import { SEVERITIES, type AlertingSettings } from '../model/alerting-settings.js';
import { UserError } from '../model/errors.js';
import type { Alert } from '../model/guide.js';
import { DEFAULT_JOBS, DEFAULT_SELECTORS } from '../model/scrape-jobs.js';
import { type Changes, overlay } from './overlay.js';
import { checkPatterns, LABEL, MATCHER, OWN_LABELS, TEMPLATE } from './promql-text.js';
import { named, section, type Schema } from './schema-parts.js';

/** The config's `alerting` key, once it has passed `alertingSchema`. */
export type RawAlerting = Changes<AlertingSettings>;

const DEFAULTS: AlertingSettings = {
  alerts: {},
  selectors: DEFAULT_SELECTORS,
  jobs: DEFAULT_JOBS,
  clusterLabel: 'cluster',
  interval: '1m',
  manyNodes: 3,
  annotationTemplates: {},
  resource: { name: 'kubeleak', labels: {} },
};

const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const KUBERNETES_WORD = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';

function textMap(description: string, propertyNames: object, value: Schema = {}): Schema {
  return { type: 'object', description, propertyNames, additionalProperties: { type: 'string', ...value } };
}

function selector(matchers: string | undefined, what: string): Schema {
  return named('matchers', {
    type: 'string',
    description: `Label matchers for ${what}.`,
    pattern: `^(${MATCHER}( *, *${MATCHER})*)?$`,
    default: matchers,
    examples: ['job="kubelet", env=~"prod.*"'],
  });
}

const labelName = { type: 'string', pattern: `^${LABEL}$` };
const freeLabelName = { ...labelName, not: { enum: OWN_LABELS } };

const annotationTemplates = named(
  'annotationTemplates',
  textMap('More annotations, in which `{{ $labels.NAME }}` and `{{ $value }}` are filled in.', labelName, {
    title:
      'text in which each {{ }} holds $labels.NAME or $externalLabels.NAME, perhaps with | urlquery; or $value, perhaps with | humanize, humanize1024 or humanizeDuration',
    pattern: TEMPLATE,
  }),
);

const tuning = {
  enabled: { type: 'boolean', description: 'Whether the alert is generated.', default: true },
  for: named('wait', {
    type: 'string',
    description: 'How long the condition must last before the alert fires.',
    pattern: '^([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$',
    minLength: 2,
    examples: ['15m'],
  }),
  severity: named('severity', { type: 'string', description: 'The `severity` label.', enum: SEVERITIES }),
  labels: named('alertLabels', textMap('More labels. Values are text, not templates.', freeLabelName)),
  annotations: named(
    'annotations',
    textMap('More annotations, or replacements. Values are text, not templates.', labelName),
  ),
  annotationTemplates,
};

function tuningOf({ summary, threshold, ...alert }: Alert): Schema {
  return section(summary, {
    ...tuning,
    for: { ...tuning.for, default: alert.for },
    severity: { ...tuning.severity, default: alert.severity },
    ...(threshold && {
      threshold: {
        type: 'number',
        description: `In ${threshold.unit}.`,
        exclusiveMinimum: 0,
        maximum: 1e12,
        default: threshold.default,
      },
    }),
  });
}

export const alertingSchema = section('What `kubeleak generate` and the Helm chart write.', {
  alerts: section(
    'By alert name: `enabled`, `for`, `severity`, `threshold`, `labels`, `annotations` and `annotationTemplates`.',
    Object.fromEntries(
      Object.values(ALERTS)
        .flat()
        .map((alert) => [alert.name, tuningOf(alert)]),
    ),
  ),
  selectors: section('Which series rules and dashboards read.', {
    kubeleak: selector(
      DEFAULTS.selectors.kubeleak,
      "kubeleak's own series; their names are enough unless you run several",
    ),
    kubelet: selector(DEFAULTS.selectors.kubelet, "the kubelets' /metrics, in rules-only mode"),
    cadvisor: selector(
      DEFAULTS.selectors.cadvisor,
      "the kubelets' /metrics/cadvisor, in rules-only mode and on the workloads dashboard",
    ),
    controllerManager: selector(
      DEFAULTS.selectors.controllerManager,
      'the controller-managers, in rules-only mode',
    ),
    kubeStateMetrics: selector(
      DEFAULTS.selectors.kubeStateMetrics,
      'kube-state-metrics, in rules-only mode and on the workloads dashboard',
    ),
  }),
  jobs: {
    ...textMap(
      "More processes for rules-only mode and look-back: label matchers, by a name of your choice. Yours are added to these, and `''` turns one off.",
      { type: 'string', pattern: `^${KUBERNETES_WORD}$` },
      selector(undefined, 'its series'),
    ),
    maxProperties: 12,
    default: DEFAULTS.jobs,
  },
  clusterLabel: {
    ...freeLabelName,
    description: 'The label that tells clusters apart. It need not exist.',
    default: DEFAULTS.clusterLabel,
  },
  interval: {
    type: 'string',
    description: 'How often the rules are evaluated; at most 2m, as they read their own last results.',
    pattern: '^([1-9][0-9]?s|[12]m)$',
    default: DEFAULTS.interval,
    examples: ['30s'],
  },
  manyNodes: {
    type: 'integer',
    description: 'From this many nodes with the same alert, one alert stands for them all.',
    minimum: 2,
    maximum: 100_000,
    default: DEFAULTS.manyNodes,
  },
  url: {
    type: 'string',
    description:
      "The status page's address, for links to findings and runbooks. By default, a forwarded port: `http://localhost:9847`.",
    pattern: '^https?://[^ {}?#\\x00-\\x1f]+$',
    examples: ['https://kubeleak.example.com'],
  },
  runbookUrl: {
    type: 'string',
    description:
      "Where runbooks are, if not under `url`. The alert's name replaces `{alert}`, or else is appended.",
    pattern: '^https?://[^ \\x00-\\x1f]+$',
    examples: ['https://wiki.example.com/runbooks/{alert}.md'],
  },
  annotationTemplates: {
    ...annotationTemplates,
    description:
      'For every alert: annotations in which `{{ $labels.NAME }}` and `{{ $value }}` are filled in.',
  },
  resource: section('The PrometheusRule that `generate` writes.', {
    name: {
      type: 'string',
      description: 'Its name. The rules-only one adds `-rules-only`.',
      pattern: `^${DNS_LABEL}(\\.${DNS_LABEL})*$`,
      maxLength: 242,
      default: DEFAULTS.resource.name,
    },
    namespace: { type: 'string', description: 'Its namespace.', pattern: `^${DNS_LABEL}$`, maxLength: 63 },
    labels: textMap(
      'Its labels. kube-prometheus-stack loads only rules with `release: <its Helm release>`.',
      { type: 'string', pattern: `^(${DNS_LABEL}(\\.${DNS_LABEL})*/)?${KUBERNETES_WORD}$` },
      { pattern: `^(${KUBERNETES_WORD})?$` },
    ),
  }),
});

/** Fills in the defaults, and refuses the few mistakes that a schema cannot see. */
export function toAlertingSettings(raw: RawAlerting = {}): AlertingSettings {
  const settings = overlay(DEFAULTS, raw);
  for (const key of ['selectors', 'jobs'] as const) {
    for (const [job, matchers] of Object.entries(settings[key])) checkPatterns(`${key}.${job}`, matchers);
  }
  for (const [name, { labels = {} }] of Object.entries(settings.alerts)) {
    if (Object.hasOwn(labels, settings.clusterLabel)) {
      throw new UserError(
        `alerting.alerts.${name}.labels sets "${settings.clusterLabel}", the label that tells clusters apart. Use external_labels in Prometheus instead.`,
      );
    }
  }
  return settings;
}
