import { gainOf, type PageHistory } from '../history/page.js';
import { isFresh } from '../history/requests.js';
import type { TargetHistory } from '../history/target.js';
import type { Guide } from '../model/guide.js';
import { COMPONENTS } from '../model/kinds.js';
import { METRICS, OTHER_FAMILY } from '../model/metrics.js';
import type { Diagnosis } from '../model/report.js';
import { PATHS, type Path } from '../model/target.js';
import { DAY, HOUR, KiB, MINUTE } from '../model/units.js';
import { kubeletPanel, topTen } from '../promql/panels.js';
import { scrapedGrowth } from '../promql/scraped.js';
import { own } from '../promql/series.js';
import { waitsIfSlower } from '../promql/urgency.js';
import { formatBytes, formatCount, listOf, plural } from '../text/format.js';
import type { Restarts } from '../trend/runs.js';
import type { Growth } from '../trend/trend.js';
import { perSecondOf } from '../trend/window.js';
import { isNeededByAlerts, relabelRule } from './advice/relabel.js';
import { COUNT_SERIES, LIST_PODS, NODE_AT_RISK, RESTART, UPGRADE } from './advice/steps.js';
import { defineCause, detected, type Context } from './cause.js';
import { option } from './option.js';
import { groupName, heaviestGroup, type FamilyGroup } from './evidence/family-groups.js';
import { judgeGrowth, restartsOf, slowest, type Candidate } from './evidence/growth.js';
import { bytesEach, outlook, perHour } from './evidence/outlook.js';
import { growthOptions, type GrowthOptions } from './evidence/thresholds.js';
import { seriesForResources } from './evidence/served-resources.js';
import { bytes, count, text, type Wording } from './wording.js';

/** cAdvisor has some 300 series for each pod, where `/metrics` has a handful. */
const CADVISOR_SCALE = 8;
/** As in the incident, where most were the quantiles of summaries. */
const USUAL = { bytes: 12 * KiB };
const HUGE_PAGE = 50_000;
/** The most pods that a node is commonly allowed, for a page that comes without a count. */
const MAX_PODS = 250;
const PAGES = [PATHS.metrics, PATHS.cadvisor, PATHS.probes];

interface Facts {
  path: string;
  pageSeries: number;
  familyCount: number;
  /** The page was too long to count to its end. */
  lowerBound?: true;
  /** The families at fault, if a few are, with their series and the label that drives them. */
  families?: string[];
  series?: number;
  label?: string;
  labelValues?: number;
  labelEstimated?: boolean;
  examples?: string[];
  seriesPerHour?: number;
  bytesPerSeries?: number;
  /** For a page that was seen only once, which has no rate. */
  processBytes?: number;
}

const wording: Wording<Facts> = {
  evidence: {
    path: text('path'),
    pageSeries: count('series on the page'),
    lowerBound: text('counted only in part'),
    families: text('families'),
    series: count('series in those'),
    label: text('label'),
    labelValues: count('label values'),
    examples: text('examples'),
    seriesPerHour: count('series per hour'),
    bytesPerSeries: bytes('memory per series'),
  },
  summary(facts) {
    const { path, pageSeries, familyCount, families, seriesPerHour, bytesPerSeries, processBytes } = facts;
    return [
      families
        ? blame(families, facts)
        : `${path} has ${formatCount(pageSeries)} series in ${plural(familyCount, 'family', 'families')}, and no one family accounts for its growth.`,
      seriesPerHour !== undefined &&
        `The page gains ${formatCount(seriesPerHour)} series an hour${bytesPerSeries ? `, at about ${formatBytes(bytesPerSeries)} each` : ''}.`,
      processBytes !== undefined &&
        `The process holds ${formatBytes(processBytes)}, so they cost at most ${formatBytes(bytesPerSeries ?? 0)} each.`,
    ];
  },
};

function blame(families: string[], { series = 0, label, labelValues = 0, examples, ...page }: Facts): string {
  const name = groupName(families);
  const holder = families.length === 1 ? `${name} holds` : `${families.length} families (${name}) hold`;
  const example = examples?.[0] === undefined ? '' : `, such as "${examples[0]}"`;
  const reason =
    label === undefined
      ? ''
      : `, because the label "${label}" has ${page.labelEstimated ? 'about ' : ''}${plural(labelValues, 'value')}${example}`;
  return `${holder} ${formatCount(series)} of the ${formatCount(page.pageSeries)} series ${page.lowerBound ? 'counted before kubeleak gave up on' : 'on'} ${page.path}${reason}.`;
}

