import t from '#tap';
import { heaviestGroup } from '#src/causes/evidence/family-groups.js';
import { RequestFailure } from '#src/http/failure.js';
import { Families } from '#src/sources/prometheus/family-counts.js';

const NAME = 'http.server.requests';
const CONSTANTS = Object.fromEntries(Array.from({ length: 8 }, (_, at) => [`constant${at}`, 'a']));

/** Stands in for a store with one family, whose `url.path` has 900 values and whose other labels have one. */
function store(takesQuotes) {
  const result = (value, labels) => [{ labels: { __name__: NAME, ...labels }, points: [[0, value]] }];
  return {
    async instant(query) {
      if (query.startsWith('topk by (__name__) (1,')) return result(1, { ...CONSTANTS, 'url.path': '/1' });
      if (/constant\d/.test(query)) return result(1, CONSTANTS);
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
  const page = { counts: new Map([[NAME, series]]), labels: new Map([[NAME, labels]]), grown: new Map() };
  return heaviestGroup(page, [[NAME, 1]]).label?.name;
}

t.test('a label with dots is counted, and one with a single value is never blamed', async (t) => {
  t.equal(await blamed(store(true)), 'url.path');
  const older = store(false);
  t.strictSame([await blamed(older), older.needsNames], [undefined, undefined], 'where quotes are refused');
});
