import fc from 'fast-check';
import { stringify } from 'yaml';
import t from '#tap';
import { ParseError } from '#src/formats/errors.js';
import { heapLimitOf } from '#src/formats/heap-limit.js';
import { parsePod } from '#src/formats/pod.js';
import { createRedactor } from '#src/formats/recording/redact.js';
import { HEADER_LINE, recordingLine } from '#src/formats/recording/write.js';
import {
  CONTAINER_ID,
  deadPod,
  evictedPod,
  EVICTION,
  journal,
  KERNEL,
  KILLED_AT,
  UID,
} from '../support/deaths.js';
import { plain } from '../support/pages.js';
import { readAny } from '../support/read-any.js';

const MiB = 2 ** 20;
const yaml = (value) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false });
const listing = async (content) => (await readAny(content, 4096)).result;
const LIST = yaml({ apiVersion: 'v1', items: [deadPod()], kind: 'List' });
const KILL = {
  id: `containerd://${CONTAINER_ID}@${KILLED_AT}`,
  startedAt: KILLED_AT - 1200,
  finishedAt: KILLED_AT,
};

const DESCRIBED = `Name:             cart-7c9d5b6f84-x2v4q
Namespace:        shop
Node:             worker-1/192.0.2.10
Labels:           app=cart
                  pod-template-hash=7c9d5b6f84
Controlled By:    ReplicaSet/cart-7c9d5b6f84
Init Containers:
  proxy:
    Args:
      --max-old-space-size=100
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Message:      <--- Last few GCs --->
Reason: text of the log
FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
      Exit Code:    134
    Restart Count:  2
    Environment:    <none>
    Mounts:         <none>
Containers:
  api:
    State:          Running
    Last State:     Terminated
      Reason:       OOMKilled
      Exit Code:    137
      Started:      Mon, 02 Mar 2026 07:00:00 +0100
      Finished:     Mon, 02 Mar 2026 07:20:00 +0100
    Ready:          True
    Restart Count:  14
    Limits:
      memory:  512Mi
    Requests:
      memory:  128Mi
    Environment:
      JAVA_OPTS:  -Dpassword=hunter2 -Xmx2g
    Mounts:  <none>
Volumes:
  config:
    Name:      cart
Events:  <none>
`;

t.test('YAML reads as JSON does, however it is cut into documents', async (t) => {
  const two = [deadPod(), evictedPod('cart-1')];
  const forms = [
    yaml({ apiVersion: 'v1', items: two, kind: 'List' }),
    `---\n${two.map(yaml).join('---\n# next\nkind: Service\n---\n')}`,
    `$ kubectl get pods -o yaml\n${yaml(two).replaceAll('\n', '\r\n')}me@laptop:~$ `,
    two
      .map(
        (pod) =>
          `${JSON.stringify(pod, null, 1)}\n==== START logs for container x\n{"\n==== END logs for container x\n`,
      )
      .join(''),
  ];
  for (const content of forms) t.strictSame((await listing(content)).pods, two.map(parsePod));
  const padded = Array.from({ length: 9 }, (_, at) => ({
    ...deadPod({ name: `p${at}` }),
    pad: 'x'.repeat(100_000),
  }));
  t.strictSame(
    (await listing(yaml({ items: padded, kind: 'List' }))).pods,
    padded.map(parsePod),
    'a list too long for one piece',
  );
  await t.rejects(listing(LIST.replace('  spec:', ' spec:')), /YAML but is cut short or broken at line 13/);
  await t.rejects(listing(`kind: Pod\npad: ${'x'.repeat(2 ** 21)}`), { failure: 'too-large' });
});

t.test('a fragment gives its kill, and claims no name and no limit', async (t) => {
  const from = (key) => LIST.slice(LIST.lastIndexOf('\n', LIST.indexOf(key)) + 1);
  const statuses = deadPod().status.containerStatuses;
  const fragments = ['status:', 'containerStatuses:', 'lastState:', 'terminated:'].flatMap((key) => [
    from(key),
    from(key).trimStart(),
  ]);
  for (const content of [
    ...fragments,
    `\`\`\`yaml\n...\n${from('containerStatuses:')}\`\`\`\n`,
    JSON.stringify(statuses),
  ]) {
    const { pods } = await listing(content);
    const found = pods.map(({ name, containers }) => [
      name,
      containers.map(({ kills, setup }) => [kills, setup]),
    ]);
    t.strictSame(found, [['', [[[KILL], { unseen: true }]]]], JSON.stringify(content.slice(0, 30)));
  }
});

