// How a look back meets a server that misbehaves. test/e2e/look-back.e2e.js has the real Prometheus.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from '#tap';
import { stretchesOf } from '#src/sources/prometheus/steps.js';
import { checkPaths } from '../../support/check.js';
import { hang, listen, status } from '../../support/kubelet.js';
import { runKubeleak, scratchFolder } from '../../support/programs.js';

const check = (url, flags = {}) => checkPaths([], { prometheus: url, since: '20m', ...flags });

const says = (code, body) => (_, response) => response.writeHead(code).end(body);

/** Has one kubelet, of which only `up` was kept. */
function onlyUp(request, response) {
  const { query, start, end, step } = Object.fromEntries(new URL(request.url, 'http://x').searchParams);
  const values = Array.from({ length: (end - start) / step + 1 }, (_, index) => [
    Number(start) + index * step,
    '1',
  ]);
  const result = /^max by \(node, instance\) \(up\{job=~"kubelet\|kubernetes-nodes/.test(query)
    ? [{ metric: { node: 'a' }, values }]
    : [];
  response.end(JSON.stringify({ status: 'success', data: { result } }));
}

t.test('with no signal stored, every cause is unknown', async (t) => {
  const { causes } = await import('#src/causes/index.js');
  const { report } = await check((await listen(t, onlyUp)).url);
  t.strictSame(report.findings, []);
  const unjudged = new Set(
    report.unknown.filter(({ reason }) => reason === 'no-signal').map(({ cause }) => cause),
  );
  t.strictSame([...unjudged].sort(), causes.map(({ id }) => id).sort());
});

t.test(
  'it waits out a rate limit, and sends only the credentials that were meant for Prometheus',
  async (t) => {
    const seen = [];
    const { url } = await listen(t, (request, response) =>
      (seen.push(request.headers) === 1 ? status(429, { 'retry-after': '0' }) : onlyUp)(request, response),
    );
    const file = join(scratchFolder(), 'headers');
    writeFileSync(file, 'X-Scope-OrgID: a\r\nX-Team: b\r\n');
    const config = { auth: { tokenFile: file, allowTokenOverHttp: true } };
    await check(url, { header: [`@${file}`], config });
    t.hasStrict(seen.at(-1), { 'x-scope-orgid': 'a', 'x-team': 'b', authorization: undefined });
  },
);

t.test('Thanos is asked for whole answers, and one that comes with a warning is no pass', async (t) => {
  const asked = [];
  const { url } = await listen(t, (request, response) => {
    asked.push(new URL(request.url, 'http://x').searchParams.get('partial_response'));
    const end = response.end.bind(response);
    response.end = (body) =>
      end(JSON.stringify({ ...JSON.parse(body), warnings: ['store gateway is down'] }));
    onlyUp(request, response);
  });
  t.match(await check(url), { status: 3, unread: [{ name: 'Prometheus', detail: /store gateway is down/ }] });
  t.strictSame(new Set(asked), new Set(['false']));
  t.equal((await check((await listen(t, onlyUp)).url)).status, 0);
});

t.test('no answer, however malformed, is a crash', async (t) => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('1', 'NaN', '-Inf', 1e300, { toString: 1 }),
  );
  const labels = [
    '__name__',
    'vital',
    'node',
    'pod',
    'container',
    'cluster',
    'id',
    'uid',
    'created_by_kind',
    'created_by_name',
  ];
  const row = fc.record({
    metric: fc.dictionary(fc.constantFrom(...labels), odd),
    value: odd,
    offset: fc.constantFrom(0, 0, 60, -1e9),
  });
  const answers = fc.sample(fc.tuple(fc.array(row, { maxLength: 4 }), odd), { seed: 17, numRuns: 200 });
  let asked = 0;
  const { url } = await listen(t, (request, response) => {
    const { start, time = start } = Object.fromEntries(new URL(request.url, 'http://x').searchParams);
    const [rows, junk] = answers[asked++ % answers.length];
    const result = rows.flatMap(({ metric, value, offset }) => [
      { metric: { ...metric, cluster: 7 }, values: [[Number(time) + offset, value], junk] },
      { metric: { ...metric, __name__: 5, cluster: 7, node: 'a' }, values: [[Number(time), '30000']] },
      junk,
    ]);
    response.end(JSON.stringify({ status: 'success', data: { result } }));
  });
  for (let run = 0; run < 3; run++) t.match((await check(url, { since: '5m' })).sources, [/^Prometheus/]);
  t.ok(asked > 60);
});

