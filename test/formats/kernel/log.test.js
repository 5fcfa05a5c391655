import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import t from '#tap';
import { CONTAINER_ID, journal, KERNEL, KILLED_AT, REPORTS, UID } from '../../support/deaths.js';
import { plain } from '../../support/pages.js';
import { readAny } from '../../support/read-any.js';

const [KiB, MiB, GiB] = [2 ** 10, 2 ** 20, 2 ** 30];
const killsIn = async (content) => (await readAny(content, 4096)).result.kernelKills;
const pidsIn = async (lines) => (await killsIn(`${lines.join('\n')}\n`)).map(({ pid }) => pid);

const killed = (pid, megabytes, { why = 'Memory cgroup out of memory', score = 990 } = {}) =>
  `${why}: Killed process ${pid} (app) total-vm:9000000kB, anon-rss:${megabytes * KiB}kB, file-rss:0kB, shmem-rss:0kB, UID:0 pgtables:9kB oom_score_adj:${score}`;
const MARKER = 'Tasks in /kubepods/a are going to be killed due to memory.oom.group set';
const stamped =
  (second, node = 'worker-1') =>
  (line) =>
    `${new Date((KILLED_AT + second) * 1000).toISOString()} ${node} kernel: ${line}`;

t.test("a kernel's log tells the node's memory from a cgroup's, in each of its forms", async (t) => {
  const kill = {
    process: 'java',
    pid: 4242,
    podUid: UID,
    containerId: CONTAINER_ID,
    usedBytes: 300 * MiB,
    sharedBytes: MiB,
  };
  const atLimit = { ...kill, ranOut: 'limit', limitBytes: 512 * MiB };
  const breakdown = { totalBytes: 512 * MiB, kinds: { anonymous: 300 * MiB, cache: MiB } };
  const expected = [
    { ...atLimit, breakdown },
    atLimit,
    { ...kill, ranOut: 'node' },
    { ...kill, ranOut: 'node' },
  ];
  const prefixes = {
    '': {},
    '[ 3690.421554] ': {},
    '[Mon Mar  2 06:20:00 2026] ': {},
    'Mar 02 06:20:00 worker-1 kernel: ': { node: 'worker-1' },
    '/var/log/kern.log:Mär  2 06:20:00 worker-1 kernel: [ 3690.421554] ': { node: 'worker-1' },
    '2026-03-02T07:20:00+0100 worker-1 kernel: ': { node: 'worker-1', time: KILLED_AT },
  };
  for (const [prefix, where] of Object.entries(prefixes)) {
    const kills = await killsIn(journal(Object.values(KERNEL).flat(), prefix));
    t.same(
      plain(kills),
      expected.map((each) => ({ ...each, ...where })),
      prefix,
    );
  }
  const text = journal(Object.values(KERNEL).flat(), '');
  t.same(plain(await killsIn(text.replaceAll(', ', ',\u00a0'))), expected, 'with the spaces of a web page');
  t.same(plain(await killsIn(text.replaceAll('Killed', '\x1b[31m$&\x1b[0m'))), expected, 'with colours');
  t.same(
    plain(await killsIn(text.replace('\nkubelet inv', '\n\0\0\0\0kubelet inv'))),
    expected,
    'after a crash',
  );
});

