import type { Census } from '../model/census.js';
import { PATHS } from '../model/target.js';
import { censusToJson } from '../formats/census-json.js';
import { requireFormat } from '../formats/formats.js';
import { readPage } from '../formats/page.js';
import { printableJson } from '../text/layout.js';
import { EXIT } from '../system/exit.js';
import type { Flags } from '../config/from-flags.js';
import { checkOneStdin, parseTop, readInput, withDefaultPath } from './input.js';

export interface CensusFlags extends Flags {
  output: 'table' | 'json';
  top: string;
}

function count(input: string, flags: Flags): Promise<Census> {
  return readInput(withDefaultPath(input, PATHS.metrics), flags, async (saved, warn) => {
    requireFormat(saved, 'census');
    const page = await readPage(saved, warn);
    if (saved.cutShort) warn('It was cut short. Its counts are lower bounds.');
    return page;
  });
}

async function render(
  first: Census,
  later: Census | undefined,
  output: string,
  top: number,
): Promise<string> {
  const growth = later && (await import('../report/census-growth.js')).growthBetween(first, later);
  if (output === 'json') return printableJson(growth ?? censusToJson(first));
  const { censusTable, growthTable } = await import('../report/census-table.js');
  return (growth ? growthTable(growth, top) : censusTable(first, top)).join('\n');
}

export async function run(inputs: string[], flags: CensusFlags): Promise<number> {
  checkOneStdin(inputs);
  const top = parseTop(flags.top);
  const first = await count(inputs[0] ?? '-', flags);
  const later = inputs[1] === undefined ? undefined : await count(inputs[1], flags);
  process.stdout.write(`${await render(first, later, flags.output, top)}\n`);
  return (first.truncated ?? later?.truncated) ? EXIT.error : EXIT.done;
}