t.test('steps grow with age, and no instant is skipped or read twice', async (t) => {
  const resolution = [
    { age: 7200, step: 60 },
    { age: 43_200, step: 600 },
    { age: Infinity, step: 3600 },
  ];
  const range = fc.tuple(fc.integer({ min: 1e9, max: 2e9 }), fc.integer({ min: 60, max: 3e5 }));
  for (const [until, length] of fc.sample(range, { seed: 11, numRuns: 30 })) {
    const times = stretchesOf(until - length, until, resolution).flatMap(({ start, step, steps }) =>
      Array.from({ length: steps }, (_, index) => start + index * step),
    );
    const widest = (time) => resolution.find(({ age }) => until - time <= age).step;
    const bounds = [until - length - 1, ...times];
    t.ok(times.every((time, index) => time > bounds[index] && time - bounds[index] <= widest(bounds[index])));
    t.equal(times.at(-1), until - (until % 60));
  }
});

t.test('a failure says what to do', async (t) => {
  const cases = [
    [status(401), /401 Unauthorized. It said: no. Give a valid --token-file or --header/],
    [status(404), /address that comes before \/api\/v1\/query/],
    [status(302, { location: '/login' }), /a redirect, which kubeleak never follows/],
    [says(422, 'query processing would load too many samples'), /Even a query for one instant fails/],
    [says(422, ''), /Even a query for one instant fails/],
    [says(422, 'unexpected token \x1b'), /It said: unexpected token [^\p{Cc}]+\. Check --selector/u],
    [says(503, 'Service Unavailable'), /It may be starting/],
    [says(401, 'no org id'), /X-Scope-OrgID: TENANT/],
    [says(403, '{"message":"Missing Authentication Token"}'), /aws-sigv4-proxy --name aps/],
    [hang, /No whole answer came in .* Even a query for one instant fails/],
    [(_, response) => response.end('<html>'), /not from Prometheus's query API/],
  ];
  for (const [route, message] of cases) {
    const { url } = await listen(t, route);
    await t.rejects(check(url, route === hang ? { timeout: '50ms' } : {}), message);
  }
});

t.test('bad flags are refused before any request', async (t) => {
  const server = await listen(t, onlyUp);
  const cases = [
    [{ since: '7' }, /^--since must be a number with a unit/],
    [{ since: '2026-01-05T09:00' }, /a time with its zone/],
    [{ since: '2026-02-30' }, /a time with its zone/],
    [{ since: '1h', until: '2h' }, /--since must be earlier/],
    [{ step: '2h' }, /^--step must be/],
    [{ selector: 'a="b"} or vector(1) or {a="b"' }, /^--selector must be/],
    [{ header: ['A: b\r\nC: d'] }, /^--header must be/],
    [{ header: ['Authorization: Basic hunter2'] }, /^Credentials are not sent over plain HTTP/],
  ];
  for (const [flags, message] of cases) await t.rejects(check(server.url, flags), message);
  t.match(await runKubeleak(['check', '--since', '7d']), { status: 2, stderr: /Add --prometheus URL/ });
  t.match(await runKubeleak(['check', 'a.txt', '--prometheus', server.url]), {
    status: 2,
    stderr: /no other input/,
  });
  t.equal(server.connections, 0);
});
