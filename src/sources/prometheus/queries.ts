import { runtimeOf } from '../../model/clients.js';
import { gaugeOf } from '../../model/signals.js';
import { MINUTE } from '../../model/units.js';
import { VITAL_LABELS, VITAL_METRICS } from '../../formats/vitals.js';
import { matchers, type Job, type Selectors } from './scope.js';
import { LOOK_BACK_DELTA } from './steps.js';
import type { Queries } from './table.js';

// Every query takes a `max`, which folds the copies that replicas of Prometheus make.

/** One lost scrape is not a hang, so every scrape of this long must have failed. */
const HANG_SECONDS = 3 * MINUTE;
/** Gateways commonly refuse a request line of over 8 KiB. */
const MAX_QUERY_LENGTH = 6000;
/** The label that carries a vital's name through `or`, which ignores `__name__`. */
export const VITAL_NAME = 'vital';
/** These tell apart the samples that a vital adds up, so they must not be folded. */
const PART_LABELS = [
  'method, long_running, server_type, group, version, resource, subresource, scope',
  'pid, worker, worker_id, go_memory_type, jvm_thread_daemon, jvm_thread_state',
].join(', ');
const START_TIMES = gaugeOf('startTime').sources.map(({ metric }) => metric);

export type TargetQuery = 'failing' | 'seconds' | 'series' | 'vitals';
export type ContainerQuery = 'up' | 'memory' | 'workingSet' | 'swap' | 'started' | 'runtime';

/** Over a long step, the lowest sample: that is what the history keeps, and garbage comes and goes above it. */
function floor(series: string, step: number): string {
  return step > LOOK_BACK_DELTA ? `min_over_time(${series}[${step}s])` : series;
}

function idLabels({ name }: Job): string {
  return name === undefined ? 'node, instance' : 'namespace, pod, instance';
}

function vitalsOf({ component }: Job): string[] {
  // cAdvisor's series are read as containers, and only a controller-manager's queues say anything.
  const unwanted = component === 'controller-manager' ? /^container_/ : /^(?:container|workqueue)_/;
  const wanted = VITAL_METRICS.filter((metric) => !unwanted.test(metric));
  return component === 'process' ? wanted : wanted.filter((metric) => (runtimeOf(metric) ?? 'go') === 'go');
}

/** Asks for each metric by its name, in as few queries as their length allows. */
function vitalQueries(job: Job, step: number): string[] {
  const batches: string[] = [];
  for (const metric of vitalsOf(job)) {
    const series = `${metric}{${job.matchers}}`;
    const term = `label_replace(${START_TIMES.includes(metric) ? series : floor(series, step)},"${VITAL_NAME}","${metric}","${VITAL_NAME}",".*")`;
    const joined = `${batches.at(-1) ?? ''} or ${term}`;
    if (batches.length > 0 && new URLSearchParams({ joined }).toString().length <= MAX_QUERY_LENGTH)
      batches[batches.length - 1] = joined;
    else batches.push(term);
  }
  const labels = [idLabels(job), VITAL_NAME, ...VITAL_LABELS, PART_LABELS].join(', ');
  return batches.map((batch) => `max by (${labels}) (${batch})`);
}

export function upQuery(job: Job): string {
  return `max by (${idLabels(job)}) (up{${job.matchers}})`;
}

export function targetQueries(job: Job, step: number): Queries<TargetQuery> {
  const by = `max by (${idLabels(job)})`;
  const recent = `up{${job.matchers}}[${HANG_SECONDS}s]`;
  return {
    failing: `${by} (max_over_time(${recent})) == 0 and ${by} (count_over_time(${recent})) > 1`,
    seconds: `${by} (scrape_duration_seconds{${job.matchers}})`,
    series: `${by} (scrape_samples_scraped{${job.matchers}})`,
    vitals: vitalQueries(job, step),
  };
}

/** For data without `scrape_samples_scraped`. Costly, as it touches every series. */
export function storedSeriesQuery(job: Job): string {
  return `count by (${idLabels(job)}) ({${matchers('__name__=~".+"', job.matchers)}})`;
}

export function containerQueries({ cadvisor }: Selectors, step: number): Queries<ContainerQuery> {
  const select = (metric: string, more = ''): string => `${metric}{${matchers(cadvisor, more)}}`;
  const ofNode = (series: string): string => `max by (node, instance) (${series})`;
  const ofContainer = (series: string): string =>
    `max by (node, instance, namespace, pod, container, id) (${series})`;
  const inPods = (metric: string): string => select(metric, 'pod!="", container!~"POD|"');
  // Not the containers that came and went within a long step.
  const memory = (series: string): string =>
    ofContainer(step > LOOK_BACK_DELTA ? `${floor(series, step)} and ${series}` : series);
  const [rss, workingSet] = [inPods('container_memory_rss'), inPods('container_memory_working_set_bytes')];
  const runtime = select('container_memory_rss', 'id=~"/(system|runtime).slice/(containerd|crio).service"');
  return {
    up: ofNode(select('up')),
    memory: `${memory(rss)} > 0 or ${memory(workingSet)}`,
    // Only where it stands well above the rest, as tmpfs and shared memory make it.
    workingSet: `${ofContainer(workingSet)} > 1.15 * ${ofContainer(rss)}`,
    swap: `${memory(inPods('container_memory_swap'))} > 0`,
    started: ofContainer(inPods('container_start_time_seconds')),
    runtime: ofNode(floor(runtime, step)),
  };
}
