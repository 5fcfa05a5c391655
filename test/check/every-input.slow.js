// Each kind of input holds one made-up fault, and meets each option. An option works, or says that it cannot.
import t from '#tap';
import { checkPaths, saveFiles } from '../support/check.js';
import { deadPod, journal, KERNEL } from '../support/deaths.js';
import { listen } from '../support/kubelet.js';
import { pageOf } from '../support/named-target.js';
import { pageWith } from '../support/pages.js';
import { groupedDump } from '../support/profiles.js';
import { asCsv, asRangeReply, asRecording, CART, recordingOf } from '../support/series-forms.js';
import { GiB, HOUR, MiB, START } from '../support/story.js';

const bytesAt = (time) => 200 * MiB + Math.round(((time - START) / HOUR) * 30 * MiB);
const POINTS = Array.from({ length: 288 }, (_, step) => START + 300 * step).map((time) => [
  time,
  bytesAt(time),
]);
const RESIDENT = 'process_resident_memory_bytes';

const files = (contents) => async () => [saveFiles(contents).paths, {}];
const page = (goroutines, cpu) =>
  `# TYPE go_goroutines gauge\ngo_goroutines ${goroutines}\nprocess_start_time_seconds 1\nprocess_cpu_seconds_total ${cpu}\n`;
const dump = (count) => groupedDump([[count, 'shop/pool.worker']]);

function prometheus(request, response) {
  const { query, start, end, step } = Object.fromEntries(new URL(request.url, 'http://x').searchParams);
  const times = Array.from({ length: (end - start) / step + 1 }, (_, index) => Number(start) + index * step);
  const isMemory = /container_memory_rss.* > 0 or /.test(query) && !query.includes('worker-2');
  const result = isMemory
    ? [{ metric: CART, values: times.map((time) => [time, String(bytesAt(time))]) }]
    : [];
  response.end(JSON.stringify({ status: 'success', data: { result } }));
}

const GROWTH = { minGrowth: '100Gi' };
const CONTAINER = { cause: 'container-leak', threshold: GROWTH, ignore: { namespace: 'shop' } };
const ALL = ['node', 'namespace', 'limit'];

/** `takes` are the flags that apply. A kill has no threshold. */
const INPUTS = {
  'a labelled table': { ...CONTAINER, takes: ALL, open: files({ csv: asCsv(POINTS) }) },
  'a range reply': { ...CONTAINER, takes: ALL, open: files({ json: asRangeReply(POINTS) }) },
  'a recording of a node': { ...CONTAINER, takes: ALL, open: files({ jsonl: asRecording(POINTS) }) },
  'a look back': {
    ...CONTAINER,
    takes: ALL,
    async open(t) {
      const [since, until] = [START, START + 24 * HOUR].map((time) => new Date(time * 1000).toISOString());
      return [[], { prometheus: (await listen(t, prometheus)).url, since, until, step: '5m' }];
    },
  },
  'an unlabelled table': {
    cause: 'unexplained-growth',
    threshold: GROWTH,
    ignore: { series: 'rss*' },
    takes: ['limit'],
    open: files({ csv: asCsv(POINTS, 'rss_bytes') }),
  },
  'a recording of an application': {
    cause: 'unexplained-growth',
    threshold: { ...GROWTH, fastGrowth: '100Gi' },
    ignore: { target: 'shop' },
    takes: ['limit'],
    open: files({
      jsonl: recordingOf(
        POINTS.map(([time, bytes]) => ({
          time,
          node: '',
          component: 'process',
          target: 'shop',
          path: '/metrics',
          page: pageOf({ [RESIDENT]: bytes }),
        })),
      ),
    }),
  },
  'two pages': {
    cause: 'goroutine-leak',
    threshold: { minGrowth: 100_000 },
    ignore: { component: 'process' },
    takes: [],
    open: files({ before: page(100, 1), after: page(9000, 2) }),
  },
  'two goroutine dumps': {
    cause: 'goroutine-leak',
    threshold: { minGrowth: 100_000 },
    ignore: { component: 'process' },
    takes: [],
    // It names the node that they come from.
    skips: 'node',
    open: files({ a: dump(100), b: dump(3000) }),
  },
  'a live target': {
    cause: 'series-leak',
    threshold: { maxSeries: 1e7 },
    ignore: { target: 'shop' },
    takes: [],
    // Its finding has no rate, so a limit is taken, and changes nothing.
    skips: 'limit',
    async open(t) {
      const text = pageWith(4500);
      const { url } = await listen(t, (_, response) => response.end(text));
      return [[], { target: [`shop=${url}/metrics`], duration: '1s' }];
    },
  },
  'a list of pods': {
    cause: 'oom-kill',
    ignore: { namespace: 'shop' },
    takes: ['node', 'namespace'],
    open: files({ pods: JSON.stringify({ kind: 'List', items: [deadPod()] }) }),
  },
  "a kernel's log": {
    cause: 'oom-kill',
    ignore: { node: 'worker-*' },
    takes: ['node'],
    open: files({ log: journal(KERNEL.atLimit) }),
  },
};

for (const [name, { cause, threshold, ignore, takes, skips, open }] of Object.entries(INPUTS)) {
  t.test(name, async (t) => {
    const [paths, own] = await open(t);
    const said = t.capture(console, 'error');
    const check = (flags) => checkPaths(paths, { ...own, ...flags });
    const found = ({ report }) => report.findings.filter((finding) => finding.cause === cause);
    const tuned = (settings) => check({ config: { causes: { [cause]: settings } } });

    const ignored = await tuned({ ignore: [ignore] });
    t.match([found(ignored), ignored.report.ignored], [{ length: 0 }, [{ findings: 1 }]], 'ignore');
    const expired = await tuned({ ignore: [{ ...ignore, until: '2026-06-01' }] });
    t.match([found(expired), expired.status], [{ length: 1 }, 1], 'an expired ignore');
    t.strictSame(found(await tuned({ enabled: false })), [], 'enabled: false');
    if (threshold) t.strictSame(found(await tuned({ thresholds: threshold })), [], 'a threshold');

    const [finding] = found(await check({ node: ['worker-1'], namespace: 'shop', limit: '2Gi' }));
    const idle = said().map(({ args }) => /--(\w+) has no effect/.exec(args[0])?.[1]);
    t.strictSame(
      idle.filter(Boolean),
      ALL.filter((flag) => !takes.includes(flag) && flag !== skips),
      'each flag that cannot apply says so',
    );
    t.ok(finding, 'the flags that name it keep it');
    if (takes.includes('limit')) {
      const hours = (finding.exhaustion - START) / HOUR;
      t.ok(
        Math.abs(hours - (2 * GiB - 200 * MiB) / (30 * MiB)) < 3,
        `--limit is reached after ${hours} hours`,
      );
    }
    for (const [flag, other] of Object.entries({ node: ['worker-2'], namespace: 'data' })) {
      if (!takes.includes(flag)) continue;
      const outcome = await check({ [flag]: other }).catch((error) => error);
      t.match(
        outcome,
        outcome instanceof Error ? /has no series/ : { status: 3 },
        `another --${flag} is no pass`,
      );
    }
  });
}