t.test('a description gives what the object would', async (t) => {
  const { pods } = await listing(`${DESCRIBED}\n\n${DESCRIBED.replace('x2v4q', 'zzzzz')}`);
  t.strictSame(
    pods.map(({ name, node, workload }) => [name.slice(-5), node, workload.name]),
    [
      ['x2v4q', 'worker-1', 'cart'],
      ['zzzzz', 'worker-1', 'cart'],
    ],
  );
  const api = {
    name: 'api',
    limitBytes: 512 * MiB,
    kills: [{ ...KILL, id: `@${KILLED_AT}` }],
    setup: { heapLimit: { setting: '-Xmx', bytes: 2048 * MiB } },
    restarts: 14,
  };
  const setup = { init: true, heapLimit: { setting: '--max-old-space-size', bytes: 100 * MiB } };
  t.strictSame(plain(pods[0].containers), [
    { name: 'proxy', kills: [{ id: '@', heapOf: 'V8' }], setup, restarts: 2, failing: true },
    api,
  ]);
  const pasted = await listing(DESCRIBED.slice(DESCRIBED.indexOf('    State:          Running')));
  t.strictSame(plain(pasted.pods[0].containers), [{ ...api, name: '' }]);
  const evicted = await listing(
    `Name:  a\nNamespace:  shop\nNode:  worker-1/\nStatus:  Failed\nReason:  Evicted\nMessage:  ${EVICTION}\n`,
  );
  t.strictSame(plain(evicted.pods[0].containers[0].kills), [
    { id: 'evicted@', evicted: true, usedBytes: 490 * MiB },
  ]);
});

t.test('only an eviction for memory is a death for memory', async (t) => {
  const evictions = (message) =>
    parsePod(evictedPod('a', message)).containers.flatMap(({ kills }) => kills).length;
  const messages = [
    EVICTION,
    'Pod was rejected: The node had condition: [DiskPressure MemoryPressure]. ',
    'The node was low on resource: ephemeral-storage. ',
    'Usage of EmptyDir volume "memory" exceeds the limit "1Gi". ',
  ];
  t.strictSame(messages.map(evictions), [1, 1, 0, 0]);
});

t.test('events tell of evictions and of kills', async (t) => {
  const event = (involvedObject, reason, message) => ({
    kind: 'Event',
    involvedObject,
    reason,
    message,
    lastTimestamp: '2026-03-02T06:20:00Z',
    source: { host: 'worker-1' },
  });
  const node = { kind: 'Node', name: 'worker-1' };
  const { evicted, kernelKills } = await listing(
    yaml({
      items: [
        event({ kind: 'Pod', namespace: 'shop', name: 'cart-0' }, 'Evicted', EVICTION),
        event(
          { kind: 'Pod', namespace: 'shop', name: 'cart-0' },
          'Pulled',
          'Out of memory: Killed process 1 (x)',
        ),
        event(node, 'SystemOOM', 'System OOM encountered, victim process: java, pid: 7'),
        event(node, 'OOMKilling', KERNEL.atLimit[6]),
      ],
    }),
  );
  t.strictSame(
    evicted.map(({ name, node, containers }) => [name, node, containers[0].kills[0].finishedAt]),
    [['cart-0', 'worker-1', KILLED_AT]],
  );
  t.strictSame(
    kernelKills.map(({ ranOut, node, time }) => [ranOut, node, time]),
    [
      ['node', 'worker-1', KILLED_AT],
      ['limit', 'worker-1', KILLED_AT],
    ],
  );
});

t.test("a kernel's log tells the node's memory from a cgroup's, in each of its forms", async (t) => {
  const kill = {
    process: 'java',
    podUid: UID,
    containerId: CONTAINER_ID,
    usedBytes: 300 * MiB,
    sharedBytes: MiB,
  };
  const atLimit = { ...kill, ranOut: 'limit', limitBytes: 512 * MiB };
  const expected = {
    atLimit,
    atLimitBefore4_19: atLimit,
    nodeWide: { ...kill, ranOut: 'node' },
    allPods: { ...kill, ranOut: 'node' },
  };
  const prefixes = {
    '': {},
    '[ 3690.421554] ': {},
    '[Mon Mar  2 06:20:00 2026] ': {},
    'Mar 02 06:20:00 worker-1 kernel: ': { node: 'worker-1' },
    '2026-03-02T07:20:00+0100 worker-1 kernel: ': { node: 'worker-1', time: KILLED_AT },
  };
  for (const [prefix, where] of Object.entries(prefixes)) {
    const { kernelKills } = await listing(journal(Object.values(KERNEL).flat(), prefix));
    t.same(
      plain(kernelKills),
      Object.values(expected).map((each) => ({ ...each, ...where })),
      prefix,
    );
  }
  const pasted = await listing(journal(Object.values(KERNEL).flat(), '').replaceAll(', ', ',\u00a0'));
  t.same(plain(pasted.kernelKills), Object.values(expected), 'with the spaces of a web page');
  const grepped = await listing(journal([KERNEL.nodeWide[2], KERNEL.atLimit[6]]));
  t.strictSame(
    grepped.kernelKills.map(({ ranOut }) => ranOut),
    ['node', 'limit'],
  );
});

