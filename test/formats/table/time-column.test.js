import t from '#tap';
import { readAny } from '../../support/read-any.js';

const table = (name, cells) => `${name},rss\n${cells.map((cell, at) => `${cell},${200 + at}Mi\n`).join('')}`;

async function timesOf(text, options) {
  const { result, warnings } = await readAny(text, 1000, options);
  t.strictSame(warnings, []);
  return [...result.series[0].times];
}
const stepsOf = async (...args) => (await timesOf(...args)).map((time, _, [first]) => time - first);

t.test('a date is read however it is written', async (t) => {
  const forms = [
    '2026-03-14T13:0#:00Z',
    '2026-03-14 14:0#:00.000+01:00',
    '2026-03-14_13-0#-00',
    '2026/03/14 13:0#',
    '14.03.2026 13:0#:00',
    '03/14/26 1:0#:00 PM',
    '20260314T130#00Z',
    '20260314130#00',
    '20260314130#',
    'Sat Mar 14 14:0#:00 CET 2026',
    'Sat Mar 14 09:0#:00 AM EDT 2026',
    'Sat 14 Mar 2026 01:0#:00 PM UTC',
    '14-Mar-26 13:0#',
    '"March 14, 2026 at 1:0# PM"',
    '"2026-03-14 13:0#:00,000"',
  ];
  const expected = ['13:00', '13:05'].map((time) => Date.parse(`2026-03-14T${time}Z`) / 1000);
  for (const form of forms)
    t.strictSame(
      await timesOf(
        table(
          'when',
          [0, 5].map((minute) => form.replace('#', minute)),
        ),
      ),
      expected,
      form,
    );
});

t.test('a time with no date counts on through midnight, or through the hour', async (t) => {
  const cases = [
    ['time', ['23:59:00', '00:01:00', '00:03:00'], 120],
    ['time', ['11:59 PM', '12:01 AM', '12:03 AM'], 120],
    ['time', ['09:00', '09:30', '10:00'], 1800],
    ['time', ['59:30', '00:00', '00:30'], 30],
    ['time (mm:ss)', ['00:00', '00:30', '01:00'], 30],
    ['elapsed', ['23:00:00', '37:00:00', '51:00:00'], 14 * 3600],
    ['elapsed_ms', [0, 250, 500], 0.25],
    ['Time (h)', [0, 0.5, 1], 1800],
    ['t', [0, 600, 1200], 600],
    ['time', ['0s', '5s', '10s'], 5],
  ];
  for (const [name, cells, step] of cases)
    t.strictSame(await stepsOf(table(name, cells)), [0, step, 2 * step], `${name}: ${cells}`);
});

t.test('a doubt about the time names the flag, and the flag settles it', async (t) => {
  const twoTimes =
    'sent,seen,rss\n2026-03-14 09:00,2026-03-14 09:00,1Gi\n2026-03-14 09:01,2026-03-14 10:00,2Gi\n';
  const cases = [
    [table('t', [0, 1000]), /seconds or milliseconds.*--time-column t:s or --time-column t:ms/, 't:ms', 1],
    [table('time', ['00:00', '00:05']), /minutes and seconds.*--time-column time:h/, 'time:h', 300],
    [table('tick', [0, 7]), /no time.*--time-column/, '1:min', 420],
    [twoTimes, /could be `sent` or `seen`.*--time-column/, 'Seen', 3600],
  ];
  for (const [text, message, timeColumn, step] of cases) {
    await t.rejects(readAny(text), message);
    t.strictSame(await stepsOf(text, { timeColumn }), [0, step]);
  }
  await t.rejects(readAny(twoTimes, 99, { timeColumn: 'ts' }), /none of its columns: `sent`, `seen`, `rss`/);
  await t.rejects(readAny(twoTimes, 99, { timeColumn: 'rss' }), /`rss`, whose cells are no times/);
});

t.test('bytes are never the time, and neither is when a process started', async (t) => {
  t.strictSame(await stepsOf('rss_bytes,time\n1500000000,0\n1500009000,60\n'), [0, 60]);
  await t.rejects(readAny('rss,heap\n1500000000,9\n1500009000,9\n'), /no time/);
  const started = 'start_time,ts,rss\n2026-03-01 08:00,1773446400,1Gi\n2026-03-01 08:00,1773446460,2Gi\n';
  t.strictSame(await stepsOf(started), [0, 60]);
});

t.test('the hour that repeats when summer time ends is an hour', async (t) => {
  const night = (day) => ['02:20', '02:40', '02:00', '02:20'].map((time) => `2026-10-${day} ${time}`);
  t.strictSame(await stepsOf(table('Time', night(25))), [0, 1200, 2400, 3600]);
  t.match(
    (await readAny(table('Time', night(21)))).warnings,
    [/1 value replaced another.*line 5/],
    'on a Sunday only',
  );
});
