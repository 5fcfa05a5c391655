import fc from 'fast-check';
import t from '#tap';
import { censusOf, createCensus } from '#src/formats/census.js';
import { LIMITS } from '#src/formats/limits.js';
import { chunksOf, pageWith } from '../support/pages.js';

const SEEDED = { seed: 8583, numRuns: 300 };

const seriesByFamily = (page) => Object.fromEntries(censusOf(page).families.map((f) => [f.name, f.series]));
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

function inChunks(page, size) {
  const census = createCensus();
  for (const chunk of chunksOf(page, size)) census.write(chunk);
  return census.end();
}

t.test('a family is what a TYPE line declares', async (t) => {
  const page = `# TYPE wait histogram
wait_bucket{le="1"} 1
wait_sum 2
wait_count 3
# TYPE bytes gauge
bytes 1
bytes_count 1
# TYPE bytes_total counter
bytes_total 1
# TYPE hits counter
hits_total 1 1.5 # {trace="a b"} 1
hits_created 1
loose_sum 1
loose_count 1
# TYPE unused gauge
# TYPE "my.size" gauge
{"my.size", "a.b"="c"} 1
{"my.size"} 1
`;
  t.strictSame(seriesByFamily(page), {
    wait: 3,
    hits: 2,
    'my.size': 2,
    bytes: 1,
    bytes_count: 1,
    bytes_total: 1,
    loose_count: 1,
    loose_sum: 1,
  });
});

t.test('lines that are not samples are counted, and add no label values', async (t) => {
  const bad = [
    'a',
    'a{x="2"}',
    'a{x="3"} one',
    'a{x=4} 1',
    'a{x="5} 1',
    'a 1 2 3',
    '9a 1',
    'a 1.2.3',
    'a 1e',
    '{} 1',
  ];
  const census = censusOf(lines(10, () => 'a{x="1"} -.5e+3') + bad.join('\n') + '\n');
  t.match(census, { series: 10, malformed: { lines: 10, firstLine: 11 } });
  t.strictSame(census.families[0].labels, [{ name: 'x', values: 1, examples: ['1'] }]);
  t.equal(censusOf('a 1\na{x="2"} one\na{x="2"} 1\n').families[0].labels[0].values, 1, 'nor hide one');
});

t.test('a value is the same however its line is spaced', async (t) => {
  t.equal(censusOf('a{x="1"} 1\na { x = "1" , } 1\n').families[0].labels[0].values, 1);
});

t.test('a page that breaks off is a lower bound', async (t) => {
  t.match(censusOf('a 1\na{x="1"} 1\na{x="2'), { series: 2, truncated: true });
  t.notOk(censusOf('a 1\na 2').truncated, 'a missing final newline is no break');
  const census = createCensus();
  census.write(Buffer.from('go_threads 8\ngo_goroutines 1'));
  t.strictSame(
    census.end({ truncated: true }).vitals,
    { threads: 8, runtime: 'go' },
    'half a number is not read',
  );
});

t.test('label values are exact up to the bound, and within 2% past it', async (t) => {
  const labelOf = (count) => censusOf(lines(count, (n) => `a{id="${n}"} 1`).repeat(2)).families[0].labels[0];
  t.match(labelOf(LIMITS.exactValues), { values: LIMITS.exactValues, estimated: undefined });
  for (const count of [LIMITS.exactValues + 50, 60_000, 300_000]) {
    const { values, estimated } = labelOf(count);
    t.ok(estimated && Math.abs(values / count - 1) < 0.02, `${values} for ${count}`);
  }
});

t.test('a poll keeps labels only for large families', async (t) => {
  const { families } = censusOf(`small{x="1"} 1\n${pageWith(100)}`, { labels: 'large' });
  const named = (name) => families.find((family) => family.name === name);
  t.strictSame(named('small').labels, []);
  t.match(named('reflector_lists_total').labels, [{ name: 'name', values: 100, examples: [/^object_/] }]);
});

t.test('vitals are read under their old and new names', async (t) => {
  const old = `go_memstats_next_gc_bytes 5e+07
kubelet_running_pod_count 7
kubernetes_build_info{gitVersion="v1.10.7",major="1"} 1
deployment_depth 4
process_open_fds NaN
`;
  t.strictSame(censusOf(old).vitals, {
    heapBytes: 2.5e7,
    runtime: 'go',
    version: 'v1.10.7',
    runningPods: 7,
    queueDepths: [['deployment', 4]],
  });
  const recent = `${old}go_gc_heap_live_bytes 2e+07
kubelet_running_pods 8
kubernetes_build_info{git_version="v1.30.0"} 1
workqueue_depth{name="job"} 2
leader_election_master_status{name="kube-controller-manager"} 0
kubelet_http_inflight_requests{method="GET",path="exec"} 1
kubelet_http_inflight_requests{method="POST",path="exec"} 2
`;
  t.strictSame(censusOf(recent).vitals, {
    heapBytes: 2e7,
    runtime: 'go',
    leases: ['kube-controller-manager'],
    version: 'v1.30.0',
    runningPods: 8,
    inflight: [['exec', 3]],
    leader: false,
    queueDepths: [['job', 2]],
  });
  const cadvisor =
    'container_memory_rss{id="/"} 9\ncontainer_memory_rss{id="/system.slice/kubelet.service"} 5 1700000\n';
  t.strictSame(censusOf(cadvisor).vitals, { residentBytes: 5 });
});