t.test('of flags and variables, only the heap limit in force is kept', async (t) => {
  const env = (variables) => Object.entries(variables).map(([name, value]) => ({ name, value }));
  const cases = [
    [
      { env: env({ JAVA_TOOL_OPTIONS: '-Xmx1g' }), args: ['-Xms1m', '-Xmx300M'] },
      { setting: '-Xmx', bytes: 300 * MiB },
    ],
    [
      { env: env({ _JAVA_OPTIONS: '-Xmx1g' }), command: ['sh', '-c', 'java -Xmx2g'] },
      { setting: '-Xmx', bytes: 1024 * MiB },
    ],
    [{ args: ['-XX:MaxRAMPercentage=95.0'] }, { setting: 'MaxRAMPercentage', percent: 95 }],
    [
      { env: env({ NODE_OPTIONS: '--max_old_space_size=4096' }) },
      { setting: '--max-old-space-size', bytes: 4096 * MiB },
    ],
    [{ env: env({ GOMEMLIMIT: '2GiB' }) }, { setting: 'GOMEMLIMIT', bytes: 2048 * MiB }],
    [{ env: env({ GOMEMLIMIT: 'off', NOTE: '-Xmx1g' }), args: ['-Xmx$(HEAP)m', 7] }, undefined],
  ];
  for (const [container, limit] of cases) t.strictSame(heapLimitOf(container), limit);
});

t.test('a recording keeps each kind of death, and no text of the pod', async (t) => {
  const secret = { args: ['--password=hunter2', '-XX:MaxRAMPercentage=95'], resources: undefined };
  const sidecar = deadPod({ container: { env: [{ name: 'GOMEMLIMIT', value: '1GiB' }] } });
  const pods = [
    evictedPod('cart-0'),
    deadPod({ ended: { reason: 'Error', message: 'hunter2 java.lang.OutOfMemoryError: Java heap space' } }),
    deadPod({ container: secret, spec: { resources: { limits: { memory: '1Gi' } } } }),
    {
      ...sidecar,
      spec: { initContainers: sidecar.spec.containers },
      status: { initContainerStatuses: sidecar.status.containerStatuses },
    },
  ].map(parsePod);
  const snapshots = pods.map((pod) => ({ kind: 'pod', time: KILLED_AT, type: 'ADDED', pod }));
  for (const written of [snapshots, snapshots.map(createRedactor())]) {
    const text = HEADER_LINE + written.map((snapshot) => recordingLine(snapshot)).join('');
    const essence = (list) =>
      plain(
        list.map(({ pod }) =>
          pod.containers.map((each) => ({ ...each, kills: each.kills.map((kill) => ({ ...kill, id: '' })) })),
        ),
      );
    t.strictSame(essence(await listing(text)), essence(written));
    t.notMatch(text, /hunter2/);
  }
});

t.test('a damaged paste is read or refused, and never crashes', async (t) => {
  const texts = fc.constantFrom(
    LIST,
    LIST.slice(LIST.indexOf('containerStatuses')),
    DESCRIBED,
    journal(Object.values(KERNEL).flat()),
  );
  const edits = fc.array(fc.tuple(fc.nat(2000), fc.nat(60), fc.stringMatching(/^[-:\n &*[{"a1]{0,5}$/)), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(texts, edits, async (text, changes) => {
    const damaged = changes.reduce(
      (sofar, [at, cut, put]) => sofar.slice(0, at) + put + sofar.slice(at + cut),
      text,
    );
    return readAny(damaged).then(
      ({ result }) => !JSON.stringify(result).includes('hunter2'),
      (error) => error instanceof ParseError && !error.message.includes('hunter2'),
    );
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 200 }));
});
