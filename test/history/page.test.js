import t from '#tap';
import { censusOf } from '#src/formats/census.js';
import { recordPage } from '#src/history/page.js';

const pageOf = (series, prefix = '') =>
  censusOf(Array.from({ length: series }, (_, index) => `queue_depth{id="${prefix}${index}"} 1\n`).join(''), {
    labels: 'large',
  });

t.test('an estimate of label values never passes the count of series', async (t) => {
  const values = [...'abcdef'].map((prefix) => pageOf(30_000, prefix).families[0].labels[0].values);
  t.equal(Math.max(...values), 30_000);
});

t.test('a family that shrinks loses the label counts of its larger self', async (t) => {
  const page = [60, 80].reduce((history, series) => recordPage(history, series, pageOf(series)), undefined);
  t.equal(page.labels.get('queue_depth')[0].values, 80);
  t.equal(recordPage(page, 100, pageOf(24)).labels.get('queue_depth'), undefined);
});
