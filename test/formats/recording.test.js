import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { parsePod } from '#src/formats/pod.js';
import { createRedactor } from '#src/formats/recording/redact.js';
import { HEADER_LINE, recordingLine } from '#src/formats/recording/write.js';
import { KILLED_POD, plain } from '../support/pages.js';
import { readAny } from '../support/read-any.js';

// Users keep their recordings, so this file must never change.
const VERSION_1 = readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url), 'utf8');
const START = Date.parse('2026-01-05T09:00:00Z') / 1000;
const KUBELET = { component: 'kubelet', node: 'worker-1' };
const POD = { namespace: 'shop', name: 'cart-7c9d5b6f84-x2v4q', uid: 'uid-1' };

const recordingOf = (snapshots) =>
  HEADER_LINE + snapshots.map((snapshot) => recordingLine(snapshot)).join('');
const replay = (...lines) =>
  readAny(
    HEADER_LINE +
      lines
        .map(
          (line) =>
            `${JSON.stringify({ time: '2026-01-05T09:00:00Z', ...KUBELET, path: '/metrics', ...line })}\n`,
        )
        .join(''),
  );

t.test('version 1 reads as it always has, and is written as it always was', async (t) => {
  const { result, warnings } = await readAny(VERSION_1);
  const label = { name: 'name', values: 19990, estimated: true, examples: ['shop_token_1'] };
  const basket = {
    name: 'basket',
    time: START + 3,
    startTime: START + 1,
    workingSetBytes: 30,
    rssBytes: 20,
    limitBytes: 100,
  };
  const kills = [{ id: `containerd://abc@${START}`, startedAt: START - 120, finishedAt: START }];
  const control = { component: 'controller-manager', node: 'control-1' };
  t.strictSame(warnings, []);
  t.strictSame(plain(result), [
    {
      kind: 'node',
      time: START,
      type: 'ADDED',
      node: {
        name: 'worker-1',
        ready: true,
        deleting: false,
        virtual: false,
        createdAt: 1767225600,
        kubeletVersion: 'v1.30.0',
      },
    },
    {
      kind: 'pod',
      time: START + 1,
      type: 'MODIFIED',
      foreign: true,
      pod: {
        ...POD,
        node: 'worker-1',
        owner: { kind: 'ReplicaSet', name: 'cart-7c9d5b6f84' },
        workload: { kind: 'Deployment', name: 'cart' },
        ownTolerations: true,
        containers: [{ name: 'basket', limitBytes: 2 ** 27, kills }],
      },
    },
    { kind: 'source', time: START + 2, source: 'pods' },
    {
      kind: 'source',
      time: START + 3,
      source: 'controller-managers',
      problem: { reason: 'no-signal', detail: 'None was found.' },
    },
    {
      kind: 'poll',
      time: START + 4.5,
      ...KUBELET,
      path: '/metrics',
      seconds: 0.12,
      status: 200,
      page: {
        series: 20000,
        malformed: { lines: 1, firstLine: 9 },
        families: [{ name: 'reflector_lists_total', type: 'counter', series: 20000, labels: [label] }],
        vitals: {
          residentBytes: 97e6,
          heapBytes: 25e6,
          goroutines: 160,
          threads: 20,
          openFds: 38,
          maxFds: 1e6,
          startTime: 1767225600,
          runningPods: 6,
          version: 'v1.30.0',
          leader: false,
          inflight: [['exec', 2]],
          queueDepths: [['job', 1]],
        },
      },
    },
    {
      kind: 'poll',
      time: START + 5,
      ...KUBELET,
      path: '/stats/summary',
      seconds: 120,
      status: 200,
      late: true,
      summary: {
        nodeName: 'worker-1',
        availableBytes: 4000,
        system: [{ name: 'runtime', rssBytes: 60 }],
        pods: [{ ...POD, containers: [basket] }],
      },
    },
    {
      kind: 'poll',
      time: START + 6,
      ...control,
      path: '/metrics',
      seconds: 10,
      failure: 'timeout',
      detail: 'No answer from control-1.',
      page: { series: 0, truncated: true, families: [], vitals: {} },
    },
    { kind: 'target-gone', time: START + 7, ...control },
  ]);
  t.equal(recordingOf(result), VERSION_1);
});

