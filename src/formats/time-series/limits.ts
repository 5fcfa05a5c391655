// Whose memory a series is, and so which limit is its own.
import type { Measurement } from './measurement.js';
import { meaningOf } from './roles.js';

/** Three significant digits can put usage a little above its limit. */
const ROUNDING = 1.02;
/** Labels that say what is measured, and not of what. */
const OF_MEASURE = /^(?:__name__|resource|units?|metric|_?field)$/i;

const isPlaced = ({ labels }: Measurement): boolean => Boolean(labels.pod ?? labels.container);

/** Whose it is, as exactly as it says and then ever less so. */
export function ownersOf(series: Measurement): [string, ...string[]] {
  const { namespace = '', pod = '', container = '', cluster = '' } = series.labels;
  const { owner } = meaningOf(series.heading);
  if (isPlaced(series)) {
    const place = `${namespace}/${pod}/${container}`;
    return [
      `${cluster} ${place} ${owner}`,
      ...[
        `${cluster} ${place}`,
        ` ${place}`,
        ` /${pod}/${container}`,
        ` ${namespace}//${container}`,
        ` //${container}`,
      ].map((each) => `${each} `),
      owner,
      '',
    ];
  }
  const labels = Object.entries(series.labels)
    .filter(([name]) => !OF_MEASURE.test(name))
    .sort()
    .join();
  return [labels + owner, labels, owner, ''];
}

/** Gives the limit that plainly belongs to a series whose last value is `bytes`. */
export function limitFinder(
  limits: { series: Measurement; bytes: number }[],
  subjects: number,
): (series: Measurement, bytes: number) => number | undefined {
  const byOwner = new Map<string, number>();
  for (const { series, bytes } of limits) {
    const [owner] = ownersOf(series);
    // Two limits that differ, for what looks like one owner, settle nothing.
    byOwner.set(owner, (byOwner.get(owner) ?? bytes) === bytes ? bytes : NaN);
  }
  const [only] = subjects === 1 && limits.length === 1 ? limits : [];
  return (series, bytes) => {
    const ofOwner = ownersOf(series)
      .map((owner) => byOwner.get(owner))
      .find((limit) => limit !== undefined);
    const limit = ofOwner ?? (only && !(isPlaced(only.series) && isPlaced(series)) ? only.bytes : NaN);
    return limit > 0 && bytes <= ROUNDING * limit ? limit : undefined;
  };
}
