// The zoo: real programs under a steady load, each of which either leaks or is a healthy twin of one that does.
// A case has a `name`, a `program`, its `behaviour`, and for a leak the `cause` and `culprit` that should be named.

const HEAP = { cause: 'heap-leak' };
const NATIVE = { cause: 'unexplained-growth', culprit: 'native memory' };
const BUFFERS = { cause: 'unexplained-growth', culprit: 'buffers' };
// Python's page says nothing of its heap.
const RESIDENT = { cause: 'unexplained-growth', culprit: 'resident memory' };
const TASKS = { cause: 'goroutine-leak' };
const DESCRIPTORS = { cause: 'connection-leak' };
const SERIES = { cause: 'series-leak' };

/**
 * `cache` is full after a fifth of the run, and replaces its oldest entry from then on. `sawtooth` empties itself ten
 * times. `warm-up` is a cache with random keys, which is 78% full after a quarter of the run and 95% after half.
 */
const TWINS = { steady: {}, cache: {}, sawtooth: {}, 'warm-up': {} };

/** As in a container with a limit of 768 MiB: the heap starts small, and may take half. */
const IN_CONTAINER = ['-XX:MaxRAM=768m', '-XX:MaxRAMPercentage=50'];
/** So much heap that its old generation is not collected within the run. */
const ROOMY = ['-Xms384m', '-Xmx384m', '-Xmn32m'];
/** What the report then advises: `jcmd PID GC.run`, which is the same call. */
const COLLECTED = '-Dshop.collectSeconds=20';
/** As ZGC's guide advises. Without it, ZGC's resident memory grows for long with no leak. */
const PRETOUCHED = ['-Xms160m', '-Xmx160m', '-XX:+AlwaysPreTouch'];
const [G1, SERIAL, ZGC] = ['-XX:+UseG1GC', '-XX:+UseSerialGC', '-XX:+UseZGC'];

function group(prefix, shared, behaviours) {
  return Object.entries(behaviours).map(([behaviour, expected]) => ({
    name: `${prefix}-${behaviour}`,
    behaviour,
    ...shared,
    ...expected,
  }));
}

const node = (client) => ({ program: 'node', client });
const jvm = (client, ...flags) => ({ program: 'jvm', client, flags });
const dotnet = (client) => ({ program: 'dotnet', client });

export const CASES = [
  group(
    'go',
    { program: 'go' },
    { ...TWINS, map: HEAP, mmap: NATIVE, goroutines: TASKS, descriptors: DESCRIPTORS, series: SERIES },
  ),
  group('node', node('prom-client'), {
    ...TWINS,
    map: HEAP,
    listeners: HEAP,
    closure: HEAP,
    timers: HEAP,
    buffers: BUFFERS,
    descriptors: DESCRIPTORS,
    series: SERIES,
  }),
  group('node-otel', node('opentelemetry'), { ...TWINS, map: HEAP, listeners: HEAP, series: SERIES }),
  group('node-workers', node('workers'), { cache: {}, map: HEAP }),
  group(
    'python',
    { program: 'python' },
    { ...TWINS, map: RESIDENT, malloc: RESIDENT, descriptors: DESCRIPTORS, series: SERIES },
  ),
  group('jvm-g1', jvm('client_java', G1, ...IN_CONTAINER), {
    ...TWINS,
    map: HEAP,
    'thread-local': HEAP,
    malloc: NATIVE,
    buffers: BUFFERS,
    threads: TASKS,
  }),
  group('jvm-serial', jvm('client_java', SERIAL, ...IN_CONTAINER), {
    ...TWINS,
    'thread-local': HEAP,
    listeners: HEAP,
    malloc: NATIVE,
    deflaters: NATIVE,
  }),
  group('jvm-zgc', jvm('client_java', ZGC, ...PRETOUCHED), { ...TWINS, map: HEAP, malloc: NATIVE }),
  group('jvm-zgc-untouched', jvm('client_java', ZGC, ...IN_CONTAINER), { cache: {}, map: HEAP }),
  group('jvm-micrometer', jvm('micrometer', G1, ...IN_CONTAINER), { cache: {}, listeners: HEAP }),
  group('jvm-otel', jvm('opentelemetry', SERIAL, ...IN_CONTAINER), { cache: {}, map: HEAP, threads: TASKS }),
  group('jvm-roomy', jvm('client_java', SERIAL, ...ROOMY), {
    cache: {},
    'stale-gauge': HEAP,
    malloc: NATIVE,
  }),
  group('jvm-collected', jvm('client_java', G1, ...ROOMY, COLLECTED), { cache: {}, 'thread-local': HEAP }),
  group('dotnet', dotnet('prometheus-net'), {
    ...TWINS,
    map: HEAP,
    listeners: HEAP,
    malloc: NATIVE,
    threads: TASKS,
    descriptors: DESCRIPTORS,
  }),
  group('dotnet-otel', dotnet('opentelemetry'), { cache: {}, map: HEAP, malloc: NATIVE }),
  group(
    'etcd',
    { program: 'etcd' },
    { compacted: {}, 'never-compacted': { ...HEAP, culprit: 'uncompacted revisions' } },
  ),
  group('prometheus', { program: 'prometheus' }, { steady: {}, churn: { ...HEAP, culprit: 'head series' } }),
  group('alertmanager', { program: 'alertmanager' }, { steady: {}, 'new-alerts': HEAP }),
].flat();
