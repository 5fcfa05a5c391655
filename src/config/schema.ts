import { alertingSchema } from './alerting.js';
import { causesSchema } from './causes.js';
import { defaultSettings } from './defaults.js';
import { ownerLabelsSchema } from './owner-labels.js';
import { choice, duration, integer, list, path, section, text, toggle, type Schema } from './schema-parts.js';

const defaults = defaultSettings();
const { auth, slowCensus, cluster, server, metrics } = defaults;

const target: Schema = {
  ...section('One target.', {
    name: text("The `node` label. By default, the address's host and port."),
    url: text('Its address, such as `https://10.0.0.7:10250`.'),
  }),
  title: 'a mapping such as {name: worker-1, url: "https://10.0.0.7:10250"}',
  required: ['url'],
};

const credentials = {
  caFile: path("The authority that signed the targets' certificates."),
  tokenFile: path('A file with a bearer token.'),
  certFile: path('A client certificate.'),
  keyFile: path("The client certificate's key."),
  insecureSkipVerify: toggle("Do not verify the targets' certificates.", auth.insecureSkipVerify),
  allowTokenOverHttp: toggle('Send the token to `http://` addresses too.', auth.allowTokenOverHttp),
};

const namedTarget: Schema = {
  ...section('One process.', {
    name: text("The `target` label. By default, the address's host and port."),
    url: text('Its metrics page. An address with no path means `/metrics`.'),
    interval: { ...duration('The time between its polls. By default, `interval`.', 1), default: undefined },
    auth: section('Its own credentials, in place of `auth`.', credentials),
  }),
  title: 'a mapping such as {name: cart, url: "http://cart.shop:8080/metrics"}',
  required: ['url'],
};

/** Published as schemas/config.schema.json. */
export const configSchema = section('The config file of kubeleak. Every key is optional.', {
  interval: duration('The time between polls of one path of one target.', defaults.interval),
  timeout: duration('The time after which a request counts as hung.', defaults.timeout),
  kubelets: list('Kubelets to poll. With no target of any kind, the cluster is discovered.', target),
  controllerManagers: list('Controller-managers to poll.', target),
  targets: list('Any other processes with a metrics page.', namedTarget),
  auth: section("How to talk to targets. Discovered ones fall back to the cluster's credentials.", {
    ...credentials,
    insecureControllerManager: toggle("Do not verify controller-managers' certificates.", false),
  }),
  slowCensus: section("An occasional count of the series on the kubelet's other pages.", {
    cadvisor: toggle('Count `/metrics/cadvisor`.', slowCensus.cadvisor),
    probes: toggle('Count `/metrics/probes`.', slowCensus.probes),
    interval: duration('The time between counts.', slowCensus.interval),
  }),
  profiles: section('Heap and goroutine profiles of a target that has a finding.', {
    enabled: toggle('Take them.', defaults.profiles.enabled),
    kubelets: toggle('Of kubelets too, which needs `get` on `nodes/proxy`.', defaults.profiles.kubelets),
  }),
  cluster: section('Discovery.', {
    kubeconfig: path("The kubeconfig. By default, the pod's service account or the file that kubectl uses."),
    context: text("The kubeconfig's context. By default, the current one."),
    access: choice(
      "Reach kubelets directly or by the API server's proxy. `auto` is direct only inside a cluster.",
      ['auto', 'direct', 'proxy'],
      cluster.access,
    ),
    nodeSelector: text('Only nodes with these labels, as in `kubectl -l`.'),
    nodes: list('Only these nodes.', text()),
    addressTypes: {
      ...list(
        "Which of a node's addresses to use, in order of preference.",
        choice(undefined, ['InternalIP', 'ExternalIP', 'Hostname', 'InternalDNS', 'ExternalDNS']),
        cluster.addressTypes,
      ),
      minItems: 1,
    },
    watchPods: toggle('Watch pods, for OOM kills and churn.', cluster.watchPods),
    findControllerManagers: toggle('Look for controller-managers.', cluster.findControllerManagers),
    discover: toggle('Watch the cluster even though targets are listed.', cluster.discover),
    apiServers: section("The API server's replicas.", {
      enabled: toggle('Find each one and poll it on its own address.', cluster.apiServers.enabled),
      interval: duration('The time between polls. The page is large.', cluster.apiServers.interval),
    }),
    lookCloser: section('The own metrics pages of pods whose containers leak or grow fastest.', {
      enabled: toggle('Poll them, with no credentials.', cluster.lookCloser.enabled),
      maxPods: integer('The most that each shard polls at once.', 1, cluster.lookCloser.maxPods),
    }),
  }),
  shard: integer("This process's shard, from 0.", 0, defaults.shard),
  totalShards: integer('How many processes share the nodes.', 1, defaults.totalShards),
  server: section("kubeleak's own server.", {
    listen: text('`HOST:PORT`, or `:PORT` for all interfaces.', `${server.host}:${server.port}`),
    certFile: path('Serve HTTPS with this certificate.'),
    keyFile: path("The certificate's key."),
    tokenFile: path('A file with the bearer token that every route but the probes requires.'),
  }),
  stateDir: path('A folder for a checkpoint of the history, which then survives restarts.'),
  prometheus: section('A Prometheus from which `serve` fills its history at start.', {
    url: text('Its address, such as `http://prometheus-operated:9090`.'),
    selector: text('Label matchers for every query, such as `cluster="prod"`.'),
    headers: list(
      '`Name: value` to send with every query, or `@` and the absolute path of a file of them.',
      text(),
    ),
    auth: {
      ...section('Its own credentials, with the keys of `auth`.', credentials),
      title: 'a mapping such as {tokenFile: token}',
    },
  }),
  logLevel: choice('The least that is logged.', ['debug', 'info', 'warn', 'error'], defaults.logLevel),
  metrics: section("Bounds on kubeleak's own series.", {
    topFamilies: {
      type: ['integer', 'string'],
      title: 'a whole number or "all"',
      description: 'How many families of a page get series of their own, or `all`.',
      minimum: 0,
      pattern: '^all$',
      default: metrics.topFamilies,
    },
    families: list('Families that always do.', text()),
    maxContainerFindings: integer(
      'The most container findings that get series, and the most containers whose memory does.',
      0,
      metrics.maxContainerFindings,
    ),
  }),
  ownerLabels: ownerLabelsSchema,
  causes: causesSchema,
  alerting: alertingSchema,
});
