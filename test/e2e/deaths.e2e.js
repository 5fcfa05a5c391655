// What kubectl really prints of a death is read, and each change that a finding suggests is made on a real API server.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { LIST_REPLICAS } from '#src/causes/advice/steps.js';
import { checkPaths } from '../support/check.js';
import { containerLeak } from '#src/causes/container-leak.js';
import { adviceFor } from '#src/report/advice.js';
import { wordFinding } from '#src/report/finding.js';
import { startControlPlane } from '../support/control-plane.js';
import { EVICTION } from '../support/deaths.js';
import { output, runKubeleak, scratchFolder } from '../support/programs.js';

const plane = await startControlPlane(t);
const { kubectl } = plane;
const shell = (command) => output('sh', ['-c', command], { env: { KUBECONFIG: plane.kubeconfig } });
const folder = scratchFolder();
const limited = (memory) => ({ resources: { limits: { memory } } });
const app = (more) => ({ name: 'app', image: 'shop/app:1', ...more });

/** By name: the kind of workload, its pod's spec, and that spec's limits after the suggested change. */
const WORKLOADS = {
  plain: ['Deployment', { containers: [app(limited('128Mi'))] }, { app: '256Mi' }],
  sidecar: [
    'StatefulSet',
    {
      initContainers: [app({ restartPolicy: 'Always', ...limited('128Mi') })],
      containers: [app({ name: 'main' })],
    },
    { app: '256Mi' },
  ],
  shared: ['DaemonSet', { ...limited('512Mi'), containers: [app(), app({ name: 'main' })] }, { pod: '1Gi' }],
  nested: [
    'Deployment',
    { ...limited('512Mi'), containers: [app(limited('384Mi'))] },
    { pod: '896Mi', app: '768Mi' },
  ],
  nightly: [
    'CronJob',
    { restartPolicy: 'Never', containers: [app({ ...limited('512Mi'), args: ['-Xmx3g'] })] },
    { app: '4Gi' },
  ],
};
const OWNERS = { Deployment: ['ReplicaSet', '-7c9d5b6f84'], CronJob: ['Job', '-29461380'] };

function workload(name, kind, spec) {
  const template = { metadata: { labels: { name } }, spec };
  const metadata = { name, namespace: 'shop' };
  return kind === 'CronJob'
    ? {
        apiVersion: 'batch/v1',
        kind,
        metadata,
        spec: { schedule: '0 0 * * *', jobTemplate: { spec: { template } } },
      }
    : { apiVersion: 'apps/v1', kind, metadata, spec: { selector: { matchLabels: { name } }, template } };
}