t.test('lines with a body, a status or an error', async (t) => {
  const cases = [
    [
      { status: 200, body: 'go_goroutines 160\n' },
      { failure: undefined, page: { series: 1, vitals: { goroutines: 160 } } },
    ],
    [
      { status: 200, body: '', path: '/metrics/probes' },
      { failure: undefined, page: { series: 0 } },
    ],
    [
      { status: 200, body: '{"node":{}}', path: '/stats/summary?only_cpu_and_memory=true' },
      { path: '/stats/summary', summary: {} },
    ],
    [{ status: 200, body: '' }, { failure: 'bad-response' }],
    [
      { status: 200, body: '<html>Sign in</html>' },
      { failure: 'bad-response', detail: /HTML/ },
    ],
    [{ status: 200, body: '{"node":', path: '/stats/summary' }, { failure: 'bad-response' }],
    [
      { status: 200, body: `up 1\n${'a'.repeat(2000)} 1\n` },
      { failure: 'too-large', page: { series: 1, truncated: true } },
    ],
    [{ status: 401, body: 'Unauthorized' }, { failure: 'unauthorized' }],
    [{ status: 403, body: 'Forbidden' }, { failure: 'forbidden' }],
    [
      { status: 500, body: 'up 1\n' },
      { failure: 'http-error', page: undefined },
    ],
    [{ error: 'timeout', seconds: 1e308 }, { seconds: 0 }],
    [{ error: 'timeout', seconds: 1e15 }, { seconds: START }],
    [{ body: 'process_start_time_seconds 1e15\n' }, { page: { vitals: { startTime: undefined } } }],
    [{ status: 503 }, { failure: 'connection' }],
    [{ error: 'timeout', future: 1 }, { failure: 'timeout' }],
    [{ error: 'gremlins' }, { failure: 'connection', detail: /gremlins/ }],
  ];
  for (const [line, snapshot] of cases)
    t.match((await replay(line)).result, [snapshot], JSON.stringify(line).slice(0, 70));
  t.equal((await replay({ body: 'Error 500' })).result[0].failure, 'bad-response');
  t.strictSame(await replay({ path: '/future' }, { component: 'future' }), { result: [], warnings: [] });
});

t.test('a recording cut short opens, and a damaged line is reported', async (t) => {
  const zipped = VERSION_1.split(/(?<=\n)/).map((line) => gzipSync(line));
  for (const cut of [VERSION_1.slice(0, -20), Buffer.concat(zipped).subarray(0, -40)]) {
    const { result, warnings } = await readAny(cut);
    t.equal(result.length, 7);
    t.match(warnings, [/cut short/]);
  }
  const { result, warnings } = await readAny(VERSION_1.replace('"working":true}', ''));
  t.equal(result.length, 7);
  t.strictSame(warnings, ['1 line could not be parsed, the first at line 4.']);
});

t.test('an event that names nothing, or a time with no zone, is reported and not guessed at', async (t) => {
  const pods = { component: 'apiserver', path: '/api/v1/pods' };
  const lines = [
    { ...pods, event: { type: 'BOOKMARK' } },
    { ...pods, event: { type: 'ADDED', object: {} } },
    { time: '2026-01-05T09:00:00' },
  ];
  t.strictSame(await replay(...lines), {
    result: [],
    warnings: ['2 lines could not be parsed, the first at line 3.'],
  });
});

t.test('what cannot be replayed is refused', async (t) => {
  await t.rejects(readAny(VERSION_1.replace('"version":1', '"version":2')), /version 2.*Upgrade kubeleak/);
  await t.rejects(readAny(VERSION_1.slice(HEADER_LINE.length)), /recording without its first line/);
  await t.rejects(replay({}, { time: '2026-01-05T08:00:00Z' }), /Line 3 is 1 hour earlier/);
});

t.test("a pod's settings are never recorded", async (t) => {
  t.notMatch(recordingLine({ kind: 'pod', time: START, type: 'ADDED', pod: parsePod(KILLED_POD) }), /secret/);
});

t.test('redaction hides every name, and keeps what belongs together', async (t) => {
  const { result } = await readAny(VERSION_1);
  const redacted = recordingOf(result.map(createRedactor()));
  t.notMatch(redacted, /worker|control-1|shop|cart|basket|uid-1|containerd/);
  t.not(redacted, recordingOf(result.map(createRedactor())), 'each recording has a key of its own');
  const [{ node }, { pod }, , , , { node: polled, summary }] = (await readAny(redacted)).result;
  t.strictSame([pod.node, polled], [node.name, node.name]);
  t.match(summary.pods[0], { name: pod.name, uid: pod.uid, containers: [{ name: pod.containers[0].name }] });
  t.equal(pod.workload.kind, 'Deployment');
});

t.test('a line holds nothing that a terminal would act on', async (t) => {
  const node = 'a\u009b\u202e';
  const line = recordingLine({ kind: 'target-gone', time: 1, node, component: 'kubelet' });
  t.match(line, /^[ -~]+\n$/);
  t.equal(JSON.parse(line).node, node);
});
