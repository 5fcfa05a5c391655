import type { Census, FamilyCensus, LabelCensus } from '../model/census.js';
import { printable } from '../text/escape.js';
import { formatCount, plural } from '../text/format.js';
import { columns, wrap } from '../text/layout.js';
import type { CensusGrowth } from './census-growth.js';

const LABELS_SHOWN = 3;
// Below this, a label that leads its page is merely the largest of the ordinary ones.
const NOTABLE_VALUES = 100;

const families = (count: number): string => plural(count, 'family', 'families');
const share = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
const signed = (count: number): string => (count > 0 ? '+' : '') + formatCount(count);
const valuesOf = ({ values, estimated }: LabelCensus): string => (estimated ? '~' : '') + formatCount(values);
const sum = (rows: FamilyCensus[]): number => rows.reduce((total, { series }) => total + series, 0);

function labelList(labels: string[]): string {
  return labels.slice(0, LABELS_SHOWN).join(', ') + (labels.length > LABELS_SHOWN ? ', …' : '');
}

/** Names the label behind the first family, with every other family that it drives. */
function culprit(ranked: FamilyCensus[], total: number): string[] {
  const label = ranked[0]?.labels[0];
  if (!label || label.values < NOTABLE_VALUES) return [];
  const driven = ranked.filter(
    ({ labels: [first] }) => first?.name === label.name && first.values >= label.values / 2,
  );
  const series = sum(driven);
  return [
    '',
    ...wrap(
      `The label "${label.name}" drives ${families(driven.length)} with ${formatCount(series)} series, ${share(series, total)} of the page. Among its ${valuesOf(label)} values:`,
    ),
    ...label.examples.map((example) => `  ${printable(example)}`),
  ];
}

export function censusTable(census: Census, top: number): string[] {
  const title = `${census.truncated ? 'At least ' : ''}${formatCount(census.series)} series in ${families(census.families.length)}`;
  if (census.series === 0) return [title];
  const rows = census.families
    .slice(0, top)
    .map(({ name, series, labels }) => [
      formatCount(series),
      share(series, census.series),
      name,
      labelList(labels.map((label) => `${label.name} ${valuesOf(label)}`)),
    ]);
  const rest = census.families.slice(top);
  if (rest.length > 0) {
    rows.push([
      formatCount(sum(rest)),
      share(sum(rest), census.series),
      `(${formatCount(rest.length)} more; see --top all)`,
    ]);
  }
  const table = columns([['SERIES', 'SHARE', 'FAMILY', 'VALUES PER LABEL'], ...rows], [0, 1]);
  return [title, '', ...table, ...culprit(census.families, census.series)];
}

export function growthTable(change: CensusGrowth, top: number): string[] {
  const { series, growth } = change;
  const title =
    growth === undefined
      ? 'A page was read only in part, so these changes are not the whole of it.'
      : `${formatCount(series - growth)} series before, ${formatCount(series)} after (${signed(growth)})`;
  if (change.families.length === 0) return [title, '', 'No family grew.'];
  const rows = change.families
    .slice(0, top)
    .map((family) => [
      signed(family.growth),
      formatCount(family.series - family.growth),
      formatCount(family.series),
      family.name,
      labelList(
        family.labels
          .filter((label) => label.growth !== 0)
          .map((label) => `${label.name} ${signed(label.growth)}`),
      ),
    ]);
  const rest = change.families.length - rows.length;
  if (rest > 0) rows.push(['', '', '', `(${formatCount(rest)} more; see --top all)`]);
  const table = columns(
    [['GROWTH', 'BEFORE', 'AFTER', 'FAMILY', 'NEW VALUES PER LABEL'], ...rows],
    [0, 1, 2],
  );
  const grown = change.families.filter((family) => family.growth > 0);
  return [title, '', ...table, ...culprit(grown, series)];
}
