// `kubeleak check` on CSV made from the public traces, beside Papa Parse alone on the same file.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, MINUTE } from '#src/model/units.js';
import { columns } from '#src/text/layout.js';
import { daysOf, readTraces } from './scorecard/traces.js';
import { FIGURES, figuresOf, KUBELEAK, race, withScratchFolder, writePieces } from './timed.js';

const START = Date.parse('2026-01-05T00:00:00Z');
const STEP = 5 * MINUTE;
const DAYS = 10;
const PARSE_ONLY = `
  import { createReadStream } from 'node:fs';
  import Papa from ${JSON.stringify(import.meta.resolve('papaparse'))};
  Papa.parse(createReadStream(process.argv[1]), { chunk() {} });`;

function formatted(bytes) {
  const [unit, size] = bytes >= 2 ** 30 ? ['GiB', 2 ** 30] : ['MiB', 2 ** 20];
  return `${Number((bytes / size).toPrecision(3))} ${unit}`;
}

/** Grafana's two ways to write a time and a size. */
const FORMS = {
  raw: { time: String, size: Math.round },
  formatted: { time: (ms) => new Date(ms).toISOString().slice(0, 19).replace('T', ' '), size: formatted },
};

/** There are fewer traces than columns, so each comes again from a later start. */
function* table(traces, count, { time, size }) {
  const series = Array.from({ length: count }, (_, index) => {
    const { values } = traces[index % traces.length];
    const shift = (97 * Math.floor(index / traces.length)) % (values.length - (DAYS * DAY) / STEP + 1);
    return values.subarray(shift);
  });
  yield `"Time",${series.map((_, index) => `"series ${index}"`).join()}\r\n`;
  for (let row = 0; row < (DAYS * DAY) / STEP; row++) {
    const cells = series.map((values) => (Number.isNaN(values[row]) ? '' : size(values[row])));
    yield `${time(START + 1000 * STEP * row)},${cells.join()}\r\n`;
  }
}

function measure(traces, count, form, folder) {
  const file = writePieces(join(folder, 'memory.csv'), table(traces, count, FORMS[form]));
  const [alone, check] = race(
    [
      { command: [process.execPath, '--input-type=module', '-e', PARSE_ONLY, file] },
      // Real traces may hold a finding.
      { command: [...KUBELEAK, 'check', file], expect: /finding/, statuses: [0, 1] },
    ],
    3,
    folder,
  );
  return { form, seriesDays: count * DAYS, megabytes: statSync(file).size / 1e6, alone, check };
}

export default async function benchmarkCsv() {
  const traces = ['google-2011-jobs', 'bitbrains-vms']
    .flatMap(readTraces)
    .filter((trace) => trace.step === STEP && daysOf(trace) >= DAYS);
  const rows = withScratchFolder((folder) =>
    Object.keys(FORMS).flatMap((form) => {
      const results = [100, 1000].map((count) => measure(traces, count, form, folder));
      return results.map(({ seriesDays, megabytes, alone, check }) => [
        form,
        String(seriesDays),
        megabytes.toFixed(0),
        ...figuresOf(check),
        alone.cpu.toFixed(2),
        `${(check.cpu / alone.cpu).toFixed(1)}x`,
        `${(check.cpu / results[0].check.cpu).toFixed(1)}x`,
      ]);
    }),
  );
  const header = [
    'VALUES',
    'SERIES-DAYS',
    'MB',
    ...FIGURES,
    'PARSING CPU s',
    'CPU / PARSING',
    'CPU / A TENTH',
  ];
  console.log(`\nCheck of a CSV file: ${DAYS} days at 5-minute steps, from ${traces.length} real traces`);
  console.log(columns([header, ...rows], [1, 2, 3, 4, 5, 6, 7, 8]).join('\n'));
}
