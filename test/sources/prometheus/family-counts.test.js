import t from '#tap';
import { heaviestGroup } from '#src/causes/evidence/family-groups.js';
import { RequestFailure } from '#src/http/failure.js';
import { Families } from '#src/sources/prometheus/family-counts.js';

const NAME = 'http.server.requests';

/** Stands in for a store with one family, whose `url.path` has 900 values and whose `method` has one. */
function store(takesQuotes) {
  const result = (value, labels) => [{ labels: { __name__: NAME, ...labels }, points: [[0, value]] }];
  return {
    async instant(query) {
      if (query.startsWith('topk by (__name__) (1,')) return result(1, { method: 'GET', 'url.path': '/1' });
      if (query.includes('method')) return result(1, { method: 'GET' });
      if (!query.includes('url.path')) return result(900);
      if (!takesQuotes || /[^"]url\.path/.test(query))
        throw new RequestFailure('http-error', 'parse error', { status: 400 });
      return result(900, { 'url.path': '/1' });
    },
  };
}

async function blamed(prometheus) {
  const families = new Families();
  await families.count(prometheus, 'job="a"', 0, 900);
  const [{ series, labels }] = families.latest;
  const page = { counts: new Map([[NAME, series]]), labels: new Map([[NAME, labels]]), risen: new Map() };
  return heaviestGroup(page, [[NAME, 1]]).label?.name;
}

t.test('a label with dots is counted, and one with a single value is never blamed', async (t) => {
  t.equal(await blamed(store(true)), 'url.path');
  const older = store(false);
  t.strictSame([await blamed(older), older.needsNames], [undefined, undefined], 'where quotes are refused');
});
