import { stringify } from 'yaml';
import t from '#tap';
import { checkPaths, saveFiles } from '../../support/check.js';
import { wordFinding } from '#src/report/finding.js';
import { deadPod, evictedPod, EVICTION, journal, KERNEL, UID } from '../../support/deaths.js';

const MiB = 2 ** 20;
const list = (...items) => JSON.stringify({ kind: 'List', items });

/** Checks a folder of these files. */
async function check(files, flags = {}) {
  const { report, unread, readAs } = await checkPaths([saveFiles(files).folder], flags);
  return {
    findings: report.findings,
    causes: report.findings.map(({ cause }) => cause).sort(),
    unread: unread.map(({ name }) => name),
    readAs: readAs.map(({ detail }) => detail),
  };
}

t.test("a kernel's log settles whose memory ran out", async (t) => {
  const pods = list(deadPod());
  const facts = async (files) =>
    (await check(files)).findings.map(({ cause, subject, facts }) => [cause, subject.pod, facts.mayBeNode]);
  t.strictSame(await facts({ pods }), [['oom-kill', 'cart-7c9d5b6f84-x2v4q', true]]);
  t.strictSame(await facts({ pods, log: journal(KERNEL.atLimit) }), [
    ['oom-kill', 'cart-7c9d5b6f84-x2v4q', false],
  ]);
  t.strictSame(await facts({ pods, log: journal(KERNEL.nodeWide) }), [
    ['node-pressure', undefined, undefined],
  ]);
  t.strictSame(await facts({ log: journal(KERNEL.atLimit) }), [['oom-kill', UID, false]]);
  const { findings } = await check({
    log: journal([...KERNEL.nodeWide, ...KERNEL.allPods], '[ 12.345678] '),
  });
  t.strictSame(
    findings.map(({ cause, subject, facts }) => [cause, subject, facts.victimCount]),
    [['node-pressure', {}, 2]],
  );
});

t.test("a file's name stands for an unknown node, but is in no command", async (t) => {
  const files = {
    'saved.txt': Array.from({ length: 90_000 }, (_, id) => `kubelet_x{id="${id}"} 1\n`).join(''),
  };
  const commands = async (flags) => {
    const [finding] = (await check(files, flags)).findings;
    return JSON.stringify(wordFinding(finding, 0).advice.map((step) => step.commands));
  };
  t.match(await commands(), 'nodes/${NODE:?}/proxy');
  t.match(await commands({ node: ['worker-1'] }), 'nodes/worker-1/proxy');
});

t.test('an eviction that both a pod and an event tell of is one death', async (t) => {
  const event = (name) => ({
    kind: 'Event',
    reason: 'Evicted',
    message: EVICTION,
    source: { host: 'worker-1' },
    involvedObject: { kind: 'Pod', namespace: 'shop', name },
  });
  const { findings } = await check({
    pods: list(evictedPod('a')),
    events: list(event('a'), event('deleted')),
  });
  t.strictSame(
    findings.map(({ cause, facts }) => [cause, facts.victims.map(({ name }) => name)]),
    [['node-pressure', ['shop/a (api)', 'shop/deleted (api)']]],
  );
});

t.test('a fragment is not taken to have no limit, and its commands guess no name', async (t) => {
  const { findings, causes } = await check({
    'paste.yaml': stringify({ containerStatuses: deadPod().status.containerStatuses }),
  });
  t.strictSame(causes, ['oom-kill']);
  const commands = wordFinding(findings[0], 0).advice.flatMap((step) => step.commands.map(({ run }) => run));
  t.strictSame(
    commands.filter((run) => /paste|default/.test(run)),
    [],
  );
});

t.test('a folder: other files are counted, and a damaged or partial list is not health', async (t) => {
  const page = JSON.stringify({ kind: 'PodList', metadata: { continue: 'x' }, items: [] });
  const { causes, unread, readAs } = await check({
    'shop/pods.json': list(deadPod()),
    'shop/services.json': list({ kind: 'Service' }),
    'shop/cart/logs.txt': '{"level": "info"',
    'data/pods.json': list(deadPod()).slice(0, 200),
    'more/pods.json': page,
    '.git/HEAD': 'x',
  });
  t.strictSame([causes, unread], [['oom-kill'], ['data/pods.json', 'more/pods.json']]);
  t.strictSame(readAs, ['read 3 files, and passed over 2 of other kinds']);
  await t.rejects(check({ notes: 'Dear reader' }), /1 file, and none of a kind/);
});

t.test('--namespace narrows saved pods, and a mistyped one is not health', async (t) => {
  const other = { ...evictedPod('a'), metadata: { name: 'a', namespace: 'data' } };
  const files = { shop: list(deadPod()), data: list(other) };
  const { causes, unread } = await check(files, { namespace: 'shop' });
  t.strictSame([causes, unread], [['oom-kill'], []]);
  t.strictSame((await check(files, { namespace: 'shpo' })).unread, ['data, shop']);
});

t.test('--limit gives a time series its time left', async (t) => {
  const rows = Array.from(
    { length: 1440 },
    (_, row) => `${1768467600 + 300 * row},${(300 + row / 2) * MiB},${300 * MiB}\n`,
  );
  const csv = `Time,shop/cart-0/api,steady\n${rows.join('')}`;
  const { findings } = await check({ csv }, { limit: '2Gi' });
  t.strictSame(
    findings.map(({ cause, subject }) => [cause, subject.container]),
    [['container-leak', 'api']],
  );
  t.ok(Math.abs((findings[0].exhaustion - 1768467600) / 300 / (2 * (2048 - 300)) - 1) < 0.02);
  await t.rejects(check({ csv }, { limit: '512' }), /--limit must be a size with its unit/);
});
