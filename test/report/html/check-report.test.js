import t from '#tap';
import { causes } from '#src/causes/index.js';
import { toHtml } from '#src/report/html/check-report.js';
import { checkFiles } from '../../support/check.js';
import { words } from '../../support/markup.js';
import { container, judged, leak, outcomeOf, outcomeOfMarkup, weekAsCsv } from '../../support/reports.js';

const count = (page, text) => page.split(text).length - 1;

t.test('a table gives a card with its chart and forecast, and a chart for what passed', async (t) => {
  const outcome = await checkFiles(
    { 'week.csv': weekAsCsv({ leaky_bytes: 40, level_bytes: 0 }) },
    { limit: '512Mi' },
  );
  const page = toHtml(outcome);
  t.match(
    words(page),
    / on leaky_bytes.*Runs out in 3.*Limit 512 MiB.*no finding.*level_bytes 7 days: no leak of/,
  );
  t.equal(count(page, '<figure class="chart">'), 2);
  t.equal(count(page, '<path class="range"'), 1);
  t.notMatch(words(page), / ago\b|NaN|undefined/, 'it is read later');
});

t.test('what was not judged or not read is there', async (t) => {
  const unknown = [
    { cause: 'container-leak', subject: container('new'), reason: 'warming-up', detail: 'It takes 2 hours.' },
  ];
  const page = toHtml(outcomeOf({ unknown, unread: [{ name: 'cut.csv', detail: 'It ends early.' }] }));
  t.match(words(page), /no all-clear.*cut\.csv: It ends early.*Not judged.*shop\/new.*It takes 2 hours/);
  t.notMatch(page, '<h1 class="good">');
});

t.test('names stay text', async (t) => {
  const page = toHtml(outcomeOfMarkup());
  t.strictSame(
    ['<img', '<script', "' onmouseover", '\u202e', '</style>', '<h1'].map((text) => count(page, text)),
    [0, 0, 0, 0, 1, 1],
  );
});

t.test('a week of 1,000 workloads stays under 2 MB, whether they pass or leak', async (t) => {
  const subjects = Array.from({ length: 1000 }, (_, at) =>
    container(`a-workload-with-a-name-of-ordinary-length-${at}`),
  );
  for (const leaking of [0, 100, 1000]) {
    const findings = subjects
      .slice(0, leaking)
      .map((subject, at) => leak(subject, { cause: causes[at % causes.length].id }));
    const page = toHtml(outcomeOf({ findings, judged: subjects.map(judged) }));
    t.ok(Buffer.byteLength(page) < 2e6, `${Buffer.byteLength(page)} bytes with ${leaking} findings`);
    t.equal(new Set(page.match(/(?<=ordinary-length-)\d+/g)).size, 1000, 'and names every one');
  }
});
