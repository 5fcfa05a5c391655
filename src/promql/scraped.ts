import type { Job } from '../model/alerting-settings.js';
import type { RuleQuery } from '../model/guide.js';
import { MiB, MINUTE } from '../model/units.js';
import {
  BYTES_PER_POD,
  climbing,
  climbingEvenly,
  CONTROLLER_SHARE,
  evenClimbReads,
  floorOf,
  type Climbing,
} from './climb.js';
import { labelsOf } from './series.js';
import { duration, indent, withLabel } from './text.js';

// Rules-only mode: growth in the gauges that Prometheus scrapes from the processes themselves.

type Known = 'kubelet' | 'controller-manager';

/** A gauge, and how fast it may grow. */
export interface ScrapedClimb {
  metric: string;
  matchers?: string;
  /** `sum` adds up the gauge's series. */
  aggregate?: 'sum';
  /** `max` takes the highest value of each window, for a gauge that reads 0 when a scrape fails. */
  pick?: 'max';
  /** Without this, it is read from both of these and from every job. */
  only?: Known;
  step: number;
  /** The gauge's units in one unit of the threshold. */
  scale?: number;
  perPod: number;
}

const windowOf = ({ step }: ScrapedClimb): number => Math.min(step / 4, 30 * MINUTE);
const perHourOf = ({ threshold }: RuleQuery, { scale }: ScrapedClimb): string =>
  scale ? `${threshold} * ${scale}` : threshold;

/** Its value is in the threshold's unit, and a silent target holds it. */
export function scrapedClimb(query: RuleQuery, climb: ScrapedClimb): Climbing {
  const { only, scale } = climb;
  const known: Known[] = only ? [only] : ['kubelet', 'controller-manager'];
  const parts = [
    ...known.map((component) => inComponent(query, climb, component)),
    ...(only ? [] : [inJobs(query, climb)]),
  ];
  const any = (key: 'when' | 'holdWhile'): string => parts.map((part) => part[key]).join('\nor ');
  return {
    when: `max by (${labelsOf(query, 'process')}) (${indent(any('when'))})${scale ? ` / ${scale}` : ''}`,
    holdWhile: any('holdWhile'),
    ...(!only && { reads: { record: FLOORS, expr: jobFloors(query, climb) } }),
  };
}

/** `scrapedClimb` for a gauge in bytes, with its threshold in MiB an hour. */
export function memoryClimb(query: RuleQuery, metric: string, step: number, only?: Known): Climbing {
  return scrapedClimb(query, { metric, only, step, scale: MiB, perPod: BYTES_PER_POD });
}

function inComponent(query: RuleQuery, climb: ScrapedClimb, component: Known): Climbing {
  const { cluster, select } = query;
  const { metric, matchers, aggregate = 'max', step, perPod } = climb;
  const kubelet = component === 'kubelet';
  const job: Job = kubelet ? 'kubelet' : 'controllerManager';
  const labels = `${cluster}, ${kubelet ? 'node' : 'instance'}`;
  const podLabels = kubelet ? labels : cluster;
  const pods = select('kubelet', 'kubelet_running_pods');
  const { when, holdWhile } = climbing({
    level: floorOf(`${aggregate} by (${labels})`, select(job, metric, matchers), windowOf(climb), climb.pick),
    labels,
    step,
    perHour: perHourOf(query, climb),
    pods: {
      level: floorOf(`${kubelet ? 'max' : 'sum'} by (${podLabels})`, pods, windowOf(climb)),
      labels: podLabels,
      each: kubelet ? perPod : perPod * CONTROLLER_SHARE,
    },
  });
  const named = (promql: string): string =>
    // A controller-manager's series do not name its node, so its address stands in.
    withLabel(
      kubelet ? promql : `label_replace(${indent(promql)}, "node", "$1", "instance", "(.*)")`,
      'component',
      component,
    );
  return { when: named(when), holdWhile: named(`${holdWhile}\nor ${select(job, 'up')} == 0`) };
}

/** Recorded for each replica of each job, by `gauge` and `ago`. Written out in one rule, they would pass VictoriaMetrics's 16 KiB. */
const FLOORS = 'replica:kubeleak_gauge:floor';

function jobFloors({ cluster, select, jobs }: RuleQuery, climb: ScrapedClimb): string {
  const floors = jobs((job) => {
    const level = floorOf('', select(job, climb.metric), windowOf(climb), climb.pick);
    const all = evenClimbReads(climb.step).map((ago) => withLabel(level(ago).trim(), 'ago', duration(ago)));
    return `\nor ${withLabel(withLabel(all.join(' or '), 'target', job.name), 'component', job.component)}`;
  });
  // The empty start is for when there is no job.
  return withLabel(
    `max by (${cluster}, component, target, instance, ago) (\nvector(0) < 0${floors}\n)`,
    'gauge',
    climb.metric,
  );
}

/** Each replica is judged alone, and the job is the subject, so that replicas that leak alike give one alert. */
function inJobs(query: RuleQuery, climb: ScrapedClimb): Climbing {
  const by = `max by (${query.cluster}, component, target, instance)`;
  const { when, holdWhile } = climbingEvenly({
    level: (ago) => `${by} (${FLOORS}{gauge="${climb.metric}", ago="${duration(ago)}"})`,
    step: climb.step,
    perHour: perHourOf(query, climb),
  });
  return { when: `(${indent(when)})`, holdWhile: `(${holdWhile})` };
}
