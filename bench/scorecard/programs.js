// Soak tests of the zoo's real programs, replayed from recordings.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CASES } from '../../test/zoo/cases.js';
import { RECORDINGS, replay } from '../../test/zoo/score.js';
import { heading, percent, row } from './table.js';

const COLUMNS = [
  ['Leaks', 'named', 'wrong cause', 'missed', 'not judged'],
  ['Healthy twins', 'passed', 'false alarm', 'not judged'],
];

function printTable(results) {
  const cells = (some) =>
    COLUMNS.flatMap(([, ...outcomes], twins) => {
      const own = some.filter(({ cause }) => !cause === Boolean(twins));
      return [
        own.length,
        ...outcomes.map((outcome) => own.filter((each) => each.outcome === outcome).length),
      ];
    });
  heading('Program', ...COLUMNS.flat());
  for (const program of new Set(results.map((each) => each.program)))
    row(program, ...cells(results.filter((each) => each.program === program)));
  const all = cells(results);
  row('All', ...all);
  console.log(`\nLeaks named: ${percent(all[1], all[0])}. Twins passed: ${percent(all[6], all[5])}.`);
  for (const { name, outcome } of results)
    if (outcome !== 'named' && outcome !== 'passed') console.log(`- ${name}: ${outcome}`);
}

/** `recordings` is a folder that test/zoo/record.js wrote. By default, the two that come with the project. */
export async function printPrograms({ recordings }) {
  for (const [title, folder] of Object.entries(recordings ? { [recordings]: recordings } : RECORDINGS)) {
    const results = [];
    for (const each of CASES.filter(({ name }) => existsSync(join(folder, `${name}.jsonl.gz`))))
      results.push({ ...each, outcome: (await replay(each, folder)).outcome });
    console.log(`\n## Real programs: ${title}\n`);
    printTable(results);
  }
}
