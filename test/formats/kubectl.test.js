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
} from '../support/deaths.js';
import { plain } from '../support/pages.js';
import { readAny } from '../support/read-any.js';

const MiB = 2 ** 20;
const yaml = (value) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false });
const listing = async (content) => (await readAny(content, 4096)).result;
const killsIn = ({ pods = [] }) => pods.flatMap(({ containers }) => containers.flatMap(({ kills }) => kills));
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

t.test('appended YAML keeps every part', async (t) => {
  const two = [deadPod(), evictedPod('cart-1')];
  const lists = two.map((pod) => yaml({ apiVersion: 'v1', items: [pod], kind: 'List', metadata: {} }));
  const empty = yaml({ apiVersion: 'v1', items: [], kind: 'List', metadata: {} });
  for (const parts of [two.map(yaml), lists, [...lists, empty], [yaml(two[0]), lists[1]]])
    for (const between of [
      '',
      '\n',
      '$ kubectl get pods -o yaml\n',
      'No resources found in data namespace.\n',
    ]) {
      const { result, warnings } = await readAny(parts.join(between));
      t.strictSame([result.pods, warnings], [two.map(parsePod), []]);
    }
  const state = (reason) => `      lastState:\n        terminated:\n          reason: ${reason}\n`;
  for (const between of ['', '--\n']) {
    const { pods } = await listing([state('OOMKilled'), state('Error')].join(between));
    t.strictSame(
      pods.map(({ containers }) => containers[0].kills.length),
      [1, 0],
      'as grep leaves it',
    );
  }
  const both = yaml({ apiVersion: 'v1', items: [evictedPod('a'), deadPod()], kind: 'List' });
  const { pods } = await listing(both.slice(both.indexOf('  status:')));
  t.strictSame(
    pods.map(({ name }) => name),
    ['', deadPod().metadata.name],
    'from the middle of a list',
  );
});

t.test('pods that are cut anywhere give their death, or say that they are cut', async (t) => {
  const healthy = deadPod({ name: 'well', ended: { reason: 'Completed' } });
  const items = [healthy, deadPod()];
  const dead = DESCRIBED.replace(/Init Containers:[^]*?(?=^Containers:)/m, '');
  const texts = {
    list: [yaml({ apiVersion: 'v1', items, kind: 'List' })],
    json: [JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, null, 2)],
    'appended YAML': items.map(yaml),
    'appended JSON': items.map((pod) => `${JSON.stringify(pod, null, 2)}\n`),
    descriptions: [dead.replace('OOMKilled', 'Completed'), dead],
  };
  for (const [form, parts] of Object.entries(texts)) {
    const text = parts.join('');
    // A cut between two objects cannot be seen.
    const from = parts.length > 1 ? parts[0].length + 12 : 1;
    const passes = [];
    for (let end = from; end < text.length; end += 7) {
      const told = await readAny(text.slice(0, end)).then(
        ({ result, warnings }) => warnings.length > 0 || killsIn(result).length > 0,
        (error) => error instanceof ParseError,
      );
      if (!told) passes.push(text.slice(end - 30, end));
    }
    t.strictSame(passes, [], form);
  }
});

t.test('YAML of another kind is not taken for pods that are cut', async (t) => {
  const unread = (detail) => t.fail(detail);
  for (const text of ['apiVersion: v2\nname: chart\n', 'apiVersion: v1\nkind: Config\nclusters: []\n'])
    await t.rejects(readAny(text, 4096, { unread }), /not of pods/);
});