const guide: Guide<Facts> = {
  alert: {
    name: 'KubeleakSeriesLeak',
    severity: 'warning',
    for: '5m',
    scope: 'process',
    summary: 'A process adds metric series and never removes them.',
    description: 'adds metric series and never removes them.',
    culprit: 'They belong to',
    items: 'series',
    ...waitsIfSlower(30, 'series'),
  },
  rulesOnly: {
    for: '15m',
    threshold: { default: 70, unit: 'series an hour' },
    precedence: { rank: 20 },
    description: 'adds {{ $value | humanize }} metric series an hour.',
    method:
      'The size of the scrape, before relabelling, rises in three steps of 4 hours. It cannot name the family or the label.',
    condition: (query) =>
      scrapedGrowth(query, {
        metric: 'scrape_samples_scraped',
        pick: 'max',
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
      {
        text: 'Stop what feeds the label, often a crash-looping pod or a busy CronJob.',
        kinds: ['kubelet', 'controller-manager'],
      },
      {
        text: 'Stop what feeds the label, often CRDs that are made and deleted: their series stay.',
        kinds: ['apiserver'],
      },
      { text: 'Take the label off, or delete its series when their subject has gone.', kinds: ['process'] },
      RESTART,
      {
        text: "To shield Prometheus, drop the families in this target's `metric_relabel_configs`. That does not stop the leak.",
        when: ({ families = [] }) => !families.every(isNeededByAlerts),
        snippet: ({ families = [] }) => ({ use: 'relabel', yaml: relabelRule(families) }),
      },
      {
        text: (facts) => {
          const { families = [], label } = facts ?? {};
          return `Do not drop ${listOf(
            families.filter(isNeededByAlerts).map((family) => `\`${family}\``),
            'or',
          )}: common SLO alerts would go blind. Drop only the stale values of ${label ? `the label \`${label}\`` : 'its labels'}, which the page does not tell from those in use.`;
        },
        when: ({ families = [] }) => families.some(isNeededByAlerts),
        only: 'finding',
      },
      UPGRADE,
    ],
  },
};

export const seriesLeak = defineCause({
  id: 'series-leak',
  description: 'The process adds metric series and never removes them.',
  wording,
  guide,
  options: {
    ...growthOptions('count', 'series', {
      window: 12 * HOUR,
      minGrowth: 480,
      fastWindow: 75 * MINUTE,
      fastGrowth: 900,
      minPerHour: 3,
      perPod: 120,
    }),
    maxSeries: option(
      'count',
      HUGE_PAGE,
      'Series under one label, beyond what pods explain, that are a finding without any history.',
    ),
  },
  counts: ({ pages }, options) =>
    Array.from(pages.values(), ({ total }) => ({
      series: total,
      usual: USUAL,
      minPerSecond: slowest(options),
    })),
  components: COMPONENTS,
  judgeProcess(target, options, context) {
    const restarts = restartsOf(target, options, context);
    const perPod = (path: Path): number =>
      target.component === 'kubelet' ? options.perPod * (path === PATHS.cadvisor ? CADVISOR_SCALE : 1) : 0;

    for (const [path, page] of target.pages) {
      const pods = target.signals.pods?.value ?? MAX_PODS;
      const maxSeries = options.maxSeries + perPod(path) * pods + seriesForResources(page);
      // It takes less to go on than to begin, or the finding would come and go with the pods.
      const group = oversizedGroup(page, maxSeries * (context.open ? 0.85 : 1));
      const polls = target.paths.get(path);
      if (!group || !isFresh(polls, polls?.lastSuccess ?? page.total.time, context.now)) continue;
      const growth = recentGrowth(page, options, restarts, context);
      return detected(diagnose(target, path, page, group, growth, context), {
        growth,
        needs: growth && USUAL.bytes * growth.perSecond,
        signal: growth && path,
      });
    }

    // `/metrics/probes` is also asked during a hang, which makes no history to speak of.
    const paths = PAGES.filter((path) => path === PATHS.metrics || target.pages.has(path));
    const totals = paths.map((path): Candidate => ({
      signal: path,
      series: target.pages.get(path)?.total,
      cost: 'series',
      source: { target, path },
      perPod: perPod(path),
      accept: (growth) =>
        context.policy.steadyLoad || !isFillingResources(target.pages.get(path), growth, restarts),
    }));
    return judgeGrowth(target, options, context, {
      candidates: totals.concat(...totals.map((total) => familiesOf(total, options, context))),
      missing:
        target.pages.size > 0 && context.open
          ? 'What grew is missing from the latest page.'
          : 'No metrics page has been counted.',
      needs: ({ perSecond }) => USUAL.bytes * perSecond,
      diagnose(growth, signal) {
        const path = PAGES.find((candidate) => candidate === signal.split(' ')[0]) ?? PATHS.metrics;
        const page = target.pages.get(path);
        return diagnose(target, path, page, page && growingGroup(page, growth, restarts), growth, context);
      },
    });
  },
});

/** The families that are a finding by their size alone. On a page that was cut, they may be larger than was counted. */
function oversizedGroup(page: PageHistory, maxSeries: number): FamilyGroup | undefined {
  const group = page.total.value >= maxSeries ? heaviestGroup(page, page.counts) : undefined;
  return group && (group.series >= maxSeries || page.truncated) ? group : undefined;
}

/** The rate of a page that is a finding already, so that it needs no proof. */
function recentGrowth(
  { total }: PageHistory,
  { fastWindow, minPerHour }: GrowthOptions,
  restarts: Restarts,
  { now }: Context,
): Growth | undefined {
  const from = now - 2 * fastWindow;
  const perSecond = total.time - total.since >= 10 * MINUTE ? (perSecondOf(total, from, restarts) ?? 0) : 0;
  if (perSecond * HOUR < minPerHour) return undefined;
  return { perSecond, low: perSecond, high: perSecond, firstPerSecond: perSecond, from, seconds: now - from };
}

/** Over days the rest of a page comes and goes, which can hide a slow leak in its total but not in its own family. */
function familiesOf(
  total: Candidate,
  { minGrowth, minShare }: GrowthOptions,
  { open }: Context,
): Candidate[] {
  const page = total.source?.target?.pages.get(total.source.path);
  const candidates: Candidate[] = [];
  for (const [name, family] of page?.grown ?? []) {
    const signal = `${total.signal} ${name}`;
    if (gainOf(family) < minGrowth && open?.signal !== signal) continue;
    const accept = (growth: Growth): boolean => {
      const gained = growth.perSecond * growth.seconds;
      const matters = growth.seconds > DAY && gained >= minShare * ((page?.total.value ?? 0) - gained);
      return matters && (total.accept?.(growth) ?? true);
    };
    candidates.push({ ...total, signal, series: family.series, accept });
  }
  return candidates;
}

/** An API server's page grows for weeks, as verbs are first used on each resource. That has a bound. */
function isFillingResources(page: PageHistory | undefined, growth: Growth, restarts: Restarts): boolean {
  if (!page || page.total.value > seriesForResources(page)) return false;
  return (
    growingGroup(page, growth, restarts)?.families.some((family) => /^(?:apiserver|etcd)_/.test(family)) ??
    true
  );
}

function growingGroup(page: PageHistory, growth: Growth, restarts: Restarts): FamilyGroup | undefined {
  const rates = [...page.counts.keys()].map((name): [string, number] => [
    name,
    perSecondOf(page.grown.get(name)?.series, growth.from, restarts) ?? 0,
  ]);
  const group = heaviestGroup(
    page,
    rates.filter(([, rate]) => rate >= 0.01 * growth.perSecond),
  );
  return group && group.weight >= 0.1 * growth.perSecond ? group : undefined;
}

export function pageFacts(path: Path, page: PageHistory | undefined, group: FamilyGroup | undefined): Facts {
  const { label } = group ?? {};
  return {
    path,
    pageSeries: page?.total.value ?? 0,
    familyCount: page?.familyCount ?? 0,
    lowerBound: page?.truncated ? true : undefined,
    families: group?.families,
    series: group?.series,
    label: label?.name,
    labelValues: label?.values,
    labelEstimated: label?.estimated,
    examples: label?.examples,
  };
}

function diagnose(
  target: TargetHistory,
  path: Path,
  page: PageHistory | undefined,
  group: FamilyGroup | undefined,
  growth: Growth | undefined,
  context: Context,
): Diagnosis<Facts> {
  const pageSeries = page?.total.value ?? 0;
  const memory = growth && outlook(target, { ...growth, needs: USUAL.bytes * growth.perSecond }, context);
  const resident = target.vitals.residentBytes;
  const each = memory ? bytesEach(memory, growth) : resident && Math.round(resident / pageSeries);
  return {
    ...memory,
    facts: {
      ...pageFacts(path, page, group),
      seriesPerHour: perHour(growth?.perSecond),
      bytesPerSeries: each,
      processBytes: growth ? undefined : resident,
    },
    culprit: group ? groupName(group.families) : path,
    cannotWait: pageSeries > HUGE_PAGE && ['kubelet', 'controller-manager'].includes(target.component),
    signal: path === PATHS.cadvisor ? 'cadvisorSeries' : path === PATHS.probes ? 'probeSeries' : 'series',
    itemsPerSecond: growth?.perSecond,
  };
}
