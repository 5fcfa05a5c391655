import t from '#tap';
import { parseNode } from '#src/formats/node.js';
import { readObjects } from '#src/formats/objects.js';
import { parsePod } from '#src/formats/pod.js';
import { parseQuantity } from '#src/formats/quantity.js';
import { parseSummary } from '#src/formats/summary.js';
import { workloadOf } from '#src/formats/workload.js';
import { KILLED_POD, plain, savedAs } from '../support/pages.js';

t.test('quantities', async (t) => {
  const valid = {
    '128Mi': 2 ** 27,
    '1.5Gi': 1.5 * 2 ** 30,
    '1500m': 1.5,
    '129e6': 129e6,
    '1E3': 1000,
    '1E': 1e18,
    '.5k': 500,
    '1.': 1,
    '5n': 5e-9,
  };
  for (const [text, value] of Object.entries(valid)) t.equal(parseQuantity(text), value, text);
  for (const text of ['', '1K', 'Mi', '1 Mi', '1mi', '1e999']) t.equal(parseQuantity(text), undefined, text);
});

t.test('a summary has no zeroes or absurd limits in place of missing data', async (t) => {
  const memoryOf = (memory) =>
    plain(
      parseSummary({ node: {}, pods: [{ podRef: { name: 'p' }, containers: [{ memory }] }] }).pods[0]
        .containers[0],
    );
  t.strictSame(
    memoryOf({ workingSetBytes: 30, availableBytes: 70, rssBytes: 20, time: '1970-01-01T00:01:00Z' }),
    {
      name: '',
      time: 60,
      workingSetBytes: 30,
      rssBytes: 20,
      limitBytes: 100,
    },
  );
  t.strictSame(memoryOf({ workingSetBytes: 0, availableBytes: 70, rssBytes: 0 }), { name: '' });
  t.strictSame(memoryOf({ workingSetBytes: 30, availableBytes: 2 ** 64 }), { name: '', workingSetBytes: 30 });
  t.strictSame(memoryOf(null), { name: '' });
  t.strictSame(parseSummary({ node: {}, pods: null }).pods, []);
  t.throws(() => parseSummary({ kind: 'Status' }), { failure: 'bad-response' });
});

t.test('a pod belongs to the workload that people know', async (t) => {
  const cases = [
    ['ReplicaSet/cart-7c9d5b6f84', 'Deployment/cart'],
    ['ReplicaSet/cart-abc', 'Deployment/cart', 'abc'],
    ['ReplicaSet/cart-backend', 'ReplicaSet/cart-backend'],
    ['Job/backup-29460060', 'CronJob/backup'],
    ['Job/backup-1548000000', 'CronJob/backup'],
    ['Job/migrate-42', 'Job/migrate-42'],
    ['Job/migrate-20260105', 'Job/migrate-20260105'],
    ['Node/worker-1', 'Pod/the-pod'],
  ];
  for (const [owner, workload, hash] of cases) {
    const [kind, name] = owner.split('/');
    t.equal(Object.values(workloadOf('the-pod', { kind, name }, hash)).join('/'), workload, owner);
  }
});

t.test('pods', async (t) => {
  const kill = { id: 'containerd://abc@1767603720', startedAt: 1767603600, finishedAt: 1767603720 };
  t.strictSame(plain(parsePod(KILLED_POD).containers), [
    { name: 'basket', limitBytes: 2 ** 27, kills: [kill] },
  ]);

  const pod = (more) => parsePod({ metadata: { name: 'p' }, ...more });
  const limits = (memory) => ({ resources: { limits: { memory } } });
  const containerOf = (status, spec) =>
    pod({ spec, status: { initContainerStatuses: [{ name: 'c', ...status }] } }).containers[0];
  t.same(
    containerOf({ state: { terminated: { reason: 'Error', exitCode: 137 } } }).kills,
    [],
    '137 is no kill',
  );
  const ended = { terminated: { reason: 'OOMKilled' } };
  t.equal(containerOf({ state: ended, lastState: ended }).kills.length, 1, 'one end told twice is one kill');
  t.equal(
    containerOf(limits('2'), { initContainers: [{ name: 'c', ...limits('1') }] }).limitBytes,
    2,
    'resized',
  );
  t.equal(containerOf({}, limits('3')).limitBytes, 3, "the pod's limit");
  t.equal(pod({ spec: { tolerations: [{ key: 'node.kubernetes.io/not-ready' }] } }).ownTolerations, false);
  t.equal(pod({ spec: { tolerations: [{ operator: 'Exists' }] } }).ownTolerations, true);
  t.equal(pod().uid, 'default/p');
  t.equal(
    pod({ metadata: { name: 'p', uid: 'u', annotations: { 'kubernetes.io/config.mirror': 'hash' } } }).uid,
    'hash',
  );
  t.equal(parsePod({ metadata: {} }), undefined);
});

t.test('nodes', async (t) => {
  const metadata = {
    name: 'n',
    deletionTimestamp: '2026-01-05T09:00:00Z',
    labels: { type: 'virtual-kubelet' },
  };
  const status = {
    conditions: [{ type: 'Ready', status: 'Unknown' }],
    nodeInfo: { kubeletVersion: 'v1.30.0' },
  };
  t.strictSame(plain(parseNode({ metadata, status })), {
    name: 'n',
    ready: false,
    deleting: true,
    virtual: true,
    kubeletVersion: 'v1.30.0',
  });
});

t.test('a list of pods may come in any of the shapes that kubectl and jq give', async (t) => {
  const bare = { ...KILLED_POD, kind: undefined };
  for (const json of [
    KILLED_POD,
    [bare],
    { kind: 'PodList', items: [bare] },
    { kind: 'List', items: [KILLED_POD, { kind: 'Service' }] },
  ]) {
    t.strictSame((await readObjects(await savedAs(JSON.stringify(json)), 'json', {})).listing.pods, [
      parsePod(KILLED_POD),
    ]);
  }
  const { listing } = await readObjects(await savedAs('{"kind":"PodList","items":null}'), 'json', {});
  t.strictSame([listing.pods, listing.listsPods], [[], true]);
});
