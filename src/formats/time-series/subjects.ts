import type { TimeSeries } from '../../model/time-series.js';
import { KiB } from '../../model/units.js';
import { plural } from '../../text/format.js';
import { ParseError } from '../errors.js';
import type { Warn } from '../page.js';

const CEILING = /^(?:limits?|capacity|allocatable|quota|(?:mem)?total|max(?:imum)?|machine)$/;
const REQUEST = /^request(?:s|ed)?$/;
/** Words that say what is measured, and not of what. */
const MEASURE =
  /^(?:mem(?:ory)?|bytes|[kmgt]i?b|usage|used?|rss|wss|working|set|kube|pod|container|resources?|spec|of)$/;
const MEMORY_METRIC = /bytes|mem|rss|heap|working_?set|limit|request|usage|^value/i;
const MEASURES = [
  ['available', /avail|free/i],
  ['working-set', /working.?set|wss/i],
  ['rss', /rss|resident/i],
] as const;
/** No process is smaller, so such numbers are in another unit. */
const LEAST_BYTES = 64 * KiB;
/** A setting changes now and then, and usage all the time. */
const MOST_CHANGES = 3;
/** Three significant digits can put usage a little above its limit. */
const ROUNDING = 1.02;

interface Extent {
  highest: number;
  last: number;
  changes: number;
}

function extentOf(values: Float64Array): Extent {
  let [highest, last, changes] = [-Infinity, NaN, -1];
  for (const value of values) {
    if (value === last || Number.isNaN(value)) continue;
    highest = Math.max(highest, value);
    last = value;
    changes++;
  }
  return { highest, last, changes };
}

/** Without its labels or a pod's name, either of which may hold any word. */
function wordsOf({ name }: TimeSeries): string[] {
  return name
    .replace(/\{(?:.*\}|.*)/s, ' ')
    .toLowerCase()
    .split(/[^a-z0-9./-]+/)
    .filter((word) => /\w/.test(word))
    .flatMap((word) => /^(.*)-(limits?|requests?|usage|used)$/.exec(word)?.slice(1) ?? word);
}

/** Whose memory it is, as exactly as it says and then ever less so. */
function ownersOf(series: TimeSeries): string[] {
  const { namespace = '', pod = '', container = '', instance = '' } = series.labels;
  const said = (word: string): boolean => [CEILING, REQUEST, MEASURE].some((kind) => kind.test(word));
  if (pod || container)
    return [
      `${namespace}/${pod}/${container}`,
      `/${pod}/${container}`,
      `${namespace}//${container}`,
      `//${container}`,
      '',
    ];
  return [
    instance ||
      wordsOf(series)
        .filter((word) => !said(word))
        .join(' '),
    '',
  ];
}

function roleOf(series: TimeSeries, { changes }: Extent): 'limit' | 'request' | 'usage' {
  const words = wordsOf(series);
  // "Total" and "max" also name sums of usage, which only perfect flatness rules out.
  const flat =
    changes <=
    (words.some((word) => /^(?:limit|request|capacity|allocatable)/.test(word)) ? MOST_CHANGES : 0);
  if (flat && words.some((word) => REQUEST.test(word))) return 'request';
  return flat && words.some((word) => CEILING.test(word)) ? 'limit' : 'usage';
}

/** Legends may repeat, and a finding must say which column it means. */
function withDistinctNames(all: TimeSeries[]): TimeSeries[] {
  const seen = new Map<string, number>();
  return all.map((series) => {
    const count = (seen.get(series.name) ?? 0) + 1;
    seen.set(series.name, count);
    return count === 1 ? series : { ...series, name: `${series.name} (${count})` };
  });
}

/**
 * The series that are memory in use, each with its limit: `limitBytes`, or else a column that plainly is its
 * limit. Throws if there is none, since "no finding" would then read as health.
 */
export function subjectsOf(all: TimeSeries[], warn: Warn, limitBytes?: number): TimeSeries[] {
  const filled = all
    .map((series) => ({ series, ...extentOf(series.values) }))
    .filter(({ changes }) => changes >= 0);
  if (filled.length === 0)
    throw new ParseError('It has no series with a size in it. Check that the query gives any, in bytes.');
  const sized = filled.filter(
    ({ series }) => !series.labels.__name__?.includes('_') || MEMORY_METRIC.test(series.labels.__name__),
  );
  if (!sized.some(({ highest }) => highest >= LEAST_BYTES)) {
    throw new ParseError(
      'Its numbers do not seem to be bytes of memory. Export those, or end each header with its unit, as in "memory (MiB)".',
    );
  }
  if (sized.length < filled.length)
    warn(`Left out ${plural(filled.length - sized.length, 'series', 'series')} whose metric is not memory.`);

  const limits = new Map<string | undefined, number>();
  const usage = sized.filter((each) => {
    const role = roleOf(each.series, each);
    const [owner] = ownersOf(each.series);
    // Two limits that differ, for what looks like one owner, settle nothing.
    if (role === 'limit') limits.set(owner, (limits.get(owner) ?? each.last) === each.last ? each.last : NaN);
    return role === 'usage';
  });
  const join =
    'Grafana exports only the first series, unless you choose "Series joined by time" under Data options.';
  if (usage.length === 0)
    throw new ParseError(`It has only a limit, a request or a capacity, and no memory in use. ${join}`);
  if (all.length === 1 && usage[0]?.changes === 0)
    warn(`Its one series never changes, so it may be a limit. ${join}`);

  const [only] = usage.length === 1 && limits.size === 1 ? limits.values() : [];
  const subjects = usage.map(({ series, last }) => {
    const column =
      ownersOf(series)
        .map((owner) => limits.get(owner))
        .find((bytes) => bytes !== undefined) ??
      only ??
      NaN;
    const limit = limitBytes ?? (column > 0 && last <= ROUNDING * column ? column : undefined);
    const measures = MEASURES.find(([, pattern]) =>
      pattern.test(series.labels.__name__ ?? wordsOf(series).join(' ')),
    )?.[0];
    return { ...series, ...(measures && { measures }), ...(limit !== undefined && { limitBytes: limit }) };
  });
  return withDistinctNames(subjects);
}
