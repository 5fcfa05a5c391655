// Real dumps of real programs. Those of the zoo are taken with the very commands that a finding hands out.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Ajv from 'ajv';
import t from '#tap';
import { goroutineLeak } from '#src/causes/goroutine-leak.js';
import { heapLeak } from '#src/causes/heap-leak.js';
import { adviceFor } from '#src/report/advice.js';
import { memlabCommand, peerPath } from '../support/peers.js';
import {
  CLI,
  findProgram,
  freePort,
  output,
  ROOT,
  run,
  runKubeleak,
  scratchFolder,
  start,
  waitUntil,
} from '../support/programs.js';
import { SHOP_COMMANDS } from '../zoo/shops.js';

// A shop stops after twice this, and its cache is full after a fifth of it.
const SHOP_SECONDS = 50;
const ORDER_BYTES = 64 * 1024;
const SECONDS_APART = 4;
/** The objects of one class that a shop may gain or lose between two calls of jcmd. */
const MAX_DRIFT = 50;
const TOKENS = ['tok_made_Up7q2ZxWn4bVr9Km3TcYh5Le', 'correcthorsebatterystaple', 'swordfish'];

const planted = (name) => join(ROOT, 'test/support/planted', name);
const json = async (...args) => JSON.parse((await runKubeleak([...args, '--output', 'json'])).stdout);
const pairIn = (folder, extension) =>
  ['before', 'after'].map((moment) => join(folder, `${moment}.${extension}`));
const isReport = new Ajv({ strict: false, validateFormats: false }).compile(
  JSON.parse(readFileSync(join(ROOT, 'schemas/report.schema.json'))),
);

/** The step that a finding in a pod has for taking dumps. */
function stepFor(runtime, cause = heapLeak) {
  const subject = { namespace: 'shop', pod: 'cart-0', container: 'app', component: 'process' };
  const steps = adviceFor(cause.guide.runbook, { cause: cause.id, subject, traits: { runtime } });
  return steps.find(({ commands }) => commands[0]?.run.includes('kubeleak profile'));
}

/** Runs a step in a folder of its own. In place of the pod's first process it gets `pid`, and the long wait is short. */
async function follow({ commands: [command] }, pid) {
  const [bin, folder] = [scratchFolder(), scratchFolder()];
  const standIns = {
    kubectl: `[ "$1 $2 $3 $4 $5 $6 $7 \${12}" = '-n shop exec cart-0 -c app -- 1' ] && exec "$8" "$9" "\${10}" "\${11}" ${pid}`,
    sleep: `[ $1 = 1 ] || set ${SECONDS_APART}; exec ${findProgram('sleep')} $1`,
    kubeleak: `exec ${process.execPath} ${CLI} "$@"`,
  };
  for (const [name, script] of Object.entries(standIns))
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const result = await run('bash', ['-c', command.run], {
    cwd: folder,
    env: { PATH: `${bin}:${process.env.PATH}` },
  });
  const files = readdirSync(folder)
    .sort()
    .reverse()
    .map((name) => join(folder, name));
  return { ...result, files };
}

const AS_ADVISED = {
  node: () => SHOP_COMMANDS.node([/`(--heapsnapshot\S+)`/.exec(stepFor('node').text)[1]]),
  jvm: () => SHOP_COMMANDS.jvm(['-Xmx400m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1']),
  async python() {
    const [python, shop] = await SHOP_COMMANDS.python();
    const line = /`(import .*)`/.exec(stepFor('python').text)[1];
    return [python, '-c', `${line}\nimport runpy; runpy.run_path('${shop}')`];
  },
};

async function startShop(t, command, behaviour) {
  const [[program, ...args], port, cwd] = [await command, await freePort(), scratchFolder()];
  const shop = start(t, program, [...args, port, behaviour, SHOP_SECONDS, ORDER_BYTES].map(String), { cwd });
  await waitUntil('the shop', async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).ok);
  if (behaviour === 'cache') await sleep(1000 * (SHOP_SECONDS / 5 + 2));
  return { pid: shop.child.pid, cwd, shop };
}

async function dumpShop(t, runtime, behaviour, cause) {
  const { pid, cwd } = await startShop(t, AS_ADVISED[runtime](), behaviour);
  const { status, stdout, stderr, files } = await follow(stepFor(runtime, cause), pid);
  t.strictSame([status, readdirSync(cwd)], [0, []], `it leaves nothing behind. ${status ? stderr : ''}`);
  return { pid, stdout, files };
}

t.jobs = 3;

for (const runtime of ['node', 'jvm', 'python']) {
  t.test(`${runtime}: a cache that is full gives no finding`, async (t) => {
    const { files } = await dumpShop(t, runtime, 'cache');
    t.match(await runKubeleak(['check', ...files]), {
      status: 0,
      stdout: /^No finding[^]*too little growth/,
    });
  });
}

