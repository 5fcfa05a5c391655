// The chart's values.schema.json. It holds the config's schema, so a bad config fails at `helm install`.
import { choice, integer, section } from '#src/config/schema-parts.js';
import { configSchema } from '#src/config/schema.js';

const text = { type: 'string' };
const toggle = { type: 'boolean' };
const object = { type: 'object' };
const objects = { type: 'array', items: object };
const labels = { type: 'object', additionalProperties: text };
const duration = { type: 'string', pattern: '^([0-9]+(ms|[smh]))+$' };
const group = (properties) => section(undefined, properties);

const without = (schema, ...keys) => ({
  ...schema,
  properties: Object.fromEntries(Object.entries(schema.properties).filter(([key]) => !keys.includes(key))),
});

// The chart sets these itself, which would silently override the file.
const config = without(configSchema, 'shard', 'totalShards', 'stateDir', 'server', 'profiles');
config.properties.cluster = without(config.properties.cluster, 'access');

export const valuesSchema = section('Values of the kubeleak chart; values.yaml explains each.', {
  global: object,
  enabled: toggle,
  image: group({
    repository: text,
    tag: { type: ['string', 'integer'] },
    digest: { ...text, pattern: '^(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})?$' },
    pullPolicy: choice(undefined, ['Always', 'IfNotPresent', 'Never']),
  }),
  imagePullSecrets: objects,
  nameOverride: text,
  fullnameOverride: text,
  commonLabels: labels,
  rulesOnly: toggle,
  access: choice(undefined, ['direct', 'proxy']),
  profiles: group({ enabled: toggle, kubelets: toggle }),
  kubeletTLS: group({ mode: choice(undefined, ['verify', 'insecure']), caConfigMap: text }),
  targets: config.properties.targets,
  config,
  prometheus: group({ url: text, fromStack: toggle }),
  shards: integer(undefined, 1),
  persistence: group({ enabled: toggle, size: text, storageClassName: text }),
  resources: object,
  server: group({ tlsSecret: text, tokenSecret: text }),
  service: group({ port: { ...integer(undefined, 1), maximum: 65535 }, annotations: labels }),
  ingress: group({
    enabled: toggle,
    ingressClassName: text,
    labels,
    annotations: labels,
    hosts: { type: 'array', items: { ...text, pattern: '^(\\*\\.)?[a-z0-9][-a-z0-9.]*$' } },
    path: { ...text, pattern: '^/[-A-Za-z0-9._~/]*$' },
    pathType: choice(undefined, ['Prefix', 'ImplementationSpecific']),
    tls: objects,
  }),
  serviceAccount: group({ create: toggle, name: text, annotations: labels }),
  rbac: group({ create: toggle }),
  serviceMonitor: group({
    enabled: toggle,
    labels,
    interval: duration,
    scrapeTimeout: duration,
    relabelings: objects,
    metricRelabelings: objects,
  }),
  prometheusRule: group({ enabled: toggle, namespace: text, labels }),
  dashboards: group({ enabled: toggle, namespace: text, labels, annotations: labels }),
  networkPolicy: group({ enabled: toggle, from: objects, egress: objects }),
  podSecurityContext: object,
  securityContext: object,
  podAnnotations: labels,
  podLabels: labels,
  priorityClassName: text,
  nodeSelector: labels,
  tolerations: objects,
  affinity: object,
  extraArgs: { type: 'array', items: text },
  extraEnv: { type: 'array', items: { ...object, required: ['name'] } },
  extraVolumes: objects,
  extraVolumeMounts: objects,
});
