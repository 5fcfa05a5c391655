import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from '#tap';
import { ParseError } from '#src/formats/errors.js';
import { readAny } from '../../support/read-any.js';

const MiB = 2 ** 20;
const START = Date.parse('2026-01-15T09:00:00Z') / 1000;
const TIMES = [START, START + 300, START + 600];
const API = { name: 'api', times: TIMES, values: [512 * MiB, 1000 * MiB, 1536 * MiB] };

async function read(content, options) {
  let readAs;
  const { result, warnings } = await readAny(content, 37, { readAs: (line) => (readAs = line), ...options });
  return {
    readAs,
    warnings,
    series: result.series.map((each) => ({ ...each, times: [...each.times], values: [...each.values] })),
  };
}
const pointsOf = async (content, options) =>
  (await read(content, options)).series.map(({ name, times, values }) => ({ name, times, values }));

const FORMATTED =
  '"Time","api"\r\n2026-01-15 09:00:00,512 MiB\r\n2026-01-15 09:05:00,1000 MiB\r\n2026-01-15 09:10:00,1.50 GiB';
const table = (header, row) => [header, ...TIMES.map((time, at) => row(time, API.values[at]))].join('\n');
const iso = (time) => new Date(time * 1000).toISOString();

t.test('each form of an export gives the same points', async (t) => {
  const forms = {
    formatted: FORMATTED,
    raw: table('"Time","api"', (time, bytes) => `${time * 1000},${bytes}`),
    'seconds, and the time last': table('api,timestamp', (time, bytes) => `${bytes},${time}`),
    'semicolons and decimal commas': FORMATTED.replaceAll(',', ';').replace('1.50', '1,50'),
    'for Excel, until 2025': `\ufeffsep=,\r\n${FORMATTED}`,
    'for Excel, since': Buffer.from(`\ufeff${FORMATTED.replaceAll(',', '\t')}`, 'utf16le'),
    'Grafana 6': table(
      'Series;Time;Value',
      (time, bytes) => `"api";"${iso(time + 3600).replace('.000Z', '+01:00')}";${bytes}`,
    ),
    'saved from a spreadsheet': FORMATTED.replaceAll(',', '\t').replace(
      /2026-01-15 (..:..):00/g,
      '15/01/2026 $1',
    ),
    'saved in the US': FORMATTED.replace(/2026-01-15 0(.{7})/g, '1/15/26 $1 AM'),
    'days of a spreadsheet': table('Time,api', (time, bytes) => `${time / 86400 + 25569},${bytes}`),
    'date and time apart': table(
      'Date,Time,api',
      (time, bytes) => `${iso(time).slice(0, 19).replace('T', ',')},${bytes}`,
    ),
    'months by name': table('Time,api', (time, bytes) => `"${new Date(time * 1000).toUTCString()}",${bytes}`),
    'grouped thousands': table('Time,api', (time, bytes) => `${time},"${bytes.toLocaleString('en-US')}"`),
    'grouped by points': table('Zeit;api', (time, bytes) => `${iso(time)};${bytes.toLocaleString('de-DE')}`),
    'a title and empty rows': `Memory of the shop,\n,\n${FORMATTED}\n,\n`,
    'a row of units': table('Time,api\n,MiB', (time, bytes) => `${time},${bytes / MiB}`),
    'a column of remarks': table('Time,api,Notes', (time, bytes) => `${time},${bytes},run ${time}`),
    'in a code block': `\`\`\`csv\n${FORMATTED}\n\`\`\`\n`,
    'newest first': FORMATTED.split('\r\n')
      .map((_, at, lines) => lines.at(-at))
      .join('\n'),
    'two exports joined': `${FORMATTED}\n${FORMATTED.split('\r\n').slice(0, 2).join('\n')}`,
    'a remark of two lines': table(
      'Time,api,Notes',
      (time, bytes) => `${time},${bytes},"first line,\nand the ""second"""`,
    ),
    'spaces before quotes': table(
      'Time, "api"',
      (time, bytes) => `${time}, "${bytes.toLocaleString('en-US')}"`,
    ),
    gzipped: gzipSync(FORMATTED),
  };
  for (const [name, content] of Object.entries(forms)) {
    const { series, warnings } = await read(content);
    const expected = { ...API, labels: {}, ...(name === 'a row of units' && { name: 'api (MiB)' }) };
    t.strictSame([series, warnings], [[expected], []], name);
  }
});

