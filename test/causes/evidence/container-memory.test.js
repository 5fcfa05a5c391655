// Made-up recordings of one container with a limit of 1 GiB, in the kubelet's and the API server's own fields.
import t from '#tap';
import { recordingLine } from '#src/formats/recording/write.js';
import { parseSummary } from '#src/formats/summary.js';
import { wordFinding } from '#src/report/finding.js';
import { checkFiles } from '../../support/check.js';
import { wordsOf } from '../../support/named-target.js';
import { GiB, HOUR, MiB, near, START } from '../../support/story.js';

const stamp = (hours) => new Date(1000 * (START + hours * HOUR)).toISOString();
const metadata = { namespace: 'shop', name: 'cart-0', uid: 'cart' };

function podLine(hours, env, killed) {
  const terminated = {
    reason: 'OOMKilled',
    containerID: 'c0',
    startedAt: stamp(0),
    finishedAt: stamp(hours),
  };
  const object = {
    metadata,
    spec: { nodeName: 'a', containers: [{ name: 'app', env, resources: { limits: { memory: '1Gi' } } }] },
    status: { containerStatuses: [{ name: 'app', lastState: killed ? { terminated } : {} }] },
  };
  const event = { type: killed ? 'MODIFIED' : 'ADDED', object };
  return `${JSON.stringify({ time: stamp(hours), component: 'apiserver', path: '/api/v1/pods', event })}\n`;
}

/** It goes through the recording's writer, so that what is not recorded is not judged. */
function summaryLine(hours, began, { rss, workingSet = rss, swap }) {
  const memory = {
    rssBytes: rss && rss * MiB,
    workingSetBytes: workingSet * MiB,
    availableBytes: GiB - workingSet * MiB,
  };
  const swapped =
    swap === undefined ? undefined : { swapUsageBytes: swap * MiB, swapAvailableBytes: GiB - swap * MiB };
  const containers = [{ name: 'app', startTime: stamp(began), memory, swap: swapped }];
  const summary = parseSummary({ node: {}, pods: [{ podRef: metadata, containers }] });
  const request = { node: 'a', component: 'kubelet', path: '/stats/summary', seconds: 0, status: 200 };
  return recordingLine({ kind: 'poll', time: START + hours * HOUR, ...request, summary });
}

/** `mibAt` is given the hours since the container's start. */
async function judge(mibAt, hours, { killedAt = Infinity, heapFlag } = {}) {
  const env = heapFlag && [{ name: 'JAVA_TOOL_OPTIONS', value: heapFlag }];
  let text = `{"kubeleak":"recording","version":1}\n${podLine(0, env)}`;
  for (let step = 0; step <= 6 * hours; step++) {
    const began = step / 6 >= killedAt ? killedAt : 0;
    if (step / 6 === killedAt) text += podLine(killedAt, env, true);
    text += summaryLine(step / 6 + 0.01, began, mibAt(step / 6 - began));
  }
  return outcomeOf({ 'cart.jsonl': text });
}

async function outcomeOf(files) {
  const { report, history } = await checkFiles(files);
  const findings = report.findings.map((finding) => ({ ...finding, ...wordFinding(finding, report.time) }));
  return { findings, history, doubts: report.unknown.filter(({ reason }) => reason === 'ambiguous') };
}

t.test('a working set that grows over a flat RSS is no leak in the application', async (t) => {
  const mibAt = (hours) => ({ rss: 200, workingSet: 210 + 8 * hours });
  const labels = '{namespace=""shop"",pod=""cart-0"",container=""app""}';
  const rows = Array.from(
    { length: 6 * 96 },
    (_, step) => `${stamp(step / 6)},${Math.round(mibAt(step / 6).workingSet * MiB)},${200 * MiB}\n`,
  );
  const table = `time,"container_memory_working_set_bytes${labels}","container_memory_rss${labels}"\n${rows.join('')}`;
  for (const { findings, doubts } of [await judge(mibAt, 96), await outcomeOf({ 'cart.csv': table })]) {
    t.strictSame(findings, []);
    t.match(doubts, {
      length: 1,
      0: { detail: /by 8 MiB an hour, but its RSS does not.*page cache.*tmpfs.*slab.*memory\.stat/ },
    });
  }
  t.strictSame((await judge(() => ({ rss: 200, workingSet: 900 }), 48)).doubts, []);
});

t.test('one that ends in a kill is slab or tmpfs, and stays a finding while it goes on', async (t) => {
  const { findings, history } = await judge((hours) => ({ rss: 20, workingSet: 40 + 80 * hours }), 16, {
    killedAt: 12,
  });
  t.match(findings, { length: 1, 0: { cause: 'container-leak', culprit: 'kernel memory or tmpfs' } });
  t.equal(findings[0].until, undefined);
  near(t, findings[0].facts.earlierLives[0].highestBytes, 990 * MiB, 0.01, 'the highest use');
  const { points } = history.chart(findings[0].subject, findings[0].signal);
  t.ok(Math.max(...points.map(([, bytes]) => bytes)) > 900 * MiB, 'its chart shows what grew');
  t.ok(findings[0].basis.seconds > 6 * 3600, 'its reason tells of all the growth');
  t.match(wordsOf(findings[0]), /slabtop[^]*\/dev\/shm/);
  t.notMatch(wordsOf(findings[0]), /two heap profiles/);
});

t.test('a working set alone may be either, and the finding says how to tell', async (t) => {
  const { findings } = await judge((hours) => ({ workingSet: 200 + 20 * hours }), 36);
  t.match(findings[0].summary, /working set grows.*RSS is not known.*container_memory_rss/);
});

t.test('under a heap flag it may be garbage, and beyond the flag it is native', async (t) => {
  const summaryUnder = async (heapFlag) =>
    (await judge((hours) => ({ rss: 200 + 20 * hours }), 36, { heapFlag })).findings[0].summary;
  t.match(await summaryUnder('-XX:MaxRAMPercentage=80'), /may be uncollected garbage/);
  t.match(await summaryUnder('-Xmx256m'), /outside the heap: native code, or the C allocator/);
  t.notMatch(await summaryUnder(undefined), /garbage|native/);
});

t.test('a leak that goes on into swap is a leak, and has until swap is full too', async (t) => {
  const mibAt = (hours) => ({ rss: Math.min(1000, 200 + 50 * hours), swap: Math.max(0, 50 * hours - 800) });
  const { findings } = await judge(mibAt, 26);
  t.match(findings, {
    length: 1,
    0: { cause: 'container-leak', summary: /1,?000 MiB of its 1 GiB limit, and 500 MiB more in swap/ },
  });
  near(t, findings[0].room.secondsLeft, 11 * HOUR, 0.05, 'the time left');
  t.strictSame(
    findings[0].facts.parts.map(({ part }) => part),
    ['rss', 'swap'],
  );
  t.strictSame(
    (await judge(mibAt, 36.5, { killedAt: 36 })).findings.map(({ cause }) => cause),
    ['container-leak'],
  );
});