t.test('order, filters and rate limits neither split kills nor swallow them', async (t) => {
  const kill = fc.record({
    gap: fc.constantFrom(0, 5, 600, 200_000),
    node: fc.constantFrom('worker-1', 'worker-2'),
    ofNode: fc.boolean(),
    suppressed: fc.boolean(),
    others: fc.array(fc.integer({ min: 1, max: 400 }), { maxLength: 4 }),
  });
  const filters = [/./, /oom|kill/i, /Killed process/, /oom-kill:|Killed process/];
  const property = fc.asyncProperty(
    fc.array(kill, { minLength: 1, maxLength: 6 }),
    fc.record({ grouped: fc.boolean(), reversed: fc.boolean(), filter: fc.constantFrom(...filters) }),
    async (kills, { grouped, reversed, filter }) => {
      let second = 0;
      const lines = kills.flatMap(({ gap, node, ofNode, suppressed, others }, at) => {
        const pid = 100 * (at + 1);
        const why = ofNode ? 'Out of memory' : undefined;
        const report = [
          'app invoked oom-killer: order=0',
          `oom-kill:constraint=CONSTRAINT_${ofNode ? 'NONE' : 'MEMCG'},task_memcg=/kubepods/a,task=app,pid=${pid},uid=0`,
        ];
        const group = [
          MARKER,
          ...others.map((size, more) => killed(pid + more + 1, size, { why })),
          killed(pid, 400, { why }),
        ];
        return [...(suppressed ? [] : report), killed(pid, 400, { why }), ...(grouped ? group : [])].map(
          stamped((second += gap), node),
        );
      });
      const kept = lines.filter((line) => filter.test(line));
      const pids = await pidsIn(reversed ? kept.reverse() : kept);
      return String(pids.sort()) === String(kills.map((_, at) => 100 * (at + 1)));
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test(
  'where no sign of a group is left, its members are the small ones of the same moment and score',
  async (t) => {
    const now = stamped(0);
    t.strictSame(await pidsIn([killed(1, 400), killed(2, 3), killed(3, 90)].map(now)), [1]);
    t.strictSame(await pidsIn([killed(1, 400), killed(2, 390)].map(now)), [1, 2]);
    t.strictSame(await pidsIn([killed(1, 400), killed(2, 90, { score: 700 })].map(now)), [1, 2]);
    t.strictSame(await pidsIn([now(killed(1, 400)), stamped(9)(killed(2, 90))]), [1, 2]);
    t.strictSame(
      await pidsIn([killed(1, 400), killed(2, 90)]),
      [1, 2],
      'lines without stamps may be days apart',
    );
    const group = [killed(1, 400), killed(2, 390), killed(1, 400)].map(now);
    t.strictSame(await pidsIn([...group, ...group]), [1], 'as from both syslog and kern.log');
  },
);

t.test('the events of one group kill are one kill, in any order', async (t) => {
  const event = (message, more) => ({
    kind: 'Event',
    involvedObject: { kind: 'Node', name: 'worker-1' },
    reason: 'OOMKilling',
    lastTimestamp: '2026-03-02T06:20:00Z',
    message,
    ...more,
  });
  const items = [
    event(killed(2, 390)),
    event(killed(7, 20), { lastTimestamp: '2026-03-02T06:50:00Z' }),
    event('System OOM encountered, victim process: app, pid: 1', {
      reason: 'SystemOOM',
      lastTimestamp: '2026-03-02T06:20:04Z',
    }),
    event(killed(1, 400), { count: 2 }),
    event(killed(3, 1)),
  ];
  for (const each of [items, items.toReversed()])
    t.strictSame(
      (await killsIn(JSON.stringify({ items: each }))).map(({ pid }) => pid),
      [1, 7],
    );
});

t.test('a report says what held the memory', async (t) => {
  const breakdownOf = async (lines) => plain((await killsIn(journal(lines)))[0].breakdown);
  const ofNode = {
    totalBytes: 16 * GiB,
    kinds: { anonymous: 13 * GiB, cache: 60 * MiB, tmpfs: GiB, slab: 200 * MiB, kernel: 40 * MiB },
    processes: [
      { name: 'kubelet', count: 1, bytes: 12 * GiB },
      { name: 'java', count: 2, bytes: 600 * MiB },
      { name: 'Web Content', count: 1, bytes: 4 * MiB },
    ],
  };
  t.strictSame(await breakdownOf(REPORTS.kubeletFillsNode), ofNode);
  t.strictSame(await breakdownOf(REPORTS.kubeletFillsNode.toReversed()), ofNode, 'newest first');
  t.match(await breakdownOf(REPORTS.slabFillsNode), {
    kinds: { slab: 12 * GiB },
    slabCaches: [
      { name: 'kmalloc-64', bytes: 11 * GiB },
      { name: 'task_struct', bytes: 8 * MiB },
    ],
  });
  t.strictSame((await breakdownOf(REPORTS.slabFillsLimit)).kinds, {
    anonymous: 20 * MiB,
    cache: MiB,
    tmpfs: MiB,
    slab: 480 * MiB,
    kernel: 10 * MiB,
  });
  const v1 = [
    'memory: usage 524288kB, limit 524288kB, failcnt 9',
    'kmem: usage 409600kB, limit 9007199254740988kB, failcnt 0',
    'Memory cgroup stats for /kubepods/a/1: cache:0KB rss:1024KB rss_huge:0KB shmem:0KB active_anon:1024KB',
    'Memory cgroup stats for /kubepods/a/2: cache:4096KB rss:102400KB rss_huge:0KB shmem:1024KB active_anon:9KB',
    killed(1, 100),
  ];
  t.strictSame((await breakdownOf(v1)).kinds, {
    anonymous: 101 * MiB,
    cache: 3 * MiB,
    tmpfs: MiB,
    kernel: 400 * MiB,
  });
  const tables = {
    'Linux 3.10': '[ 4242]     0  4242   225000    76800     90        0           969 java',
    'Linux 6.8':
      '[   4242]     0  4242   225000    76800    76000      800         0   800000        0           969 java',
  };
  for (const [kernel, row] of Object.entries(tables))
    t.equal((await breakdownOf([row, KERNEL.nodeWide[2]])).processes[0].bytes, 300 * MiB, kernel);
  const largePages = ['[ 1]  0  1  140625  6400  8192  0  990 app', killed(1, 400)];
  t.equal((await breakdownOf(largePages)).processes[0].bytes, 400 * MiB, 'with pages of 64 KiB');
});

t.test("the log of a Node process that ran out of heap is a death, with the heap's size", async (t) => {
  const program = 'const kept = []; while (kept.length < 2000) kept.push(new Array(10_000).fill(0.5));';
  const { stderr } = spawnSync('sh', [
    '-c',
    `ulimit -c 0; exec "$0" --max-old-space-size=16 -e '${program}'`,
    process.execPath,
  ]);
  for (const [prefix, finishedAt] of [
    ['', undefined],
    ['2026-03-02T06:20:00.000000000Z ', KILLED_AT],
  ]) {
    const { fullHeap } = (await readAny(stderr.toString().replace(/^/gm, prefix))).result;
    t.strictSame([fullHeap.heapOf, fullHeap.finishedAt], ['V8', finishedAt]);
    t.ok(fullHeap.usedBytes > 8 * MiB && fullHeap.usedBytes < 100 * MiB, `${fullHeap.usedBytes} bytes`);
  }
});
