import type { FamilyCensus, LabelCensus } from '../model/census.js';
import { formatCount } from '../text/format.js';
import { Label } from './distinct.js';
import { pastLimit } from './errors.js';
import { LIMITS } from './limits.js';

export interface Family {
  name: string;
  type: string;
  series: number;
  labels: Map<string, Label> | undefined;
}

/** The endings of the sample names that belong to a declared family, by its type. */
const SUFFIXES = new Map([
  ['counter', ['_total', '_created']],
  ['histogram', ['_bucket', '_sum', '_count', '_created']],
  ['summary', ['_sum', '_count', '_created']],
  ['gaugehistogram', ['_bucket', '_gsum', '_gcount']],
  ['info', ['_info']],
  ['gauge', []],
  ['stateset', []],
  ['unknown', []],
  ['untyped', []],
]);
const TYPES = [...SUFFIXES.keys()];

/** A sample's name, and the same cut before its last word. */
export interface SplitName {
  name: string;
  stem: string;
  suffix: string;
}

export function splitName(name: string): SplitName {
  const cut = name.lastIndexOf('_');
  return { name, stem: name.slice(0, cut), suffix: name.slice(cut) };
}

export function typeOf(declared: string): string {
  return TYPES.find((known) => known === declared) ?? 'untyped';
}

function bounded(name: string): string {
  if (name.length > LIMITS.nameBytes) {
    throw pastLimit(`a name of more than ${formatCount(LIMITS.nameBytes)} characters`);
  }
  return name;
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

function labelCensus(labels: Map<string, Label>, series: number): LabelCensus[] {
  return Array.from(labels.values(), (label) => label.census(series))
    .filter(({ values }) => values > 0)
    .sort((a, b) => b.values - a.values || byName(a, b));
}

/** The families of one page, and which of them a sample belongs to. */
export class Families {
  private readonly all = new Map<string, Family>();
  private labels = 0;

  declare(name: string, type: string): void {
    (this.all.get(name) ?? this.add(name)).type = type;
  }

  ofSample({ name, stem, suffix }: SplitName): Family {
    const own = this.all.get(name);
    if (own) return own;
    const parent = this.all.get(stem);
    return parent && SUFFIXES.get(parent.type)?.includes(suffix) ? parent : this.add(name);
  }

  label(family: Family, name: string): Label {
    let label = (family.labels ??= new Map<string, Label>()).get(name);
    if (label) return label;
    if (this.labels === LIMITS.labels) throw pastLimit(`more than ${formatCount(this.labels)} labels`);
    label = new Label(bounded(name), Math.imul(++this.labels, 0x9e3779b1));
    family.labels.set(label.name, label);
    return label;
  }

  /** Largest first; only a family of `labelsFrom` series or more lists its labels. */
  census(labelsFrom: number): FamilyCensus[] {
    return [...this.all.values()]
      .filter(({ series }) => series > 0)
      .sort((a, b) => b.series - a.series || byName(a, b))
      .map(({ name, type, series, labels }) => ({
        name,
        type,
        series,
        labels: labels && series >= labelsFrom ? labelCensus(labels, series) : [],
      }));
  }

  private add(name: string): Family {
    if (this.all.size === LIMITS.families)
      throw pastLimit(`more than ${formatCount(this.all.size)} families`);
    const family = { name: bounded(name), type: 'untyped', series: 0, labels: undefined };
    this.all.set(family.name, family);
    return family;
  }
}