t.test('a description is read through what people do to it', async (t) => {
  const expected = await listing(DESCRIBED);
  const eachLine = (change) => DESCRIBED.split('\n').map(change).join('\n');
  const script = ['cat <<EOF', 'Name: a', 'Namespace: b', 'Labels:', 'Events:', 'State: Running', 'EOF'];
  const forms = {
    colours: DESCRIBED.replace(/OOMKilled|Terminated/g, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K'),
    remarks: DESCRIBED.replace(/(?:OOMKilled|Terminated|512Mi|\+0100|14|shop)$/gm, '$&   <--- here'),
    'bold type': DESCRIBED.replace('OOMKilled', '**OOMKilled**'),
    'a script': DESCRIBED.replace(
      '  api:\n',
      `$&    Command:\n${script.map((line) => `      ${line}\n`).join('')}`,
    ),
    'line numbers': eachLine((line, at) => `${at + 1}:${line}`),
    'a quotation': eachLine((line) => `> ${line}`),
    'more indentation': eachLine((line) => `    ${line}`),
    'no indentation': eachLine((line) => line.trim()),
  };
  for (const [form, text] of Object.entries(forms)) {
    const { result, warnings } = await readAny(text);
    t.strictSame([result, warnings], [expected, []], form);
  }
  const { pods, kernelKills } = await listing(
    `${DESCRIBED}\n$ dmesg\n${journal(KERNEL.nodeWide, '[ 1.000000] ')}`,
  );
  t.strictSame([pods, kernelKills.length], [expected.pods, 1], 'with a log below it');
});

t.test('what grep leaves of descriptions is told apart by pod and by container', async (t) => {
  const ended = (reason) => `    State:  Running\n    Last State:  Terminated\n      Reason:  ${reason}\n`;
  const { pods } = await listing(
    `Name:  a\n${ended('OOMKilled')}${ended('Error')}    Name:  config\nName:  b\n${ended('Error')}`,
  );
  t.strictSame(
    pods.map(({ namespace, name, containers }) => [
      namespace,
      name,
      containers.map(({ kills }) => kills.length),
    ]),
    [
      ['', 'a', [1, 0]],
      ['', 'b', [0]],
    ],
  );
});

t.test("a description's events tell of an eviction, and its zero times of no time", async (t) => {
  const well = DESCRIBED.replace('OOMKilled', 'Completed')
    .replace(/^FATAL.*\n/m, '')
    .replace('134', '1');
  for (const from of ['kubelet', 'kubelet, worker-1']) {
    const { pods } = await listing(
      well.replace(/<none>\n$/, `\n  Warning  Evicted  5s (x2 over 9s)  ${from}  ${EVICTION}\n`),
    );
    t.strictSame(plain(killsIn({ pods })), [{ id: 'evicted@', evicted: true, usedBytes: 490 * MiB }]);
  }
  for (const zero of ['Mon, 01 Jan 0001 00:00:00 +0000', 'Thu, 01 Jan 1970 01:00:00 +0100']) {
    const { pods } = await listing(DESCRIBED.replace(/Mon, 02 Mar.*/g, zero));
    t.strictSame(plain(pods[0].containers[1].kills), [{ id: '@' }], zero);
  }
});

t.test('a file that speaks of a death which was not read says on which line', async (t) => {
  const well = deadPod({ ended: { reason: 'Completed' } });
  const cases = [
    [LIST.replace('terminated:', 'ended:'), /^Line 27 says "OOMKilled"/],
    [JSON.stringify(evictedPod('a', 'Memory was short.'), null, 1), /^Line \d\d says "Evicted"/],
    ['NAME    READY   STATUS      RESTARTS\ncart-0  0/1     OOMKilled   3\n', /^Line 2 says "OOMKilled"/],
    ['[ 1.000000] eth0: up\n[ 2.000000] Killed process java\n', /^Line 2 says "Killed process"/],
    [`${JSON.stringify(well, null, 1)}\nReason: Evicted\n`, /^Line \d\d says "Evicted"/],
    [DESCRIBED.replace('Reason:       OOMKilled', '--> OOMKilled'), /^Line 26 says "OOMKilled"/],
  ];
  for (const [text, message] of cases) t.match((await readAny(text)).warnings, [message]);
  for (const message of ['The node was low on resource: ephemeral-storage. ', 'Evicted pod: Underutilized'])
    t.strictSame(
      (await readAny(yaml(evictedPod('a', message)))).warnings,
      [],
      'an eviction for something else was read',
    );
  await t.rejects(
    readAny('apiVersion: v1\nkind: ConfigMap\nmetadata: {}\ndata:\n  reason: OOMKilled\n'),
    /not of pods/,
  );
});

t.test('a death that was read does not hide a second one that was not', async (t) => {
  const killed = (victim) => `[ 2.000000] Out of memory: Killed process ${victim} total-vm:1kB\n`;
  const event = { kind: 'Event', reason: 'OOMKilled', message: 'OOMKilled', involvedObject: { kind: 'Pod' } };
  const list = (...items) => yaml({ apiVersion: 'v1', items, kind: 'List' });
  const twoPods = list(deadPod(), deadPod({ name: 'other' }));
  const damaged = [
    twoPods.replace('terminated:', 'ended:'),
    list(evictedPod('a'), evictedPod('b', 'Memory was short.')),
    killed('7 (java)') + killed('java'),
  ];
  for (const text of damaged) t.match((await readAny(text)).warnings, [/^It tells of 1 more death than/]);
  for (const text of [twoPods, list(deadPod(), event), killed('7 (java)') + killed('8 (java)')])
    t.strictSame((await readAny(text)).warnings, []);
});

t.test('numbers as text, and values in other spellings, lose nothing', async (t) => {
  const retyped = JSON.stringify(deadPod(), (key, value) =>
    ['number', 'boolean'].includes(typeof value) ? String(value) : value,
  );
  for (const reason of ['OOMKilled', 'oomkilled', ' OOMKilled ', 'OOM_KILLED', 'OOMKilled.'])
    t.strictSame((await listing(retyped.replace('OOMKilled', reason).replace('"Pod"', '"pod"'))).pods, [
      parsePod(deadPod()),
    ]);
});

t.test(
  'an end is a death for memory by its reason, its message, or a repeated exit under a heap flag',
  async (t) => {
    const deathOf = (ended, flag, restartCount = 9) => {
      const pod = deadPod({ ended: { reason: 'Error', ...ended }, container: { args: [flag] } });
      pod.status.containerStatuses[0].restartCount = restartCount;
      return parsePod(pod)
        .containers[0].kills.map(
          ({ heapOf = 'kill', suspectExitCode }) => heapOf + (suspectExitCode ? '?' : ''),
        )
        .join();
    };
    const cases = [
      ['', { exitCode: 137 }],
      [
        'kill',
        {
          reason: 'StartError',
          exitCode: 128,
          message: 'runc create failed: container init was OOM-killed (memory limit too low?)',
        },
      ],
      ['.NET', { exitCode: 134, message: 'Listening\nOut of memory.\n' }],
      ['V8', { exitCode: 1, message: 'JavaScript heap out\u00a0of memory' }],
      ['.NET', { exitCode: 139, message: 'Out of memory.' }],
      ['', { exitCode: 1, message: 'Out of memory.' }],
      ['', { exitCode: 134, message: 'The GPU said: Out of memory.' }],
      ['V8?', { exitCode: 134 }, '--max-old-space-size=300'],
      ['', { exitCode: 134 }, '--max-old-space-size=300', 1],
      ['', { exitCode: 3 }, '--max-old-space-size=300'],
      ['', { exitCode: 134 }],
      ['JVM?', { exitCode: 3 }, '-Xmx300m'],
      ['JVM?', { exitCode: 134 }, '-XX:MaxRAMPercentage=70'],
      [
        'JVM',
        { exitCode: 3, message: 'Terminating due to java.lang.OutOfMemoryError: Java heap space' },
        '-Xmx300m',
      ],
    ];
    for (const [expected, ...given] of cases) t.equal(deathOf(...given), expected, JSON.stringify(given));
  },
);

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

t.test('of flags and variables, only the heap limit in force is kept', async (t) => {
  const env = (variables) => Object.entries(variables).map(([name, value]) => ({ name, value }));
  const fromLimit = (name, more) => ({
    name: 'api',
    resources: { limits: { memory: '1Gi' }, requests: { memory: '256Mi' } },
    env: [{ name, valueFrom: { resourceFieldRef: { resource: 'limits.memory', ...more } } }],
  });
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
    [fromLimit('GOMEMLIMIT'), { setting: 'GOMEMLIMIT', bytes: 1024 * MiB }],
    [fromLimit('GOMEMLIMIT', { divisor: '0' }), { setting: 'GOMEMLIMIT', bytes: 1024 * MiB }],
    [fromLimit('GOMEMLIMIT', { resource: 'requests.memory' }), { setting: 'GOMEMLIMIT', bytes: 256 * MiB }],
    [fromLimit('GOMEMLIMIT', { containerName: 'other' }), undefined],
    [
      { ...fromLimit('MB', { divisor: '1Mi' }), args: ['-Xmx$(MB)m'] },
      { setting: '-Xmx', bytes: 1024 * MiB },
    ],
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
    deadPod({ container: { args: ['-Xmx1g'] }, ended: { reason: 'Error', exitCode: 3 } }),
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
