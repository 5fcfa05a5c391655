import type { Alert, Evidence, RuleQuery, Condition, Runbook } from '../../model/guide.js';
import { METRICS, OTHER_FAMILY, type MetricDefinition } from '../../model/metrics.js';
import { DAY, HOUR, MiB } from '../../model/units.js';
import { BYTES_PER_POD, KNOWN_LOAD, steadyGrowth, windowOf } from '../../promql/growth.js';
import { labelsOf, own } from '../../promql/series.js';
import { floorOf } from '../../promql/text.js';
import { COMPARE_HEAPS, COUNT_SERIES, NODE_AT_RISK, RESTART, UPGRADE } from '../../causes/advice/steps.js';

// Growth that is too slow for a cause's alert, or whose cause has not been named.

interface Trend {
  metric: MetricDefinition;
  matchers?: string;
  /** The metric's units in one unit of the threshold. */
  scale?: number;
  perPod: number;
}

const MEMORY: Trend = { metric: METRICS.residentMemory, scale: MiB, perPod: BYTES_PER_POD };
const SERIES: Trend = { metric: METRICS.series, matchers: 'path="/metrics"', perPod: 20 };

/** The threshold and the value are growth in a day. The three steps add up to whole days, which cancels daily cycles. */
function growsDaily(query: RuleQuery, { metric, matchers, scale, perPod }: Trend, step: number): Condition {
  const labels = labelsOf(query, 'process');
  const gauge = own(
    query,
    metric,
    [`component=~"${KNOWN_LOAD.join('|')}"`, matchers].filter(Boolean).join(', '),
  );
  const level = (ago: number): string => `max by (${labels}) (${floorOf(gauge, windowOf(step), ago)})`;
  return steadyGrowth(
    query,
    { level: 'process', labels, pods: own(query, METRICS.pods), checksYesterday: false },
    {
      step,
      scale,
      per: DAY,
      perPod,
      components: KNOWN_LOAD,
      growing: (minGrowth) => [{ expr: `${level(0)}\nunless ${level(0)}\n- ${level(step)} < ${minGrowth}` }],
      earlier: (ago, ifGrowing) => `${level(ago)} ${ifGrowing}`,
    },
  );
}

function memoryRunbook(span: string): Runbook {
  return {
    meaning: `Resident memory has grown all through the last ${span}, and new pods do not explain it. Either kubeleak has named no cause, or the leak is too slow for that cause's own alert; the description then names it.`,
    impact: `There is time, but it adds up in a process that runs for months. ${NODE_AT_RISK}`,
    diagnosis: [
      {
        text: 'Open the node dashboard over 7 days, and see what grows with the memory: heap, goroutines, descriptors, threads or series.',
      },
      COMPARE_HEAPS,
    ],
    mitigation: [RESTART, UPGRADE],
  };
}

const NAMED_CAUSE: Evidence = {
  query: (subject) => `group by (cause) (${METRICS.finding.name}{${subject}})`,
  say: 'kubeleak has found a slow {{ .Labels.cause }} in it.',
};

const common = { severity: 'warning', for: '1h', scope: 'process' } as const;

export const seriesGrowthWeek: Alert = {
  ...common,
  name: 'KubeleakSeriesGrowthWeek',
  threshold: { default: 200, unit: 'series a day' },
  precedence: { rank: 30, quietFor: '2d' },
  summary: 'The metrics page of a process has grown all week.',
  description: 'has added metric series all week, lately {{ $value | humanize }} a day.',
  evidence: [
    {
      query: (subject) => {
        const families = `${METRICS.familySeries.name}{${subject}, family!="${OTHER_FAMILY}"}`;
        return `max by (family) (${families}) - max by (family) (${families} offset 2d) > 0`;
      },
      say: 'The family that grew most is {{ .Labels.family }}.',
    },
  ],
  condition: (query) => growsDaily(query, SERIES, 2 * DAY),
  runbook: {
    meaning:
      'The number of series on `/metrics` has grown for six days, more slowly than `KubeleakSeriesLeak` alerts on, and new pods do not explain it.',
    impact: 'Every series holds memory in the process, and in Prometheus unless it is dropped.',
    diagnosis: [
      { text: 'Open the node dashboard over 7 days, and look at the largest metric families.' },
      COUNT_SERIES,
    ],
    mitigation: [RESTART, UPGRADE],
  },
};

export const memoryGrowthDay: Alert = {
  ...common,
  name: 'KubeleakMemoryGrowthDay',
  threshold: { default: 120, unit: 'MiB a day' },
  precedence: { rank: 40, quietFor: '8h' },
  summary: 'The memory of a process has grown all day.',
  description: 'has grown all day, lately by {{ $value | humanize }} MiB a day.',
  evidence: [NAMED_CAUSE],
  condition: (query) => growsDaily(query, MEMORY, 8 * HOUR),
  runbook: memoryRunbook('day'),
};

export const memoryGrowthWeek: Alert = {
  ...common,
  name: 'KubeleakMemoryGrowthWeek',
  threshold: { default: 20, unit: 'MiB a day' },
  precedence: { rank: 50, quietFor: '2d' },
  summary: 'The memory of a process has grown all week.',
  description: 'has grown all week, lately by {{ $value | humanize }} MiB a day.',
  evidence: [NAMED_CAUSE],
  condition: (query) => growsDaily(query, MEMORY, 2 * DAY),
  runbook: memoryRunbook('six days'),
};
