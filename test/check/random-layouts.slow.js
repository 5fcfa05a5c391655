// One simulated leak, written as people might: it is found, or the message says what is in doubt.
import fc from 'fast-check';
import t from '#tap';
import { checkFiles } from '../support/check.js';
import { clock, date, iso, local, LOGS, MiB, samples, START } from '../support/memory-logs.js';

const SAMPLES = samples();
const BYTES_PER_SECOND = (1200 * MiB) / 86_400;

/** The names that a column of each form may have, and how it is written. */
const TIMES = [
  [['time', 'Timestamp', 'timestamp_utc', 'interval_end', 'Zeit', ''], iso],
  [['Time', 'date', 'when'], local],
  [['date'], date],
  [['ts', 'epoch', 'time', '_time'], String],
  [['Time', 'timestamp_ms'], (time) => 1000 * time],
  [['time'], (time) => local(time).replace(/\D/g, '')],
  [['Date'], (time) => local(time).replace(/(....)-(..)-(..)/, '$3/$2/$1')],
  [['Datum'], (time) => local(time).replace(/(....)-(..)-(..)/, '$3.$2.$1')],
  [['time', 'clock'], clock],
  [['time', 't', 'elapsed', 'elapsed_s', 'seconds'], (time) => time - START],
  [['elapsed_ms', 'time'], (time) => 1000 * (time - START)],
  [['minutes', 'time_min'], (time) => (time - START) / 60],
];

const inUnit =
  (bytes, decimals = 0) =>
  (value) =>
    (value / bytes).toFixed(decimals);
const withUnit = (unit, bytes, decimals) => (value) => inUnit(bytes, decimals)(value) + unit;
const NAMES = ['rss', 'RSS', 'memory', 'mem_usage', 'used', 'WorkingSet', 'heapUsed', 'value', 'cart'];

/** What a name may end in, how a size is written, and the flag that says its unit. */
const SIZES = [
  [['', '_bytes', '(B)'], String, 'B'],
  [['', '_kb', 'KB', '[KiB]', '_kbytes'], inUnit(1024), 'KiB'],
  [['', '_mb', 'MB', '(MiB)'], inUnit(MiB, 1), 'MiB'],
  [['', '_gb', '(GiB)'], inUnit(1024 * MiB, 4), 'GiB'],
  [[''], withUnit('Mi', MiB)],
  [[''], withUnit(' MiB', MiB, 1)],
  [[''], withUnit(' kB', 1024)],
  [[''], withUnit('GB', 1e9, 2)],
  [[''], withUnit('MiB / 2GiB', MiB, 1)],
  [['', '_pct', '%'], inUnit(2 ** 31 / 100, 2), '%'],
  [[''], withUnit('%', 2 ** 31 / 100, 2)],
];

const OTHER_COLUMNS = [
  ['cpu', (at) => `${at % 9}.5%`],
  ['net_io', (at) => `${at + 1}.1MB / ${at}.4MB`],
  ['threads', (at) => 20 + (at % 5)],
  ['requests_total', (at) => 1e7 * at],
  ['state', (at) => (at % 4 ? 'S' : 'R')],
  ['step', (at) => `run-${Math.floor(at / 10)}`],
  ['host', () => 'worker-1'],
];

const oneOf = (forms) =>
  fc
    .constantFrom(...forms)
    .chain(([names, ...rest]) => fc.constantFrom(...names).map((name) => [name, ...rest]));

const layouts = fc.record({
  time: oneOf(TIMES),
  size: oneOf(SIZES),
  name: fc.constantFrom(...NAMES),
  others: fc.shuffledSubarray(OTHER_COLUMNS, { maxLength: 3 }),
  identity: fc.constantFrom(undefined, ['pid', 41, 52], ['pod', 'cart-0', 'web-0'], ['who', 'cart', 'web']),
  delimiter: fc.constantFrom(',', ';', '\t', ', ', ' | ', ' ', '   '),
  decimalComma: fc.boolean(),
  timeLast: fc.boolean(),
  newestFirst: fc.boolean(),
  lineEnd: fc.constantFrom('\n', '\r\n'),
});

function write({
  time,
  size,
  name,
  others,
  identity,
  delimiter,
  decimalComma,
  timeLast,
  newestFirst,
  lineEnd,
}) {
  const line = (stamp, cells) => (timeLast ? [...cells, stamp] : [stamp, ...cells]).join(delimiter) + lineEnd;
  const sized = (bytes) =>
    decimalComma && !delimiter.includes(',') ? size[1](bytes).replace('.', ',') : size[1](bytes);
  const rows = SAMPLES.flatMap((sample, at) =>
    [sample.leak, sample.flat]
      .slice(0, identity ? 2 : 1)
      .map((bytes, who) =>
        line(time[1](sample.time), [
          ...(identity ? [identity[who + 1]] : []),
          sized(bytes),
          ...others.map(([, cellAt]) => cellAt(at)),
        ]),
      ),
  );
  const header = line(time[0] || (delimiter.trim() ? '' : 'time'), [
    ...(identity?.slice(0, 1) ?? []),
    name + size[0],
    ...others.map(([each]) => each),
  ]);
  return header + (newestFirst ? rows.reverse() : rows).join('');
}

/** Answers each question with the flag that it names. */
async function checkAndAnswer(text, { time, size }) {
  const answers = {
    unit: size[2],
    limit: '2Gi',
    timeColumn: `${time[0]}:${time[1](START + 1) > 1 ? 'ms' : 's'}`,
  };
  const flags = {};
  for (;;) {
    const outcome = await checkFiles({ text }, flags).catch((error) => error);
    if (!(outcome instanceof Error)) return outcome;
    const flag = /Add --(unit|limit|time-column)/.exec(outcome.message)?.[1].replace('-c', 'C');
    if (!answers[flag] || flags[flag]) throw outcome;
    flags[flag] = answers[flag];
  }
}

function assertFound({ status, report, unread }, text) {
  const rates = report.findings.map(({ bytesPerSecond }) => bytesPerSecond / BYTES_PER_SECOND);
  if (status === 1 && unread.length === 0 && rates.length === 1 && Math.abs(rates[0] - 1) < 0.1) return;
  throw new Error(`Status ${status}, rates ${rates}, ${JSON.stringify(unread)} for:\n${text.slice(0, 400)}`);
}

t.test('in any layout, unit and spelling, the leak is named at its rate', async (t) => {
  const property = fc.asyncProperty(layouts, async (layout) => {
    const text = write(layout);
    assertFound(await checkAndAnswer(text, layout), text);
  });
  await t.resolves(
    fc.assert(property, { seed: 27, numRuns: 300, endOnFailure: true, includeErrorInReport: true }),
  );
});

t.test('and so it is in the log of each tool', async (t) => {
  for (const [name, { write, flags }] of Object.entries(LOGS)) {
    const outcome = await checkFiles({ log: write(SAMPLES) }, flags);
    t.doesNotThrow(() => assertFound(outcome, name), name);
  }
});
