import type { PageHistory } from '../history/page.js';
import type { Growth } from '../history/growth.js';
import { isFresh } from '../history/requests.js';
import type { TargetHistory } from '../history/target.js';
import { paceOf, type Lives } from '../history/window.js';
import type { Guide } from '../model/guide.js';
import { METRICS, OTHER_FAMILY } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { PATHS, type Path } from '../model/target.js';
import { HOUR, MINUTE } from '../model/units.js';
import { shellQuote } from '../text/escape.js';
import { formatBytes, formatCount, plural } from '../text/format.js';
import { defineCause, detected, type Context } from './cause.js';
import { nodeName } from './shared/commands.js';
import { groupName, heaviestGroup, relabelRule, type FamilyGroup } from './shared/family-groups.js';
import { growthOptions, judgeGrowth, livesOf } from './shared/growth.js';
import { bytesEach, outlook, perHour, withOutlook } from './shared/memory.js';
import { option } from './option.js';
import { kubeletPanel, own, scrapedClimb, topTen } from '../promql/promql.js';
import { COUNT_SERIES, LIST_PODS, NODE_AT_RISK, RESTART, UPGRADE } from './shared/steps.js';

/** cAdvisor has some 300 series for each pod, where `/metrics` has a handful; a controller-manager has none. */
const PER_POD_SCALE = { cadvisor: 8, controllerManager: 0.02 };
/** The most pods that a node is commonly allowed, for a page that comes without a count. */
const MOST_PODS = 250;
const PAGES = [PATHS.metrics, PATHS.cadvisor, PATHS.probes];

const guide: Guide = {
  alert: {
    name: 'KubeleakSeriesLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A Kubernetes component adds metric series and never removes them.',
    description: 'adds metric series and never removes them.',
    culprit: 'They belong to',
    items: 'series',
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 70, unit: 'series an hour' },
    precedence: { rank: 20 },
    description: 'adds {{ $value | humanize }} metric series an hour.',
    method:
      'The size of the scrape, before relabelling, rises in three steps of 4 hours. It cannot name the family or the label.',
    condition: (query) =>
      scrapedClimb(query, {
        metric: 'scrape_samples_scraped',
        pick: 'max',
        components: ['kubelet', 'controller-manager'],
        step: 4 * HOUR,
        perPod: 20,
      }),
    panels: [
      kubeletPanel('scrape_samples_scraped', {
        title: 'Series on /metrics',
        description: 'The ten largest pages, counted before Prometheus drops anything.',
        unit: 'short',
      }),
    ],
  },
  panels: [
    {
      title: 'Largest metric families',
      description:
        'Series in each of the ten largest families. Healthy ones are flat, or follow the pod count.',
      unit: 'short',
      views: ['node', 'controller-manager'],
      legend: '{{family}}',
      query: (query) =>
        topTen('max by (family)', own(query, METRICS.familySeries, `family!="${OTHER_FAMILY}"`)),
    },
  ],
  runbook: {
    meaning:
      'The process registers series under a label whose values never repeat, and keeps them after their subject has gone.',
    impact: `Every series holds memory, and makes each scrape slower and larger. ${NODE_AT_RISK}`,
    diagnosis: [COUNT_SERIES, LIST_PODS],
    mitigation: [
      { text: 'Stop what feeds the label, often a crash-looping pod or a busy CronJob.' },
      RESTART,
      {
        text: "To shield Prometheus, drop the families in `metric_relabel_configs`; kubeleak's finding has the rule ready. That does not stop the leak.",
      },
      UPGRADE,
    ],
  },
};

