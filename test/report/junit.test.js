import { SaxesParser } from 'saxes';
import t from '#tap';
import { toJunit } from '#src/report/junit.js';
import { checkFiles } from '../support/check.js';
import {
  container,
  judged,
  leak,
  MARKUP,
  outcomeOf,
  outcomeOfMarkup,
  weekAsCsv,
} from '../support/reports.js';

/** By a strict parser, which throws on anything that is not well-formed XML. */
function read(outcome) {
  const suite = { cases: [] };
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'testsuite') Object.assign(suite, attributes);
    else if (name === 'testcase') suite.cases.push({ ...attributes, results: [], text: '' });
    else if (name !== 'testsuites') suite.cases.at(-1).results.push({ kind: name, ...attributes });
  });
  parser.on('text', (text) => suite.cases.length > 0 && (suite.cases.at(-1).text += text));
  parser.write(toJunit(outcome)).close();
  return suite;
}

const kinds = ({ cases }) => cases.map(({ results }) => results.map(({ kind }) => kind).join());
const doubt = (subject) => ({
  cause: 'container-leak',
  subject,
  reason: 'warming-up',
  detail: 'It takes 2 hours.',
});

t.test(
  'each subject is one case: a finding fails, "cannot tell" is an error, and the rest passes',
  async (t) => {
    const [cart, search, web] = ['cart', 'search', 'web'].map(container);
    const suite = read(
      outcomeOf({
        findings: [leak(cart), leak(cart, { cause: 'oom-kill' })],
        unknown: [doubt(search), doubt(cart)],
        judged: [cart, web].map(judged),
        unread: [{ name: 'cut.csv.gz', detail: 'It ends early.' }],
      }),
    );
    t.match(suite, { tests: '4', failures: '1', errors: '2' });
    t.strictSame(kinds(suite), ['failure', 'error', 'error', 'system-out']);
    t.match(suite.cases, [
      {
        classname: 'kubeleak.shop',
        name: /^shop\/cart/,
        results: [{ message: /^container-leak, 3 days left; oom-kill/ }],
        text: /It grows/,
      },
      { name: 'cut.csv.gz', text: /It ends early/ },
      { name: /^shop\/search/, results: [{ type: 'warming-up' }], text: /It takes 2 hours/ },
      { name: /^shop\/web/, text: /7 days: no leak of 3 MiB a day or more/ },
    ]);
  },
);

t.test('a run that could not tell is never all green, nor empty', async (t) => {
  t.strictSame(kinds(read(outcomeOf({ inconclusive: true }))), ['error']);
  t.strictSame(kinds(read(outcomeOf({ inconclusive: true, judged: [judged(container('web'))] }))), [
    'system-out',
    'error',
  ]);
  t.strictSame(kinds(read(outcomeOf())), ['system-out']);
});

t.test('from a table: a leak fails, a level series passes, and three rows cannot tell', async (t) => {
  const csv = weekAsCsv({ leaky_bytes: 40, level_bytes: 0 });
  const suite = read(await checkFiles({ 'week.csv': csv }));
  t.strictSame(
    [suite.cases.map(({ name }) => name), kinds(suite)],
    [
      ['leaky_bytes', 'level_bytes'],
      ['failure', 'system-out'],
    ],
  );
  t.match(suite.cases[0].text, /grows by .* an hour.*See which kind of memory grows/s, 'with what to do');
  const short = read(await checkFiles({ 'short.csv': `${csv.split('\n', 4).join('\n')}\n` }));
  t.strictSame(kinds(short), ['error', 'error']);
});

t.test('names stay text', async (t) => {
  const suite = read(outcomeOfMarkup());
  t.match(suite, { failures: String(MARKUP.length), tests: String(suite.cases.length) });
  t.equal(suite.cases[0].name, MARKUP[0]);
});