t.test('past a limit, what was counted so far is kept', async (t) => {
  const pages = {
    'a line of more than': `a{x="${'x'.repeat(LIMITS.lineBytes)}"} 1\n`,
    'a name of more than': `${'a'.repeat(LIMITS.nameBytes + 1)} 1\n`,
    '20,000 families': lines(LIMITS.families, (n) => `f${n} 1`),
    '256 labels': `a{${Array.from({ length: 257 }, (_, n) => `l${n}=""`)}} 1\n`,
    '100,000 labels': lines(LIMITS.labels + 1, (n) => `a{l${n}=""} 1`),
    '2,000,000 label values': lines(
      16_000,
      (n) => `a{${Array.from({ length: 126 }, (_, l) => `l${l}="${n}"`)}} 1`,
    ),
  };
  for (const [message, page] of Object.entries(pages)) {
    const census = createCensus();
    t.throws(() => census.write(Buffer.from(`up 1\n${page}`)), { failure: 'too-large', message }, message);
    t.match(census.end({ truncated: true }), { truncated: true });
    t.ok(census.end({ truncated: true }).families.some(({ name }) => name === 'up'));
  }
});

const SUFFIXES = { gauge: [''], summary: ['', '_sum', '_count'], histogram: ['_bucket', '_sum', '_count'] };
const NAMES = [
  'a',
  'ab',
  'a:b',
  '__proto__',
  'constructor',
  'a_long_name_of_a_family',
  'a_long_name_of_a_familz',
];
const labelValue = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'a"\\\n},# =é\u001b😀n'), maxLength: 6 }),
  fc.nat(20).map((n) => `${'-'.repeat(n)}x${'-'.repeat(20 - n)}`),
);
const sample = fc.record({
  suffix: fc.nat(2),
  labels: fc.uniqueArray(fc.tuple(fc.constantFrom('x', 'xy', '__proto__', 'a_long_label'), labelValue), {
    selector: ([name]) => name,
  }),
  blank: fc.constantFrom('', '', '', ' ', '\t '),
  comma: fc.boolean(),
  rest: fc.constantFrom('1', 'NaN', '+Inf', '-1.5e-07 1700000000000', '0 # {a="b"} 1', '2\r'),
});
const families = fc.uniqueArray(
  fc.record({
    name: fc.constantFrom(...NAMES),
    type: fc.constantFrom(...Object.keys(SUFFIXES)),
    samples: fc.array(sample, { minLength: 1 }),
  }),
  { selector: ({ name }) => name },
);

function render({ name, type, samples }) {
  const escape = (value) => value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  const line = ({ suffix, labels, blank, comma, rest }) => {
    const pairs = labels
      .map(([label, value]) => `${label}${blank}=${blank}"${escape(value)}"${blank}`)
      .join(`,${blank}`);
    const braces = pairs ? `{${pairs}${comma ? ',' : ''}}` : comma ? '{}' : '';
    return `${blank}${name}${SUFFIXES[type][suffix] ?? ''}${blank}${braces} ${rest}\n`;
  };
  return `# HELP ${name} {"x"} 1\n# TYPE ${name} ${type}\n\n${samples.map(line).join('')}`;
}

/** The reference count, taken from what a page was made of and not from its text. */
function referenceCount({ name, samples }) {
  const values = new Map();
  for (const [label, value] of samples.flatMap(({ labels }) => labels)) {
    values.set(label, (values.get(label) ?? new Set()).add(value));
  }
  return { name, series: samples.length, values };
}

t.test('generated pages agree with the reference count, however they are split', async (t) => {
  const property = fc.property(families, fc.integer({ min: 1, max: 300 }), (made, size) => {
    const page = made.map(render).join('');
    const census = censusOf(page);
    const agrees = made.map(referenceCount).every(({ name, series, values }) => {
      const family = census.families.find((each) => each.name === name);
      const labelAgrees = (label) =>
        label.values === values.get(label.name).size &&
        label.examples.every((each) => values.get(label.name).has(each));
      return (
        family.series === series && family.labels.length === values.size && family.labels.every(labelAgrees)
      );
    });
    const whole = census.families.length === made.length && !census.malformed;
    return agrees && whole && JSON.stringify(inChunks(page, size)) === JSON.stringify(census);
  });
  t.doesNotThrow(() => fc.assert(property, SEEDED));
});

t.test('pages that are read in turns do not disturb each other', async (t) => {
  const pages = [pageWith(300), pageWith(20)];
  const readers = pages.map((page) => ({ chunks: chunksOf(page, 777), census: createCensus() }));
  for (let turn = 0; turn * 777 < pages[0].length; turn++) {
    for (const { chunks, census } of readers) census.write(chunks.next().value ?? Buffer.of());
  }
  t.equal(
    JSON.stringify(readers.map(({ census }) => census.end())),
    JSON.stringify(pages.map((page) => censusOf(page))),
  );
});