export const seriesLeak = defineCause({
  id: 'series-leak',
  description: 'The process adds metric series and never removes them.',
  guide,
  options: {
    ...growthOptions('count', 'series', {
      window: 12 * HOUR,
      minGrowth: 600,
      fastWindow: 75 * MINUTE,
      fastGrowth: 900,
      minPerHour: 30,
      perPod: 120,
    }),
    maxSeries: option(
      'count',
      50_000,
      'Series under one label, beyond what pods explain, that are a finding without any history.',
    ),
  },
  components: ['kubelet', 'controller-manager'],
  judgeProcess(target, options, context) {
    const lives = livesOf(target, options);
    const perPod = (path: Path): number =>
      options.perPod *
      (target.component !== 'kubelet'
        ? PER_POD_SCALE.controllerManager
        : path === PATHS.cadvisor
          ? PER_POD_SCALE.cadvisor
          : 1);

    for (const [path, page] of target.pages) {
      // It takes less to go on than to begin, or the finding would come and go with the pods.
      const pods = target.signals.pods?.value ?? MOST_PODS;
      const most = (options.maxSeries + perPod(path) * pods) * (context.open ? 0.85 : 1);
      const group = page.total.value >= most ? heaviestGroup(page, page.counts) : undefined;
      if (
        !group ||
        !isFresh(target.paths.get(path), target.paths.get(path)?.lastSuccess ?? page.total.time, context.now)
      )
        continue;
      if (group.series < most && !page.truncated) continue;
      const from = context.now - 2 * options.fastWindow;
      const perSecond =
        page.total.time - page.total.since >= 10 * MINUTE ? (paceOf(page.total, from, lives) ?? 0) : 0;
      const growth =
        perSecond * HOUR >= options.minPerHour
          ? { perSecond, firstPerSecond: perSecond, from, seconds: context.now - from }
          : undefined;
      return detected(describe(target, path, page, group, growth, context), {
        growth,
        signal: growth && path,
      });
    }

    // `/metrics/probes` is also asked during a hang, which makes no history to speak of.
    const paths = PAGES.filter((path) => path === PATHS.metrics || target.pages.has(path));
    return judgeGrowth(target, options, context, {
      candidates: paths.map((path) => ({
        signal: path,
        series: target.pages.get(path)?.total,
        source: { target, path },
        perPod: perPod(path),
      })),
      missing: 'No metrics page has been counted.',
      describe(growth, signal) {
        const path = PAGES.find((candidate) => candidate === signal) ?? PATHS.metrics;
        const page = target.pages.get(path);
        return describe(target, path, page, page && growingGroup(page, growth, lives), growth, context);
      },
    });
  },
});

function growingGroup(page: PageHistory, growth: Growth, lives: Lives): FamilyGroup | undefined {
  const paces = [...page.counts.keys()].map((name): [string, number] => [
    name,
    paceOf(page.risen.get(name)?.series, growth.from, lives) ?? 0,
  ]);
  const group = heaviestGroup(
    page,
    paces.filter(([, pace]) => pace >= 0.01 * growth.perSecond),
  );
  return group && group.weight >= 0.1 * growth.perSecond ? group : undefined;
}

function describe(
  target: TargetHistory,
  path: Path,
  page: PageHistory | undefined,
  group: FamilyGroup | undefined,
  growth: Growth | undefined,
  context: Context,
): Diagnosis {
  const pageSeries = page?.total.value ?? 0;
  const memory = growth && outlook(target, growth.from, context);
  const resident = target.vitals.residentBytes;
  const each = memory ? bytesEach(memory, growth) : resident && Math.round(resident / pageSeries);
  const cost = each ? `${memory ? 'about' : 'at most'} ${formatBytes(each)} each` : '';
  const pace = growth
    ? ` The page gains ${formatCount(growth.perSecond * HOUR)} series an hour${cost && `, at ${cost}`}.`
    : '';
  const size =
    !growth && resident ? ` The process holds ${formatBytes(resident)}, so they cost ${cost}.` : '';
  const { label } = group ?? {};
  const diagnosis: Diagnosis = {
    summary:
      (group
        ? blame(group, path, pageSeries, page?.truncated === true)
        : `${path} has ${formatCount(pageSeries)} series in ${plural(page?.familyCount ?? 0, 'family', 'families')}, and no one family accounts for its growth.`) +
      pace +
      size,
    evidence: {
      path,
      pageSeries,
      lowerBound: page?.truncated ? true : undefined,
      families: group?.families,
      series: group?.series,
      label: label?.name,
      labelValues: label?.values,
      examples: label?.examples,
      seriesPerHour: perHour(growth?.perSecond),
      bytesPerSeries: each,
    },
    remedy:
      `Upgrade the ${target.component} to a release that removes these series. Until then, restart it to free the memory, and stop ` +
      'what feeds the label, which is often a crash-looping pod or a busy CronJob.' +
      (group ? ' The relabel rule shields Prometheus; it does not stop the leak.' : ''),
    commands:
      target.component === 'kubelet'
        ? [
            `kubectl get --raw ${shellQuote(`/api/v1/nodes/${nodeName(target.node)}/proxy${path}`)} | kubeleak census -`,
          ]
        : [],
    relabelRule: group && relabelRule(group),
    culprit: group ? groupName(group) : path,
    signal: 'series',
    itemsPerSecond: growth?.perSecond,
  };
  return memory ? withOutlook(memory, diagnosis) : diagnosis;
}

function blame(group: FamilyGroup, path: Path, pageSeries: number, lowerBound: boolean): string {
  const { families, series, label } = group;
  const holder =
    families.length === 1
      ? `${groupName(group)} holds`
      : `${families.length} families (${groupName(group)}) hold`;
  const example = label?.examples[0] === undefined ? '' : `, such as "${label.examples[0]}"`;
  const reason = label
    ? `, because the label "${label.name}" has ${label.estimated ? 'about ' : ''}${plural(label.values, 'value')}${example}`
    : '';
  return `${holder} ${formatCount(series)} of the ${formatCount(pageSeries)} series ${lowerBound ? 'counted before kubeleak gave up on' : 'on'} ${path}${reason}.`;
}
