// Rules-only mode: growth in the gauges that Prometheus scrapes from the processes themselves.
import { type Job, JOB_COMPONENTS, type JobSelector } from '../model/alerting-settings.js';
import type { Query, RecordedStep, RuleQuery } from '../model/guide.js';
import { MiB } from '../model/units.js';
import {
  BYTES_PER_POD,
  floorNames,
  type FloorSeries,
  type Growth,
  growthNames,
  KNOWN_LOAD,
  type KnownLoad,
  steadyGrowth,
  windowOf,
} from './growth.js';
import { floorOf, indent, withLabel } from './text.js';

/** A gauge, and how fast it may grow. */
export interface ScrapedGauge {
  metric: string;
  matchers?: string;
  /** `sum` adds up the gauge's series. */
  aggregate?: 'sum';
  /** `max` takes the highest value of each window, for a gauge that reads 0 when a scrape fails. */
  pick?: 'max';
  /** Without this, it is read from both of these and from every job. */
  only?: KnownLoad;
  step: number;
  /** The gauge's units in one unit of the threshold. */
  scale?: number;
  perPod: number;
}

const JOBS: Record<KnownLoad, Job> = { kubelet: 'kubelet', 'controller-manager': 'controllerManager' };

/** Recorded for each replica of each job, with all its labels: its floor now. */
const JOB_FLOOR = 'job:kubeleak_floor:scraped';

function floorSeries({ cluster, select }: Query): FloorSeries {
  return {
    level: 'replica',
    checksYesterday: true,
    labels: `${cluster}, job, instance, node`,
    pods: select('kubelet', 'kubelet_running_pods'),
  };
}

/** A controller-manager's series do not name its node, so its address stands in. */
function withNode(promql: string, component: KnownLoad): string {
  return component === 'kubelet' ? promql : `label_replace(${promql}, "node", "$1", "instance", "(.*)")`;
}

/** Its value is in the threshold's unit, and a silent target holds it. */
export function scrapedGrowth(query: RuleQuery, gauge: ScrapedGauge): Growth {
  const { check, cluster, select, allJobs } = query;
  const { metric, matchers, aggregate = 'max', pick, only, step } = gauge;
  const series = floorSeries(query);
  const components = only ? [only] : KNOWN_LOAD;
  const floor = (job: Job | JobSelector, ago: number): string =>
    floorOf(select(job, metric, matchers), windowOf(step), ago, pick);
  const floorOn = (component: KnownLoad, ago: number): string =>
    withNode(floor(JOBS[component], ago), component);
  const each = (promql: string): string => `${aggregate} by (${series.labels}) (${indent(promql)})`;

  const known = steadyGrowth(query, series, {
    ...gauge,
    components,
    growing: (minGrowth) =>
      components.map((component) => {
        const labels = `${cluster}, ${component === 'kubelet' ? 'node' : 'instance'}`;
        const level = (ago: number): string => `${aggregate} by (${labels}) (${floor(JOBS[component], ago)})`;
        return {
          expr: `${each(floorOn(component, 0))}\nunless on (${labels}) ${level(0)}\n- ${level(step)} < ${minGrowth}`,
          labels: { component },
        };
      }),
    earlier: (ago, ifGrowing) =>
      each(
        components
          .map((component) => floorOn(component, ago) + (component === 'kubelet' ? ` ${ifGrowing}` : ''))
          .join('\nor ') + (only ? '' : allJobs((job) => `\nor ${floor(job, ago)}`)),
      ),
  });
  const { continues } = growthNames(series);
  const holds: RecordedStep[] = [
    { record: continues, expr: floorNames(series).now },
    // With no `check`, since a process that cannot be scraped holds them all.
    ...KNOWN_LOAD.map((component) => ({
      record: continues,
      expr: withNode(`${select(JOBS[component], 'up')} == 0`, component),
      labels: { component },
    })),
  ];
  // The empty start is for when there is no job.
  const ofJobs = `vector(0) < 0${allJobs((job) => `\nor ${floor(job, 0)}`)}`;
  return {
    when: known.when,
    holdWhile: `${continues}{check=~"${check}|"}`,
    steps: [
      ...known.steps,
      ...(only ? [] : [{ record: JOB_FLOOR, expr: ofJobs, labels: { check }, stage: 'floors' } as const]),
      ...[...holds, ...(only ? [] : jobSteps(query))].map((step) => ({ ...step, stage: 'growth' }) as const),
    ],
  };
}

/** `scrapedGrowth` for a gauge in bytes, with its threshold in MiB an hour. */
export function scrapedMemoryGrowth(
  query: RuleQuery,
  metric: string,
  step: number,
  only?: KnownLoad,
): Growth {
  return scrapedGrowth(query, { metric, only, step, scale: MiB, perPod: BYTES_PER_POD });
}

/** The least that a job's gauge must grow, over three steps and since yesterday, as a ratio. */
const MIN_JOB_GROWTH = 1.1;

/**
 * The load of a job is not known, and its noise may pass any fixed rate three times in a row. So its growth must also
 * be even, and a share of its size. Each replica is judged alone, and replicas that leak alike give one alert.
 */
function jobSteps(query: Query): RecordedStep[] {
  const { cluster, select, jobs } = query;
  const series = floorSeries(query);
  const { ago1, ago2, ago3, yesterday } = floorNames(series);
  const { rate, slowest, continues } = growthNames(series);
  const [named, now] = ['job:kubeleak_floor:named', 'job:kubeleak_floor:now'];
  const [total, even] = ['job:kubeleak_growth:total', 'job:kubeleak_growth:even'];
  const replica = `on (${series.labels}, check)`;
  const byJob = (promql: string): string =>
    `label_replace(${withLabel(`max by (${cluster}, target, check) (${promql})`, 'component', 'process')}, "component", "$1", "target", "(${JOB_COMPONENTS.join('|')})")`;
  const names = jobs((job) => `\nor ${withLabel(select(job, JOB_FLOOR), 'target', job.name)}`);
  const steps = [`${now} - ${ago1}`, `${ago1} - ${ago2}`, `${ago2} - ${ago3}`];
  const ownSteps = {
    [named]: `max by (${series.labels}, target, check) (\nvector(0) < 0${names}\n)`,
    [now]: `max without (target) (${named})`,
    [total]: `${now} - ${ago3}\nand ${now} > ${ago3} * ${MIN_JOB_GROWTH}\nunless ${now} < ${yesterday} * ${MIN_JOB_GROWTH}`,
    [even]: [`${total} / 3`, ...steps.map((step) => `${step} > ${total} / 4`)].join('\nand '),
  };
  // From here on, a job is a process like any other.
  const results = {
    [continues]: byJob(`${named} unless ${replica} ${now} - ${ago1} < ${now} / 100`),
    [rate]: byJob(`${named} * 0 + ${replica} group_left () ${even}`),
    [slowest]: `${rate}{of="job"}`,
  };
  return [
    ...Object.entries(ownSteps).map(([record, expr]) => ({ record, expr })),
    ...Object.entries(results).map(([record, expr]) => ({ record, expr, labels: { of: 'job' } })),
  ];
}