const LEAKS = [
  [
    'node',
    'map',
    { path: /^orders$/, type: 'Map', holds: 'Order', file: /shop\.js$/ },
    /variable that a closure has captured/,
  ],
  [
    'node',
    'listeners',
    { path: /^prices\._events\.change$/, file: /shop\.js$/ },
    /an array that gained \d+ listeners/,
  ],
  ['node', 'closure', { path: /^(?:undo|earlier)$/, heldBy: 'closure' }, /a chain that gained \d+ links/],
  ['node', 'timers', { heldBy: 'timer', file: /shop\.js$/ }, /held by timers/],
  ['jvm', 'map', { path: /^Shop\.ORDERS$/, type: 'java.util.HashMap', holds: 'Shop$Order' }, /static field/],
  ['jvm', 'thread-local', { path: /^Shop\.AUDIT\.get\(\)$/ }, /held by a ThreadLocal/],
  ['jvm', 'listeners', { path: /^Shop\.PRICES\.listeners$/ }, /ArrayList that gained \d+ listeners/],
];
for (const [runtime, behaviour, holder, words] of LEAKS) {
  t.test(`${runtime}: the holder of a leak of ${behaviour} comes first`, async (t) => {
    const { stdout, files } = await dumpShop(t, runtime, behaviour);
    const report = await json('check', ...files);
    t.match(report.findings, [{ cause: 'heap-leak', summary: words, holders: [holder] }]);
    t.ok(isReport(report), JSON.stringify(isReport.errors));
    t.equal(/HOLDER\n.*% {2}(.*)/.exec(stdout)[1], report.findings[0].holders[0].path);
  });
}

t.test('python: the line that makes the objects comes first', async (t) => {
  const { findings } = await json('check', ...(await dumpShop(t, 'python', 'map')).files);
  const [{ file, line }] = findings[0].functions;
  t.match(readFileSync(file, 'utf8').split('\n')[line - 1], 'order = json.loads');
});

t.test('jvm: the pool that is made again and again comes first', async (t) => {
  const { stdout } = await dumpShop(t, 'jvm', 'threads', goroutineLeak);
  t.match(
    stdout,
    /THREAD\n.*% {2}pool-\*-thread-\*\n[^]*waits in java\.util\.concurrent\.ThreadPoolExecutor\.getTask/,
  );
});

t.test('a process that does not expect the signal is not sent it', async (t) => {
  const { pid, shop } = await startShop(t, SHOP_COMMANDS.node(), 'steady');
  t.match(await follow(stepFor('node'), pid), { status: 1, stderr: /not set up for SIGUSR2/ });
  t.strictSame([shop.child.exitCode, shop.child.signalCode], [null, null]);
});

t.test("a heap dump's classes have jcmd's counts and sizes, with wide references too", async (t) => {
  for (const flags of [[], ['-XX:-UseCompressedOops']]) {
    const { pid, cwd, shop } = await startShop(
      t,
      // Unless it compacts fully, the collector fills dead space with arrays of int, which jcmd counts.
      SHOP_COMMANDS.jvm(['-Xmx400m', '-XX:+UseSerialGC', '-XX:MarkSweepAlwaysCompactCount=1', ...flags]),
      'steady',
    );
    const [dump, histogram] = [join(cwd, 'heap.hprof.gz'), join(cwd, 'histogram.txt')];
    // The first call loads classes of its own.
    await output('jcmd', [String(pid), 'GC.class_histogram']);
    await output('jcmd', [String(pid), 'GC.heap_dump', '-gz=1', dump]);
    writeFileSync(histogram, await output('jcmd', [String(pid), 'GC.class_histogram']));
    await shop.stop();
    const [ours, theirs] = [(await json('profile', dump)).types, (await json('profile', histogram)).types];
    // The JVM adds fields of its own to classes, and the shop goes on between the two.
    for (const type of theirs.filter(({ name }) => name !== 'java.lang.Class').slice(0, 10)) {
      const { objects, bytes } = ours.find(({ name }) => name === type.name);
      t.ok(
        Math.abs(objects - type.objects) <= MAX_DRIFT,
        `${type.name}: ${objects} and ${type.objects} objects`,
      );
      // The JVM gives a MemberName one more word, which a dump does not list.
      const unlisted = type.name === 'java.lang.invoke.MemberName' ? 8 : 0;
      if (!type.name.startsWith('['))
        t.equal(bytes / objects + unlisted, type.bytes / type.objects, 'of the same size');
    }
  }
});