t.test('a cell with no point is a gap, and a header may give the unit', async (t) => {
  const csv = 'Time,a (MiB),b,never\n1768467600,1,undefined,\n1768467900,null,1.1 GB,\n1768468200,NaN,,\n';
  t.strictSame(
    (await pointsOf(csv)).map(({ values }) => values),
    [
      [MiB, NaN, NaN],
      [NaN, 1.1e9, NaN],
    ],
  );
});

t.test('legends and label columns name the container', async (t) => {
  const cart = { namespace: 'shop', pod: 'cart-0', container: 'api' };
  const legends = [
    ['"rss{container=""api"", namespace=""shop"", pod=""cart-0""}"', { ...cart, __name__: 'rss' }],
    ['shop/cart-0/api', cart],
    ['shop/cart-0 api', cart],
    ['"namespace=shop, pod=cart-0, container=api"', cart],
    [
      '"{pod_name=""cart-0"", container_name=""POD""}"',
      { pod_name: 'cart-0', container_name: 'POD', pod: 'cart-0' },
    ],
    ['traces/vm/17', {}],
  ];
  for (const [legend, labels] of legends)
    t.same((await read(FORMATTED.replace('"api"', legend))).series[0].labels, labels, legend);

  const long = table(
    'Time,namespace,pod,container,Value',
    (time, bytes) => `${time},shop,cart-0,api,${bytes}\n${time},shop,cart-1,api,${2 * bytes}`,
  );
  t.strictSame(
    (await read(long)).series.map(({ labels, values }) => [labels, values[0]]),
    [
      [cart, 512 * MiB],
      [{ ...cart, pod: 'cart-1' }, 1024 * MiB],
    ],
  );
});

t.test('a flat limit is no subject, and is the limit of those it plainly belongs to', async (t) => {
  const limitsOf = async (header, cells, options) =>
    (
      await read(
        table(`Time,${header}`, (time, bytes) => `${time},${cells.replaceAll('x', bytes)}`),
        options,
      )
    ).series.map(({ name, limitBytes }) => [name, limitBytes]);
  t.strictSame(await limitsOf('limits,requests,a,b', '2 GB,1 GB,x,x'), [
    ['a', 2e9],
    ['b', 2e9],
  ]);
  t.strictSame(await limitsOf('a limit,b limit,a usage,b usage,c usage', '2 GB,3 GB,x,x,x'), [
    ['a usage', 2e9],
    ['b usage', 3e9],
    ['c usage', undefined],
  ]);
  t.strictSame(await limitsOf('limit,limit,a,a', '2 GB,3 GB,x,x'), [
    ['a', undefined],
    ['a (2)', undefined],
  ]);
  t.strictSame(await limitsOf('total,rate-limit-0', 'x,1 GB'), [
    ['total', undefined],
    ['rate-limit-0', undefined],
  ]);
  t.strictSame(await limitsOf('Capacity,a', '2 GB,x', { limitBytes: 4e9 }), [['a', 2e9]]);
  await t.rejects(limitsOf('limit', '2 GB'), /only a limit.*Series joined by time/);
});

t.test('day and month are told apart by the dates, or by the user', async (t) => {
  const dated = (...dates) => `Time,api\n${dates.map((date, at) => `${date},${at + 1} GB\n`).join('')}`;
  const daysOf = async (csv, options) =>
    (await pointsOf(csv, options))[0].times.map((time) => iso(time).slice(5, 10));
  const either = dated('01/02/2026 10:00', '01/03/2026 10:00');
  await t.rejects(
    read(either),
    /Day and month cannot be told apart.*01\/02\/2026 on line 2.*--date-order dmy/,
  );
  t.strictSame(await daysOf(either, { dateOrder: 'dmy' }), ['02-01', '03-01']);
  t.strictSame(await daysOf(either, { dateOrder: 'mdy' }), ['01-02', '01-03']);
  t.strictSame(await daysOf(dated('01/02/2026', '13/02/2026')), ['02-01', '02-13']);
  const overnight = dated('01/02/2026 23:00', '02/02/2026 00:00');
  t.strictSame(await daysOf(overnight), ['02-01', '02-02']);
  t.match((await read(overnight)).readAs, /`Time` with the day first/);
});

