// The chart, by the real helm and judged by a real API server.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { parse, parseAllDocuments } from 'yaml';
import { Command } from 'commander';
import { addServeFlags } from '#src/cli/flags.js';
import { loadSettings } from '#src/config/load.js';
import { MANIFESTS, renderManifests } from '../../scripts/render-manifests.js';
import { startControlPlane } from '../support/control-plane.js';
import { dataPath, output, ROOT, run, scratchFolder } from '../support/programs.js';

const CHART = join(ROOT, 'deploy/kubeleak');
const STACK = ['-f', join(CHART, 'values-kube-prometheus-stack.yaml')];
const image = { repository: 'registry.invalid/kubeleak' };
const DIGEST = `sha256:${'ab'.repeat(32)}`;
const EVERYTHING = {
  image: { ...image, digest: DIGEST },
  commonLabels: { team: 'nodes', release: 'other', 'app.kubernetes.io/name': 'other' },
  podLabels: { team: 'pods' },
  extraEnv: [{ name: 'NODE_OPTIONS', value: '--max-old-space-size=100' }],
  serviceMonitor: {
    relabelings: [{ targetLabel: 'cluster', replacement: 'east' }],
    metricRelabelings: [{ action: 'drop', sourceLabels: ['__name__'], regex: 'nodejs_.*' }],
  },
  ingress: {
    enabled: true,
    ingressClassName: 'internal',
    hosts: ['leaks.example.com'],
    tls: [{ hosts: ['leaks.example.com'], secretName: 'leaks' }],
  },
  access: 'proxy',
  prometheus: { url: 'http://prometheus-operated:9090/' },
  shards: 3,
  persistence: { enabled: true, storageClassName: 'fast' },
  kubeletTLS: { mode: 'verify', caConfigMap: 'kubelet-ca' },
  server: { tlsSecret: 'tls', tokenSecret: 'token' },
  networkPolicy: { enabled: true, egress: [{ ports: [{ port: 10250 }] }] },
  tolerations: [{ operator: 'Exists' }],
  config: {
    interval: '1m',
    prometheus: { selector: 'cluster="east"' },
    causes: { 'heap-leak': { thresholds: { minGrowth: 200_000_000 }, ignore: [{ node: '*: {{ x }}' }] } },
  },
};

function valuesFile(values) {
  const file = join(scratchFolder(), 'values.json');
  writeFileSync(file, JSON.stringify(values));
  return ['-f', file];
}

/** The rendered objects, by kind. */
async function render(values, ...args) {
  const text = await output('helm', ['template', 'kubeleak', CHART, ...args, ...valuesFile(values)]);
  const kinds = {};
  for (const object of parseAllDocuments(text).map((document) => document.toJS()))
    (kinds[object.kind] ??= []).push(object);
  return kinds;
}

t.test('helm lint passes, and the plain manifests are not stale', async (t) => {
  t.match(
    await output('helm', ['lint', '--strict', CHART, ...STACK, ...valuesFile(EVERYTHING)]),
    /0 chart\(s\) failed/,
  );
  t.equal(readFileSync(MANIFESTS, 'utf8'), await renderManifests(), 'run: node scripts/render-manifests.js');
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
  t.equal(parse(readFileSync(join(CHART, 'Chart.yaml'), 'utf8')).appVersion, version);
});

t.test('targets are watched beside the cluster, and API servers need one more right', async (t) => {
  const targets = [{ name: 'cart', url: 'http://cart.shop:8080/metrics' }];
  const kinds = await render({ image, targets, config: { cluster: { apiServers: { enabled: true } } } });
  t.strictSame(parse(kinds.ConfigMap[0].data['config.yaml']), {
    targets,
    cluster: { discover: true, apiServers: { enabled: true } },
  });
  t.strictSame(kinds.ClusterRole[0].rules.at(-1).resources, ['endpointslices']);
});