t.test('debug 4.1.1 keeps every logger, and 4.3.1 does not (debug-js/debug#678)', async (t) => {
  const program = `
    const createDebug = require(process.argv[1]);
    global.handle = (id) => createDebug('request:' + id)('served');
    for (const moment of ['before', 'after']) {
      for (let id = 0; id < 15_000; id++) handle(id);
      require('node:v8').writeHeapSnapshot(moment + '.heapsnapshot');
    }`;
  const dump = async (name) => {
    const cwd = scratchFolder();
    await output(process.execPath, ['-e', program, peerPath(name)], { cwd });
    return pairIn(cwd, 'heapsnapshot');
  };
  const leaking = await dump('debug-leaking');
  const holder = { path: /^createDebug\.instances$/, objects: 15_000, file: /src\/common\.js$/ };
  t.match((await json('check', ...leaking)).findings, [{ holders: [holder] }]);
  t.strictSame((await json('check', ...(await dump('debug-fixed')))).findings, []);
});

t.test("retained sizes are memlab's", async (t) => {
  const program = `
    class Session { constructor(id) { this.name = 'session ' + id; this.cart = [{ id }]; } }
    const many = (make) => Array.from({ length: 5000 }, (_, id) => make(id));
    global.heldSessions = new Map(many((id) => [id, new Session(id)]));
    global.heldClosures = many((id) => { const own = new Session(id); return () => own; });
    global.heldBuffers = new Set(many(() => new ArrayBuffer(300)));
    global.weak = many((id) => new WeakRef(heldSessions.get(id)));
    setTimeout(() => require('node:v8').writeHeapSnapshot('heap.heapsnapshot'));`;
  const cwd = scratchFolder();
  await output(process.execPath, ['-e', program], { cwd });
  const file = join(cwd, 'heap.heapsnapshot');
  const [node, ...args] = memlabCommand(
    file,
    `heap.nodes.get(0).references.find(({ toNode }) => toNode.name === 'global').toNode.references
      .filter((edge) => /^held/.test(edge.name_or_index)).map((edge) => ['global.' + edge.name_or_index, edge.toNode.retainedSize])`,
  );
  const theirs = JSON.parse((await output(node, args, { cwd })).trim().split('\n').at(-1));
  const { holders } = await json('profile', file);
  t.equal(theirs.length, 3);
  for (const [path, bytes] of theirs) t.equal(holders.find((each) => each.path === path).bytes, bytes, path);
});

t.test('a .heapprofile names the function and its line', async (t) => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'app.cjs'),
    '\nfunction remember(id) { kept.push(Array(500).fill(id)); }\nObject.assign(global, { kept: [], remember });\nfor (let id = 0; id < 9000; id++) remember(id);',
  );
  await output(
    process.execPath,
    ['--heap-prof', '--heap-prof-name=heap.heapprofile', '--no-turbo-inlining', 'app.cjs'],
    { cwd },
  );
  const { functions } = await json('profile', join(cwd, 'heap.heapprofile'));
  t.match(functions[0], { name: 'remember', file: join(cwd, 'app.cjs'), line: 2 });
});

async function everyOutput(files) {
  const commands = [
    ...['table', 'json', 'html'].map((format) => ['profile', '--top', 'all', '--output', format]),
    ['check', '--output', 'json'],
  ];
  let text = '';
  for (const command of commands) {
    const { stdout, stderr } = await runKubeleak([...command, ...files]);
    text += stdout + stderr;
  }
  return text;
}

for (const node of [process.execPath, join(ROOT, '.tools/node26/bin/node')]) {
  t.test(
    `no token of a snapshot is printed, as a value or a key (${node === process.execPath ? 'this Node' : 'the newest'})`,
    async (t) => {
      const folder = scratchFolder();
      await output(node, [planted('secrets.cjs'), folder, ...TOKENS]);
      const files = pairIn(folder, 'heapsnapshot');
      const [dumped, printed] = [readFileSync(files[1], 'latin1'), await everyOutput(files)];
      t.match(printed, 'global.vault.byKey.<key>');
      for (const token of [...TOKENS, 'plantedInTheSource'])
        t.strictSame([dumped.includes(token), printed.includes(token)], [true, false], token);
    },
  );
}

t.test('the dump of a JVM that ran out of heap names its holders, and no token', async (t) => {
  const [cwd, flags] = [
    scratchFolder(),
    ['-Xmx48m', '-XX:+HeapDumpOnOutOfMemoryError', '-XX:HeapDumpPath=heap.hprof'],
  ];
  await run('java', [...flags, planted('Secrets.java'), ...TOKENS], { cwd });
  const file = join(cwd, 'heap.hprof');
  t.match((await json('profile', file)).holders, [
    { path: '(a variable in Secrets.main)', type: 'java.util.ArrayList', file: 'Secrets.java' },
    { path: /^Secrets\.BY_TOKEN\[\]$/, holds: 'Secrets$Login' },
  ]);
  const [dumped, printed] = [readFileSync(file, 'latin1'), await everyOutput([file])];
  for (const token of TOKENS)
    t.strictSame([dumped.includes(token), printed.includes(token)], [true, false], token);
});