function pod(name, kind, spec) {
  const [ownerKind, suffix] = OWNERS[kind] ?? [kind, ''];
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind: ownerKind, name: name + suffix, uid: name, controller: true },
  ];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${name}-0`, namespace: 'shop', ownerReferences },
    spec: { ...spec, nodeName: 'worker-1' },
  };
}

function ended(list, more) {
  const terminated = {
    exitCode: 137,
    reason: 'OOMKilled',
    startedAt: '2026-03-02T06:00:00Z',
    finishedAt: '2026-03-02T06:02:00Z',
    ...more,
  };
  return {
    [list]: [
      { name: 'app', image: 'x', imageID: 'x', ready: false, restartCount: 3, lastState: { terminated } },
    ],
  };
}

const setStatus = (name, status) =>
  kubectl([
    '-n',
    'shop',
    'patch',
    'pod',
    `${name}-0`,
    '--subresource=status',
    '-p',
    JSON.stringify({ status }),
  ]);

await kubectl(['create', 'namespace', 'shop']);
await plane.apply(
  { apiVersion: 'v1', kind: 'Node', metadata: { name: 'worker-1' } },
  ...Object.entries(WORKLOADS).flatMap(([name, [kind, spec]]) => [
    workload(name, kind, spec),
    pod(name, kind, spec),
  ]),
  ...['heap', 'evicted'].map((name) => pod(name, 'StatefulSet', WORKLOADS.plain[1])),
);
for (const name of Object.keys(WORKLOADS))
  await setStatus(name, ended(name === 'sidecar' ? 'initContainerStatuses' : 'containerStatuses'));
await setStatus(
  'heap',
  ended('containerStatuses', {
    exitCode: 134,
    reason: 'Error',
    message: 'Last few GCs\nFATAL ERROR: JavaScript heap out of memory\n',
  }),
);
await setStatus('evicted', { phase: 'Failed', reason: 'Evicted', message: EVICTION.replace('api', 'app') });

const EXPECTED = [
  ...Object.keys(WORKLOADS).map((name) => `oom-spike ${name}`),
  'oom-kill heap',
  'node-pressure worker-1',
].sort();
const named = (findings) =>
  findings.map(({ cause, subject }) => `${cause} ${subject.workload ?? subject.node}`).sort();

async function findingsIn(...args) {
  const file = join(folder, 'saved');
  writeFileSync(file, await kubectl(args));
  return (await checkPaths([file])).report.findings;
}

t.test('JSON, YAML, a description and a dump give the same findings', async (t) => {
  const gist = (findings) => findings.map((finding) => wordFinding(finding, 0).summary).sort();
  const fromJson = await findingsIn('get', 'pods', '-A', '-o', 'json');
  t.strictSame(named(fromJson), EXPECTED);
  t.strictSame(gist(await findingsIn('get', 'pods,deployments,events', '-A', '-o', 'yaml')), gist(fromJson));
  t.strictSame(gist(await findingsIn('describe', 'pods', '-n', 'shop')), gist(fromJson));
  // The node has no address, so the API server has nowhere to ask for logs.
  const dump = ['cluster-info', 'dump', '--namespaces', 'shop,default'];
  t.strictSame(gist(await findingsIn(...dump)), gist(fromJson));
  await kubectl([...dump, '--output-directory', join(folder, 'dump')]);
  const { stdout } = await runKubeleak(['check', join(folder, 'dump'), '-o', 'json']);
  t.strictSame([named(JSON.parse(stdout).findings), JSON.parse(stdout).unread], [EXPECTED, undefined]);
  t.match(JSON.parse(stdout).readAs, [{ detail: /passed over \d+ of other kinds$/ }]);
});

t.test("--namespace needs only the right to list that namespace's pods", async (t) => {
  await shell(
    'kubectl -n shop create role pods --verb=list --resource=pods && kubectl -n shop create rolebinding pods --role=pods --user=dev',
  );
  const { certFile, keyFile } = plane.ca.client('dev', []);
  const kubeconfig = plane.kubeconfigFor({ 'client-certificate': certFile, 'client-key': keyFile });
  const check = (namespace) =>
    runKubeleak(['check', '--kubeconfig', kubeconfig, '--namespace', namespace, '-o', 'json']);
  const { status, stdout } = await check('shop');
  const { findings, unknown } = JSON.parse(stdout);
  t.strictSame(
    [status, named(findings), unknown.some(({ cause }) => cause === 'container-leak')],
    [1, EXPECTED, true],
  );
  t.match(await check('default'), { status: 3, stdout: /auth can-i list pods -n default/ });
});

t.test("the runbook's listing shows a sidecar, and the findings' queries run", async (t) => {
  const listing = (workload) =>
    shell(LIST_REPLICAS.command({ namespace: 'shop', workload, container: 'app' }));
  for (const name of ['plain', 'sidecar'])
    t.equal((await listing(name)).trim(), `${name}-0 restarts=3 last=OOMKilled limit=128Mi`);
  const findings = await findingsIn('get', 'pods', '-A', '-o', 'json');
  const commands = findings.flatMap((finding) =>
    wordFinding(finding, 0).advice.flatMap((step) => step.commands),
  );
  const queries = commands.map(({ run }) => run).filter((run) => /^kubectl (?:get|describe) /.test(run));
  const printed = await Promise.all(queries.map(shell));
  t.match(printed.join('\n'), /plain-0 +128Mi +128Mi/);
});

t.test('each change of a limit is accepted, and its manifest snippet makes the same one', async (t) => {
  for (const finding of await findingsIn('get', 'pods', '-A', '-o', 'json')) {
    const name = finding.subject.workload;
    const [kind, , limits] = WORKLOADS[name] ?? [];
    if (!kind) continue;
    const { snippet, commands } = wordFinding(finding, 0).advice.find((step) => step.snippet);
    const object = ['-n', 'shop', `${kind}/${name}`, '-o', 'json'];
    const specOf = (json) => (({ spec }) => (spec.jobTemplate?.spec ?? spec).template.spec)(JSON.parse(json));
    const bySnippet = specOf(await kubectl(['patch', ...object, '--dry-run=server', '-p', snippet.yaml]));
    await shell(commands[0].run);
    const spec = specOf(await kubectl(['get', ...object]));
    const holders = [{ ...spec, name: 'pod' }, ...(spec.initContainers ?? []), ...spec.containers];
    const found = holders
      .filter(({ resources }) => resources?.limits)
      .map((each) => [each.name, each.resources.limits.memory]);
    t.strictSame(Object.fromEntries(found), limits, name);
    t.strictSame(bySnippet, spec);
  }
});

t.test('a leaking workload of each kind can be restarted as its finding says', async (t) => {
  for (const workload of ['plain', 'sidecar', 'shared']) {
    const finding = {
      subject: { namespace: 'shop', workload, container: 'app' },
      workloadKind: WORKLOADS[workload][0],
      facts: {},
    };
    const commands = adviceFor(containerLeak.guide.runbook, finding).flatMap((step) => step.commands);
    t.match(await shell(commands.find(({ run }) => run.includes('rollout restart')).run), /restarted/);
  }
});
