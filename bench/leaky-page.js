// A simulated /metrics page with the shape of the series-leak incident: 24 series for each leaked reflector.

export const INCIDENT_REFLECTORS = 8583;

const SUMMARIES = ['items_per_list', 'items_per_watch', 'list_duration_seconds', 'watch_duration_seconds'];
const COUNTERS = ['lists_total', 'short_watches_total', 'watches_total'];
const OBJECTS = ['default___default_token_h4x2q', 'jobs___runner_token_m8c5w', 'jobs___runner_config'];
const BUCKETS = ['0.005', '0.025', '0.1', '0.5', '2.5', '10', '+Inf'];

const header = (name, type) => `# HELP ${name} A simulated ${type}.\n# TYPE ${name} ${type}\n`;

function summary(name, label, index) {
  // Most leaked reflectors are idle, and an idle summary has no quantiles.
  const value = index % 5 === 0 ? (index / 70_001).toFixed(9) : 'NaN';
  const quantiles = ['0.5', '0.9', '0.99'].map((q) => `${name}{${label},quantile="${q}"} ${value}\n`);
  const sum = ((index % 977) / 7).toFixed(9);
  return `${quantiles.join('')}${name}_sum{${label}} ${sum}\n${name}_count{${label}} ${index % 211}\n`;
}

function histogram(name, label) {
  const buckets = BUCKETS.map((le, index) => `${name}_bucket{${label},le="${le}"} ${100 * index}\n`);
  return `${buckets.join('')}${name}_sum{${label}} 12.5\n${name}_count{${label}} 600\n`;
}

/** 100 KB in 70 families, as on a healthy kubelet. */
function* ordinaryFamilies(reflectors) {
  const gauges = {
    go_goroutines: 312,
    go_memstats_next_gc_bytes: 6e7 + 5e5 * reflectors,
    go_threads: 27,
    kubelet_running_pods: 23,
    process_open_fds: 58,
    process_resident_memory_bytes: 1.1e8 + 3e5 * reflectors,
    process_start_time_seconds: 1_767_000_000,
  };
  for (const [name, value] of Object.entries(gauges)) yield `${header(name, 'gauge')}${name} ${value}\n`;
  for (let index = 0; index < 53; index++) {
    const name = `kubelet_simulated_part${index}_bytes`;
    yield `${header(name, 'gauge')}${name} ${1000 * index}\n`;
  }
  for (let index = 0; index < 10; index++) {
    const name = `kubelet_simulated_step${index}_duration_seconds`;
    yield header(name, 'histogram');
    for (let step = 0; step < 11; step++) yield histogram(name, `operation_type="simulated_call_${step}"`);
  }
}

/** The page, in pieces. With no reflectors it is a healthy one. */
export function* leakyPage(reflectors) {
  yield* ordinaryFamilies(reflectors);
  if (reflectors === 0) return;
  // Multiplying by a prime scatters the suffixes without repeating one.
  const labels = Array.from(
    { length: reflectors },
    (_, index) => `name="object___${OBJECTS[index % OBJECTS.length]}__${(index * 104_729) % 1_000_000}"`,
  ).sort();
  const families = [
    ...SUMMARIES.map((name) => [name, 'summary']),
    ...COUNTERS.map((name) => [name, 'counter']),
    ['last_resource_version', 'gauge'],
  ];
  for (const [suffix, type] of families) {
    const name = `reflector_${suffix}`;
    const plain = (_, label, index) => `${name}{${label}} ${index % 499}\n`;
    const series = type === 'summary' ? summary : plain;
    yield header(name, type) + labels.map((label, index) => series(name, label, index)).join('');
  }
}