t.test('by default it has the least rights, and needs no CRD', async (t) => {
  const kinds = await render({ image });
  t.strictSame(Object.keys(kinds).sort(), [
    'ClusterRole',
    'ClusterRoleBinding',
    'ConfigMap',
    'Deployment',
    'Service',
    'ServiceAccount',
  ]);
  t.strictSame(kinds.ClusterRole[0].rules, [
    { apiGroups: [''], resources: ['nodes', 'pods'], verbs: ['list', 'watch'] },
    { apiGroups: [''], resources: ['nodes/metrics', 'nodes/stats'], verbs: ['get'] },
    { nonResourceURLs: ['/metrics'], verbs: ['get'] },
  ]);
});

t.test("kubeleak reads the pod's arguments and config as the values meant them", async (t) => {
  const { StatefulSet, ConfigMap } = await render(EVERYTHING);
  const [{ args, volumeMounts }] = StatefulSet[0].spec.template.spec.containers;
  const words = args.slice(1).map((word) => word.replace('$(POD_NAME)', 'kubeleak-2'));
  const flags = addServeFlags(new Command()).parse(words, { from: 'user' }).opts();
  const config = join(scratchFolder(), 'config.yaml');
  writeFileSync(config, ConfigMap[0].data['config.yaml']);
  const settings = await loadSettings({ ...flags, config });
  t.hasStrict(settings, {
    interval: 60,
    shard: 2,
    totalShards: 3,
    prometheus: { url: 'http://prometheus-operated:9090', selector: 'cluster="east"' },
    cluster: { access: 'proxy' },
    auth: { insecureSkipVerify: false },
    causes: { 'heap-leak': { options: { minGrowth: 200_000_000 }, ignore: [{ node: '*: {{ x }}' }] } },
  });
  const { auth, server, stateDir } = settings;
  for (const path of [
    flags.config,
    stateDir,
    auth.caFile,
    server.certFile,
    server.keyFile,
    server.tokenFile,
  ]) {
    t.ok(
      volumeMounts.some(({ mountPath }) => `${path}/`.startsWith(`${mountPath}/`)),
      `${path} is mounted`,
    );
  }
});

t.test('a changed config leaves the pod, and so its history, alone', async (t) => {
  const before = await render({ image });
  const after = await render({ image, config: EVERYTHING.config });
  t.strictSame(after.Deployment, before.Deployment);
  t.notSame(after.ConfigMap, before.ConfigMap);
});

t.test('the heap cap follows the memory limit', async (t) => {
  for (const [memory, heap] of [['512Mi', 256], ['1.5Gi', 768], ['2G', 953], [1073741824, 512], [null]]) {
    const { Deployment } = await render({ image, resources: { limits: { memory } } });
    const option = Deployment[0].spec.template.spec.containers[0].env.find(
      ({ name }) => name === 'NODE_OPTIONS',
    );
    t.equal(option?.value, heap && `--max-old-space-size=${heap}`, String(memory));
  }
});

t.test('kube-prometheus-stack selects what it installs', async (t) => {
  const { ServiceMonitor, PrometheusRule, ConfigMap, Service } = await render({ image }, ...STACK);
  for (const [{ metadata }] of [ServiceMonitor, PrometheusRule])
    t.equal(metadata.labels.release, 'kube-prometheus-stack');
  const { selector, endpoints } = ServiceMonitor[0].spec;
  t.hasStrict(Service[0].metadata.labels, selector.matchLabels);
  t.hasStrict(endpoints[0], { honorLabels: true, port: Service[0].spec.ports[0].name });
  const dashboards = ConfigMap.filter(({ metadata }) => metadata.labels.grafana_dashboard === '1');
  t.ok(dashboards.length >= 3);
  for (const [name, text] of dashboards.flatMap(({ data }) => Object.entries(data))) {
    t.strictSame(JSON.parse(text), JSON.parse(readFileSync(join(ROOT, 'dashboards', name))), name);
  }
});

