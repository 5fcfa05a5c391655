// The wording is held by a few golden outputs, here, so that tests of causes can assert on facts.
import { readFileSync, writeFileSync } from 'node:fs';
import t from '#tap';
import { byUrgency, severityOf } from '#src/causes/urgency.js';
import { DAY, GiB, HOUR, MiB, MINUTE } from '#src/model/units.js';
import { reportToJson } from '#src/report/json.js';
import { toMarkdown } from '#src/report/markdown.js';
import { outline } from '#src/report/outline.js';
import { toTerminal } from '#src/report/terminal.js';

const NOW = Date.parse('2026-01-05T19:00:00Z') / 1000;
const perHour = (amount) => amount / HOUR;
const open = (cause, subject, more) => ({ cause, subject, since: NOW - HOUR, seenAt: NOW, ...more });
const kubelet = (node) => ({ node, component: 'kubelet' });
const leak = (bytesAnHour, left) => ({
  bytesPerSecond: perHour(bytesAnHour),
  exhaustion: NOW + left,
  room: { endsAt: 'node' },
});
const hang = (node, left) =>
  open('stats-hang', kubelet(node), {
    ...leak(135 * MiB, left),
    memory: { residentBytes: 225 * MiB },
    facts: { hangingSince: NOW - HOUR, hangingSeconds: HOUR, paths: ['/stats/summary'], stuckRequests: 152 },
  });
const heap = (node, left, more) =>
  open('heap-leak', kubelet(node), {
    ...leak(25 * MiB, left),
    facts: { heapBytes: 180 * MiB, heapBytesPerHour: 12 * MiB },
    ...more,
  });
const cart = (pod, left) =>
  open(
    'container-leak',
    { node: 'worker-1', namespace: 'shop', workload: 'cart', pod, container: 'api' },
    {
      ...leak(86 * MiB, left),
      room: { endsAt: 'limit' },
      workloadKind: 'StatefulSet',
      facts: { memoryBytes: 416 * MiB, peakBytes: 466 * MiB, limitBytes: 512 * MiB, earlierLives: [] },
    },
  );
const unconfirmed = {
  seenAt: NOW - 3 * HOUR,
  unconfirmed: { reason: 'connection', detail: 'It refuses connections.' },
};
const growth = Array.from({ length: 61 }, (_, at) => [
  NOW - (60 - at) * 6 * MINUTE,
  (140 + ((at * 12) % 372)) * MiB,
]);
const outcomeOf = (report) => ({
  report: { time: NOW, unknown: [], ...report },
  sources: ['a test'],
  unread: [],
  readAs: [],
  goroutineDumps: [],
  history: {
    chart: ({ component }) =>
      component
        ? { points: [] }
        : { points: growth, ceiling: 512 * MiB, isLimit: true, kills: [NOW - 3 * HOUR] },
  },
});

t.test('findings read as in the golden files (UPDATE_GOLDEN=1 rewrites them)', async (t) => {
  const blocks = outline(
    outcomeOf({
      findings: [
        hang('worker-3', 15 * HOUR),
        cart('cart-0', 32 * MINUTE),
        cart('cart-1', HOUR),
        heap('worker-7', -HOUR, unconfirmed),
      ],
      unknown: ['a', 'b'].map((node) => ({
        cause: 'series-leak',
        subject: kubelet(node),
        reason: 'tls',
        detail: `Bad *${node}*.`,
      })),
      growing: [
        {
          subject: { series: 'db <1>' },
          bytesPerSecond: 310,
          range: [200, 400],
          seconds: DAY,
          memoryBytes: GiB,
        },
      ],
    }),
  );
  for (const [name, text] of [
    ['terminal.txt', toTerminal(blocks)],
    ['markdown.txt', toMarkdown(blocks)],
  ]) {
    const golden = new URL(`fixtures/${name}`, import.meta.url);
    if (process.env.UPDATE_GOLDEN) writeFileSync(golden, `${text}\n`);
    t.equal(`${text}\n`, readFileSync(golden, 'utf8'), name);
  }
});

t.test('there is one order: by severity and time left, with what is not current below', async (t) => {
  const expected = [
    heap('twenty-minutes', 20 * MINUTE),
    ...[15, 16, 17, 18, 19].map((hours) => hang(`hang-${hours}`, hours * HOUR)),
    cart('cart-0', 49 * MINUTE),
    heap('two-days', 2 * DAY),
    heap('slow', 90 * DAY, { bytesPerSecond: perHour(MiB) }),
    heap('recovering', 0, { recovering: true, exhaustion: undefined }),
    heap('unreachable', -HOUR, unconfirmed),
    { ...hang('over', 0), until: NOW },
  ];
  const findings = byUrgency(expected.toReversed(), NOW);
  const names = findings.map(({ subject }) => subject.pod ?? subject.node);
  t.strictSame(
    names,
    expected.map(({ subject }) => subject.pod ?? subject.node),
  );
  t.strictSame(
    [0, 1, 6, 8, 10].map((at) => severityOf(findings[at], NOW)),
    ['critical', 'critical', 'warning', 'info', 'warning'],
  );

  const outcome = outcomeOf({ findings });
  const printed = [
    ...toTerminal(outline(outcome)).matchAll(/^ {2}[a-z]+ +[a-z]+-[a-z]+ {2,}(?:shop\/)?([\w-]+)/gm),
  ];
  t.strictSame(
    printed.map(([, name]) => name),
    findings.map(({ subject }) => subject.workload ?? subject.node),
    'in the terminal',
  );
  t.strictSame(
    reportToJson(outcome.report).findings.map(({ subject }) => subject.pod ?? subject.node),
    names,
    'in the JSON',
  );
});

t.test('the time left of an input that ended earlier than the others has not run down', async (t) => {
  const { findings } = reportToJson({ time: NOW + 30 * DAY, findings: [heap('a', 2 * HOUR)], unknown: [] });
  t.equal(findings[0].evidence.secondsLeft, 2 * HOUR);
});

t.test('nor has it become critical', async (t) => {
  const [title] = outline(outcomeOf({ time: NOW + 30 * DAY, findings: [heap('a', 20 * DAY)] }));
  t.equal(title.tone, 'warning');
});

t.test('a run that is worse than its baseline has no green title', async (t) => {
  const compared = (change) => ({
    ...outcomeOf({ findings: [] }),
    comparison: [{ subject: { series: 'rss' }, change }],
  });
  const toneOf = (change) => outline(compared(change))[0].tone;
  t.equal(toneOf('same'), 'good');
  t.equal(toneOf('worse'), 'warning');
});
