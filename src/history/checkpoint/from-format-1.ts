// Upgrades a checkpoint of release 0.1 to format 2.
import { HOUR, MINUTE } from '../../model/units.js';
import { record, type Layout, type Series } from '../series.js';
import type { Fields, State } from './state.js';

/** The rings of a series in checkpoint format 1, as [width, size], finest first. An empty bucket held NaN. */
const RINGS_1: Record<Layout, [width: number, size: number][]> = {
  process: [
    [MINUTE, 192],
    [4 * MINUTE, 128],
    [20 * MINUTE, 146],
  ],
  small: [
    [2 * MINUTE, 64],
    [10 * MINUTE, 44],
    [HOUR, 50],
  ],
};

type Series1 = Pick<Series, 'since' | 'time' | 'value'> & { layout: Layout; floors: Float32Array };

/** Plays the old floors in order, each stretch from the finest ring that held it. */
function upgradeSeries({ layout, floors, since, time, value }: Series1): Series {
  let samples: [time: number, value: number][] = [];
  let offset = 0;
  for (const [width, size] of RINGS_1[layout]) {
    const last = Math.floor(time / width);
    const finerFrom = samples[0]?.[0] ?? Infinity;
    const older = Array.from({ length: size }, (_, index) => last - size + 1 + index)
      .map((bucket): [number, number] => [
        Math.max(since, bucket * width),
        floors[offset + (bucket % size)] ?? NaN,
      ])
      .filter(([at, floor]) => at < finerFrom && !Number.isNaN(floor));
    samples = [...older, ...samples];
    offset += size;
  }
  let series: Series | undefined;
  for (const sample of samples) series = record(series, ...sample, layout);
  return record(series, time, value, layout);
}

/** Replaces, in place, every series that `value` holds. */
function upgradeAllSeries(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if ('layout' in value && 'floors' in value) return upgradeSeries(value as Series1);
  if (value instanceof Map) {
    for (const [key, entry] of value) value.set(key, upgradeAllSeries(entry));
  } else {
    const fields = value as Fields;
    for (const [key, entry] of Object.entries(fields)) fields[key] = upgradeAllSeries(entry);
  }
  return value;
}

interface Status1 {
  subject: unknown;
  standings: Map<string, { open?: { finding: Fields; atFullPace: Fields; memo: unknown } }>;
}

/** A finding held its words, and no facts. */
function upgradeFinding({ summary, evidence, ...finding }: Fields): Fields {
  return { ...finding, storedWords: { summary, evidence } };
}

function upgradeStatus({ subject, standings }: Status1): Fields {
  const byCause = new Map<string, Fields>();
  for (const [cause, { open, ...status }] of standings) {
    byCause.set(cause, {
      ...status,
      open: open && {
        finding: upgradeFinding(open.finding),
        atFullPace: upgradeFinding(open.atFullPace),
        followUp: open.memo,
      },
    });
  }
  return { subject, byCause };
}

export function fromFormat1({ cluster, statuses }: State): void {
  upgradeAllSeries(cluster);
  for (const [key, status] of statuses) statuses.set(key, upgradeStatus(status as Status1));
}