t.test('what could be misread is refused or told of', async (t) => {
  const refusals = [
    [
      'Time;api\n1768467600;1,024 MiB\n1768467900;1,025 MiB\n',
      /line 2, 1,024 MiB may have decimals or thousands/,
    ],
    ['Time,api\n1768467600,300\n1768467900,310\n', /unit of `api` cannot be told.*--unit/],
    ['Time,cpu\n1768467600,30%\n', /none seems to be memory: `cpu`/],
    ['Time,api\n', /no rows/],
    ['Time,api\n1768467600,"1 GB\n1768467900,2 GB\n', /quote that opens near line 2/],
    [`Time,api\n${','.repeat(2 ** 24 + 2 ** 17)}`, /a row of more than 16 MiB/],
  ];
  for (const [content, message] of refusals) await t.rejects(readAny(content, 2 ** 16), message);
  t.strictSame((await read(`${FORMATTED}\n2026-01-15 09:15:00,lots\nlater,1 GiB\nMean,1 GiB\n`)).warnings, [
    '1 cell of memory could not be parsed, the first at line 5.',
    '1 line could not be parsed, the first at line 6.',
  ]);
  const zipped = gzipSync(
    table('Time,api', (time, bytes) => `${time},${bytes}`),
    { level: 0 },
  );
  t.strictSame(
    (await pointsOf(zipped.subarray(0, -11)))[0].values,
    API.values.slice(0, 2),
    'half a number is no point',
  );
});

t.test('a range reply reads alike from Prometheus, promtool and Grafana', async (t) => {
  const metric = { __name__: 'container_memory_rss', container: 'api', namespace: 'shop', pod: 'cart-0' };
  const name = 'container_memory_rss{container="api", namespace="shop", pod="cart-0"}';
  const result = [{ metric, values: TIMES.map((time, at) => [time, String(API.values[at])]) }];
  const reply = { status: 'success', data: { resultType: 'matrix', result } };
  const frame = {
    schema: {
      fields: [
        { name: 'Time', type: 'time' },
        { name: 'Value', type: 'number', labels: metric },
      ],
    },
    data: { values: [TIMES.map((time) => time * 1000), API.values] },
  };
  const saves = [
    reply,
    result,
    { request: {}, response: reply },
    { response: { results: { A: { frames: [frame] } } } },
    [frame],
  ];
  const printed = `${name} =>\n${result[0].values.map(([time, value]) => `${value} @[${time}]\n`).join('')}`;
  for (const content of [...saves.map((json) => JSON.stringify(json, null, 1)), printed])
    t.strictSame(await read(content), {
      readAs: '`container_memory_rss` in bytes',
      warnings: [],
      series: [{ ...API, name, labels: metric, measures: 'rss' }],
    });

  const replying = (data) => read(JSON.stringify({ status: 'success', data }));
  await t.rejects(
    replying({ resultType: 'vector', result: [{ metric, value: [START, '1'] }] }),
    /instant query/,
  );
  await t.rejects(replying({ resultType: 'matrix', result: [] }), /no series/);
  await t.rejects(read('{"status":"error","error":"bad"}'), /error from Prometheus/);
});

t.test('any table comes back as it was written', async (t) => {
  const cell = fc.option(fc.integer({ min: 2e7, max: 2 ** 45 }), { freq: 8 });
  const tables = fc
    .integer({ min: 1, max: 4 })
    .chain((width) =>
      fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 30 }),
    );
  const property = fc.asyncProperty(
    tables,
    fc.constantFrom(',', ';', '\t'),
    fc.constantFrom(iso, String),
    async (given, delimiter, stamp) => {
      const rows = [given[0].map(() => 5e7), ...given];
      const lines = [
        ['Time', ...rows[0].map((_, at) => `"s,${at}"`)],
        ...rows.map((row, at) => [stamp(START + at), ...row]),
      ];
      const series = await pointsOf(lines.map((line) => `${line.join(delimiter)}\r\n`).join(''));
      return (
        series.length === rows[0].length &&
        series.every(
          ({ name, values }, at) =>
            name === `s,${at}` && rows.every((row, place) => Object.is(values[place], row[at] ?? NaN)),
        )
      );
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true }));
});

t.test('a damaged table is refused, or gives sizes at times that ascend', async (t) => {
  const edits = fc.array(
    fc.tuple(fc.nat(FORMATTED.length), fc.nat(4), fc.stringMatching(/^[",;\n\t\d/.e-]{0,4}$/)),
    { maxLength: 5 },
  );
  const property = fc.asyncProperty(edits, async (changes) => {
    const text = changes.reduce(
      (sofar, [at, cut, put]) => sofar.slice(0, at) + put + sofar.slice(at + cut),
      FORMATTED,
    );
    const { result } = await readAny(text).catch((error) =>
      error instanceof ParseError ? { result: {} } : Promise.reject(error),
    );
    return (
      (result.series ?? []).every?.(({ times, values }) =>
        times.every(
          (time, at) => time > (times[at - 1] ?? 0) && !(values[at] < 0) && values[at] !== Infinity,
        ),
      ) ?? true
    );
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 300, endOnFailure: true }));
});