t.test('it takes the values that other Prometheus charts take', async (t) => {
  const kinds = await render(EVERYTHING, ...STACK);
  for (const { kind, metadata } of Object.values(kinds).flat())
    t.hasStrict(metadata.labels, { team: 'nodes', 'app.kubernetes.io/name': 'kubeleak' }, kind);
  const { selector, template } = kinds.StatefulSet[0].spec;
  t.strictSame(Object.keys(selector.matchLabels), ['app.kubernetes.io/name', 'app.kubernetes.io/instance']);
  t.hasStrict(template.metadata.labels, { ...selector.matchLabels, team: 'pods' });
  const [container] = template.spec.containers;
  t.equal(container.image.replace(/:[\d.]+@/, '@'), `${image.repository}@${DIGEST}`);
  t.strictSame(
    container.env.filter(({ name }) => name === 'NODE_OPTIONS'),
    EVERYTHING.extraEnv,
  );
  const [{ metadata, spec }] = kinds.ServiceMonitor;
  t.equal(metadata.labels.release, 'kube-prometheus-stack');
  t.strictSame(spec.endpoints[0].relabelings.slice(2), EVERYTHING.serviceMonitor.relabelings);
  t.strictSame(spec.endpoints[0].metricRelabelings, EVERYTHING.serviceMonitor.metricRelabelings);
  t.strictSame(kinds.Ingress[0].spec.rules[0].http.paths[0].backend.service, {
    name: kinds.Service[0].metadata.name,
    port: { name: kinds.Service[0].spec.ports[0].name },
  });
});

t.test('for OpenShift, the pod names no user or group', async (t) => {
  const { Deployment } = await render({ image }, '-f', join(CHART, 'values-openshift.yaml'));
  t.strictSame(Deployment[0].spec.template.spec.securityContext, {
    runAsNonRoot: true,
    seccompProfile: { type: 'RuntimeDefault' },
  });
});

t.test('rules-only mode needs no image, and gives no pod and no rights', async (t) => {
  const kinds = await render({ rulesOnly: true }, ...STACK);
  t.strictSame(Object.keys(kinds).sort(), ['ConfigMap', 'PrometheusRule']);
  t.strictSame(
    kinds.ConfigMap.flatMap(({ data }) => Object.keys(data)),
    ['kubeleak-rules-only.json'],
  );
});

const prometheusOf = ({ spec }) =>
  spec.template.spec.containers[0].args.find((word) => word.startsWith('--prometheus='))?.split('=')[1];

t.test("the stack's values refill the history from its usual address, unless another is given", async (t) => {
  const url = 'http://thanos-query.metrics:9090';
  for (const [values, expected] of [
    [{}, 'http://prometheus-operated.monitoring.svc:9090'],
    [{ prometheus: { url } }, url],
    [{ config: { prometheus: { url } } }, url],
    [{ prometheus: { fromStack: false } }, undefined],
  ])
    t.equal(prometheusOf((await render({ image, ...values }, ...STACK)).Deployment[0]), expected);
});

t.test('a token that can run commands on nodes is never sent to a server that is not verified', async (t) => {
  const profiles = { enabled: true, kubelets: true };
  const verify = { kubeletTLS: { mode: 'verify' } };
  const template = (values) =>
    run('helm', ['template', CHART, ...STACK, ...valuesFile({ image, profiles, ...values })]);
  for (const [values, stderr] of [
    [
      {},
      /kubelets that are not verified. Set kubeletTLS.mode=verify .* access=proxy .* profiles.kubelets=false/,
    ],
    [{ ...verify, config: { auth: { insecureSkipVerify: true } } }, /kubelets that are not verified/],
    [{ ...verify, extraArgs: ['--insecure-skip-verify'] }, /kubelets that are not verified/],
    [
      { ...verify, config: { auth: { insecureControllerManager: true } } },
      /controller-managers that are not/,
    ],
  ])
    t.match(await template(values), { status: 1, stderr });
  for (const values of [verify, { access: 'proxy' }, { profiles: { enabled: true } }])
    t.match(await template(values), { status: 0 }, JSON.stringify(values));
});

