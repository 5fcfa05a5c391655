// `kubeleak census` beside its peers, on the simulated page of the series-leak incident and on ten times that.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { censusOf } from '#src/formats/census.js';
import { formatCount } from '#src/text/format.js';
import { columns } from '#src/text/layout.js';
import { INCIDENT_REFLECTORS, leakyPage } from './leaky-page.js';
import { FIGURES, figuresOf, KUBELEAK, race, withScratchFolder, writePieces } from './timed.js';

function contenders(page, reflectors) {
  const count = (series) => new RegExp(`\\b${series}\\b`);
  const pipeline = `grep -v '^#' | sed 's/[{ ].*//' | sort | uniq -c | sort -rn`;
  return [
    {
      name: 'kubeleak census (families and labels)',
      command: [...KUBELEAK, 'census', page, '--output', 'json'],
      expect: count(5 * reflectors),
    },
    {
      name: 'mawk one-liner (names only)',
      command: ['mawk', '-F[{ ]', '!/^#/{n[$1]++}END{for(k in n)print n[k],k}', page],
      expect: count(3 * reflectors),
    },
    {
      name: 'grep | sed | sort | uniq -c (names only)',
      command: ['sh', '-c', pipeline],
      stdin: page,
      expect: count(3 * reflectors),
    },
    {
      name: 'promtool check metrics --extended',
      command: ['promtool', 'check', 'metrics', '--extended'],
      stdin: page,
      expect: count(5 * reflectors),
    },
  ];
}

function racePage(scale, runs, folder) {
  const reflectors = scale * INCIDENT_REFLECTORS;
  const page = writePieces(join(folder, 'page.txt'), leakyPage(reflectors));
  const results = race(contenders(page, reflectors), runs, folder);
  const megabytes = (statSync(page).size / 1e6).toFixed(0);
  const rows = results.map((each) => [
    each.name,
    ...figuresOf(each),
    `${(each.wall / results[0].wall).toFixed(2)}x`,
  ]);
  console.log(
    `\nCensus at ${scale}x: ${formatCount(24 * reflectors)} leaked series, ${megabytes} MB; median of ${runs}`,
  );
  console.log(columns([['', ...FIGURES, 'WALL / OURS'], ...rows], [1, 2, 3, 4]).join('\n'));
}

function raceStartUp(folder) {
  const page = writePieces(join(folder, 'page.txt'), ['up 1\n']);
  const [ours, bare] = race(
    [{ command: [...KUBELEAK, 'census', page] }, { command: [process.execPath, '-e', '0'] }],
    21,
    folder,
  ).map(({ wall }) => Math.round(1000 * wall));
  console.log(`\nStart-up: census of one line ${ours} ms, node -e 0 ${bare} ms, so ${ours - bare} ms more`);
}

function timePoll(pages = 2000) {
  const page = Buffer.from([...leakyPage(0)].join(''));
  const start = performance.now();
  for (let count = 0; count < pages; count++) censusOf(page, { labels: 'large' });
  const each = (performance.now() - start) / pages;
  console.log(`In a poll: ${each.toFixed(2)} ms for a healthy page of ${(page.length / 1000).toFixed(0)} KB`);
}

export default async function benchmarkCensus() {
  withScratchFolder((folder) => {
    racePage(1, 5, folder);
    racePage(10, 3, folder);
    raceStartUp(folder);
  });
  timePoll();
}