t.test('bad values are refused by name', async (t) => {
  const cases = [
    [{}, /Set image.repository/],
    [{ image, ingress: { enabled: true } }, /Set ingress.hosts/],
    [{ image: { ...image, digest: 'latest' } }, /digest/],
    [{ image, shard: 2 }, /shard/],
    [{ image, config: { intervall: '1m' } }, /intervall/],
    [{ image, config: { stateDir: '/tmp' } }, /stateDir/],
    [{ image, kubeletTLS: { mode: 'insecure', caConfigMap: 'ca' } }, /has no effect/],
    [{ image, resources: { limits: { memory: '512m' } } }, /resources.limits.memory must be/],
  ];
  for (const [values, stderr] of cases) {
    t.match(await run('helm', ['template', CHART, ...valuesFile(values)]), { status: 1, stderr });
  }
});

t.test('a real API server takes every object, and admits the pods as restricted', async (t) => {
  const { kubectl, helm, apply } = await startControlPlane(t);
  for (const name of ['prometheusrules', 'servicemonitors']) {
    await kubectl(['create', '-f', dataPath(`crds/monitoring.coreos.com_${name}.yaml`)]);
  }
  await kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  await kubectl(['apply', '-k', join(ROOT, 'deploy/manifests')]);
  const inNamespace = (args, input) => kubectl(['-n', 'kubeleak', ...args], input);
  const install = (name, values) =>
    helm(['install', name, CHART, '-n', 'kubeleak', ...STACK, ...valuesFile(values)]);
  const notes = await install('usual', { image });
  t.notMatch(notes, /WARNING/);
  t.match(notes, /"kube-prometheus-stack" was not found.*set prometheus.url, or else nothing keeps/s);
  t.match(await install('full', EVERYTHING), /WARNING: access=proxy grants nodes\/proxy/);
  await install('rules', { rulesOnly: true });
  const manifest = await helm(['get', 'manifest', 'full', '-n', 'kubeleak']);
  t.match(
    await inNamespace(['apply', '--dry-run=server', '--validate=strict', '-f', '-'], manifest),
    /servicemonitor/,
  );

  const admit = (pod) =>
    inNamespace(
      ['create', '--dry-run=server', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, spec: pod }),
    );
  const { items } = JSON.parse(await inNamespace(['get', 'deployments,statefulsets', '-o', 'json']));
  t.equal(items.length, 3);
  for (const { metadata, spec } of items) {
    const claims = (spec.volumeClaimTemplates ?? []).map(({ metadata: { name } }) => ({
      name,
      persistentVolumeClaim: { claimName: name },
    }));
    t.match(
      await admit({ ...spec.template.spec, volumes: [...spec.template.spec.volumes, ...claims] }),
      /created/,
      metadata.name,
    );
  }
  await t.rejects(
    admit({ ...items[0].spec.template.spec, securityContext: {} }),
    /violates PodSecurity "restricted/,
  );

  await t.test(
    "Helm finds the stack's Prometheus in any namespace, and says what keeps the history",
    async (t) => {
      const service = (name, release, port) => ({
        apiVersion: 'v1',
        kind: 'Service',
        metadata: {
          name,
          namespace: 'default',
          labels: { app: 'kube-prometheus-stack-prometheus', release },
        },
        spec: {
          ports: [
            { name: 'reloader-web', port: 8080 },
            { name: 'http-web', port },
          ],
        },
      });
      await apply(service('ours', 'kube-prometheus-stack', 9091), service('theirs', 'other', 9090));
      const upgrade = (values, ...args) =>
        helm(['upgrade', 'usual', CHART, '-n', 'kubeleak', ...args, ...valuesFile({ image, ...values })]);
      t.match(await upgrade({}, ...STACK), 'refills its history from http://ours.default.svc:9091');
      const deployment = JSON.parse(await inNamespace(['get', 'deployment/usual-kubeleak', '-o', 'json']));
      t.equal(prometheusOf(deployment), 'http://ours.default.svc:9091');
      t.match(await upgrade({}), /Nothing keeps the history.*persistence.enabled=true/s);
      t.notMatch(await upgrade({ persistence: { enabled: true } }), /history/);
    },
  );
});
