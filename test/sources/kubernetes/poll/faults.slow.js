import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { systemClock } from '#src/system/clock.js';
import { createAuthority, selfSigned } from '../../../support/certificates.js';
import { runFeed, until } from '../../../support/feed.js';
import { hang, listen, METRICS_PAGE, stall, startKubelet, status } from '../../../support/kubelet.js';
import { scratchFolder } from '../../../support/programs.js';

const gzipped = (bytes) => (request, response) =>
  response.writeHead(200, { 'content-encoding': 'gzip' }).end(bytes);
const HALF = METRICS_PAGE.slice(0, METRICS_PAGE.indexOf('# TYPE process_open_fds'));
const ZIPPED = gzipSync(METRICS_PAGE);
const cut = (headers) => (request, response) =>
  response.writeHead(200, headers).write(HALF, () => response.destroy());

/** New family names without end, as fast as they are read. */
function endless(request, response) {
  let family = 0;
  const more = () => response.write(Array.from({ length: 5000 }, () => `family_${family++} 1\n`).join(''));
  response.flowing = true;
  response.on('drain', more);
  more();
}

/** Checks all that must hold of any fault on /metrics, which `begin` starts and `end` ends. */
async function survives(t, { sick, settings, begin, end, failure, detail }) {
  const run = await runFeed(t, { sick, well: await startKubelet(t) }, settings);
  await run.pass(5);
  t.match(run.last('sick', '/metrics'), { failure: undefined }, 'it starts out healthy');
  await begin();
  await run.pass(120);

  const last = run.last('sick', '/metrics');
  t.match(last, { failure, detail });
  t.ok(!last.page || last.page.truncated, 'what was read of the page never passes for all of it');
  t.same(
    run.polls('well', '/metrics').map((poll) => poll.failure),
    Array(5).fill(undefined),
    'others stay fresh',
  );
  const verdict = run
    .report()
    .unknown.find(({ cause, subject }) => cause === 'goroutine-leak' && subject.node === 'sick');
  t.match(verdict, { reason: failure });

  await end();
  await run.pass(60);
  t.match(
    run.last('sick', '/metrics'),
    { failure: undefined, late: undefined, page: { series: 5 } },
    'it recovers',
  );
  const lines = run.log.lines.filter(({ path }) => path === '/metrics');
  t.same(
    lines.map((line) => [line.level, line.node, line.failure]),
    [
      ['warn', 'sick', failure],
      ['info', 'sick', undefined],
    ],
  );
  return last;
}

const ANSWERS = {
  'never answers': [hang, 'timeout', /No whole answer came in 10 seconds/],
  'stalls after the headers': [(request, response) => response.flushHeaders(), 'timeout', /No whole answer/],
  'stalls in the body': [stall(HALF), 'timeout', /No whole answer/, 3],
  'cuts a chunked body short': [cut({}), 'connection', /dropped/],
  'cuts a body of known length short': [
    cut({ 'content-length': METRICS_PAGE.length }),
    'connection',
    /dropped/,
  ],
  'ends in the middle of a line': [`${HALF}process_open_fds{a="`, 'bad-response', /breaks off/],
  'never ends the body': [endless, 'too-large', /limit/, 20_000],
  'sends broken gzip': [gzipped(Buffer.from('not gzip at all')), 'bad-response', /gzip/],
  'sends a gzip stream of no bytes': [gzipped(Buffer.alloc(0)), 'bad-response', /gzip|empty/],
  'sends half a gzip stream': [gzipped(ZIPPED.subarray(0, ZIPPED.length - 12)), 'bad-response', /gzip/],
  'sends a small gzip that expands hugely': [
    gzipped(Buffer.concat(Array(2048).fill(gzipSync(Buffer.alloc(2 ** 20, 'a'))))),
    'too-large',
    /limit/,
  ],
  'sends an HTML page': ['<!DOCTYPE html>\n<html><body>Sign in</body></html>\n', 'bad-response', /HTML/],
  'sends an empty page': ['', 'bad-response', /empty/],
  'does not speak HTTP': [(request) => request.socket.end('SSH-2.0\r\n'), 'bad-response', /not HTTP/],
  'answers 301': [status(301, { location: '/elsewhere' }), 'http-error', /301, a redirect/],
  'answers 401': [status(401), 'unauthorized', /--token-file/],
  'answers 403': [status(403), 'forbidden', /"get" on nodes\/metrics/],
  'answers 404': [status(404), 'http-error', /404.*Check the address/],
  'answers 429': [status(429), 'http-error', /429/],
  'answers 500': [status(500), 'http-error', /500.*log/],
  'answers 500 and never ends it': [
    (request, response) => Object.assign(response.writeHead(500), { flowing: true }).write('x'),
    'http-error',
    /500/,
  ],
  'is behind a proxy that answers 503': [status(503), 'connection', /503/],
};

for (const [name, [route, failure, detail, series]] of Object.entries(ANSWERS)) {
  t.test(`a target that ${name}`, async (t) => {
    const sick = await startKubelet(t);
    function end() {
      sick.reset();
      if (failure === 'timeout') sick.open('/metrics')[0].end(METRICS_PAGE.slice(series ? HALF.length : 0));
    }
    const last = await survives(t, {
      sick,
      begin: () => (sick.routes['/metrics'] = route),
      end,
      failure,
      detail,
    });
    t.equal(last.page?.series, series, 'a lower bound is kept where there is one');
    await until('requests to be closed', () => sick.open('/metrics').length === 0);
  });
}

const ca = createAuthority();
const CERTIFICATES = {
  expired: [ca.expired(), /has expired.*Renew/],
  'self-signed': [selfSigned(), /self-signed.*serverTLSBootstrap.*--insecure-skip-verify/],
  'wrong-name': [ca.wrongName(), /another name/],
};

for (const [name, [{ cert, key }, detail]] of Object.entries(CERTIFICATES)) {
  t.test(`a target with a certificate that is ${name}`, async (t) => {
    const good = ca.server();
    const sick = await startKubelet(t, { tls: good });
    function present(context) {
      sick.server.setSecureContext(context);
      sick.dropConnections();
    }
    const settings = { auth: { caFile: ca.certFile } };
    const end = () => present({ cert: good.cert, key: good.key });
    await survives(t, { sick, settings, begin: () => present({ cert, key }), end, failure: 'tls', detail });
  });
}

t.test('a target that refuses connections', async (t) => {
  const sick = await startKubelet(t);
  await survives(t, { sick, begin: sick.stop, end: sick.start, failure: 'connection', detail: /refused/ });
});

t.test('a target that drips bytes still times out', async (t) => {
  const sick = await startKubelet(t, { routes: { '/metrics': stall('a 1\n') } });
  const run = await runFeed(t, { sick });
  for (let drop = 0; drop < 15; drop++) {
    await run.pass(1);
    sick.open('/metrics')[0].write(`a{drop="${drop}"} 1\n`);
  }
  t.match(run.polls('sick', '/metrics'), [{ failure: 'timeout', page: { truncated: true } }]);
  sick.open('/metrics')[0].end();
  await run.pass(1);
  t.match(run.last('sick', '/metrics'), { late: true, page: { series: 16, truncated: undefined } });
});

for (const lines of [100, 100_000]) {
  t.test(
    `a zipped page of ${lines} lines that stalls gives a lower bound, and later the whole`,
    async (t) => {
      const zipped = gzipSync(Array.from({ length: lines }, (_, i) => `a{id="${i}"} 1\n`).join(''));
      const half = zipped.length >> 1;
      const route = (request, response) =>
        response.writeHead(200, { 'content-encoding': 'gzip' }).write(zipped.subarray(0, half));
      const sick = await startKubelet(t, { routes: { '/metrics': route } });
      const run = await runFeed(t, { sick });
      await run.passUntil('the timeout', () => run.last('sick', '/metrics'), 0.02);
      const { failure, page } = run.last('sick', '/metrics');
      t.ok(failure === 'timeout' && page.truncated && page.series > 0 && page.series < lines);
      sick.open('/metrics')[0].end(zipped.subarray(half));
      await run.pass(1);
      t.match(run.last('sick', '/metrics'), { late: true, page: { series: lines, truncated: undefined } });
    },
  );
}

t.test('a summary that is cut short, of the wrong kind or huge is a failure', async (t) => {
  const bodies = {
    '{"node": {}, "pods": [': 'bad-response',
    '{"kind": "Status"}': 'bad-response',
    [' '.repeat(17 * 2 ** 20)]: 'too-large',
  };
  for (const [body, failure] of Object.entries(bodies)) {
    const run = await runFeed(t, { sick: await startKubelet(t, { routes: { '/stats/summary': body } }) });
    await run.pass(1);
    t.match(run.last('sick', '/stats/summary'), { failure, summary: undefined });
  }
});

t.test('a handshake that never finishes is a failure to connect, not a hang', async (t) => {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.resume())).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close());
  const run = await runFeed(
    t,
    {},
    { kubelets: [{ name: 'a', url: `https://127.0.0.1:${server.address().port}` }] },
  );
  run.clock.advance(0);
  await until('connections', () => sockets.length === 2);
  run.clock.advance(11);
  t.same(
    run.snapshots.map(({ failure }) => failure),
    ['connection', 'connection'],
  );
  await until('nothing to be held', () => sockets.every((socket) => socket.destroyed));
});

t.test('a kept-alive connection that has gone stale costs one retry, and no failure', async (t) => {
  const kubelet = await startKubelet(t);
  const run = await runFeed(t, { a: kubelet });
  await run.pass(5);
  kubelet.routes['/metrics'] = (request) => {
    kubelet.reset();
    request.socket.destroy();
  };
  await run.pass(30);
  t.same(
    run.polls('a', '/metrics').map(({ failure }) => failure),
    [undefined, undefined],
  );

  kubelet.requests.length = 0;
  kubelet.routes['/metrics'] = (request) => request.socket.destroy();
  await run.pass(30);
  t.equal(kubelet.count('/metrics'), 2, 'but only one');
  t.match(run.last('a', '/metrics'), { failure: 'connection' });
});

t.test('a finding is held while its target is broken', async (t) => {
  const lines = Array.from({ length: 60_000 }, (_, i) => `reflector_lists_total{name="secret-${i}"} 1\n`);
  const sick = await startKubelet(t, { routes: { '/metrics': METRICS_PAGE + lines.join('') } });
  const run = await runFeed(t, { sick });
  await run.pass(5);
  t.match(run.report().findings, [{ cause: 'series-leak' }]);
  for (const route of [cut({}), gzipped(ZIPPED.subarray(0, 60)), '', status(500), stall(HALF)]) {
    sick.routes['/metrics'] = route;
    await run.pass(600, 9);
    t.match(
      run.report().findings.find(({ cause }) => cause === 'series-leak'),
      { until: undefined },
    );
  }
});

t.test('credentials', async (t) => {
  const tokenFile = join(scratchFolder(), 'token');
  const auth = { caFile: ca.certFile, tokenFile };
  t.beforeEach(() => writeFileSync(tokenFile, 'first-secret\n'));

  t.test('a rotated token is picked up without one failed poll', async (t) => {
    const kubelet = await startKubelet(t, { tls: ca.server(), token: 'first-secret' });
    const run = await runFeed(t, { a: kubelet }, { auth });
    await run.pass(5);
    writeFileSync(tokenFile, (kubelet.token = 'second-secret'));
    await run.pass(30);
    t.same(
      run.snapshots.map(({ failure }) => failure),
      Array(4).fill(undefined),
    );
  });

  t.test('a token that is refused or mangled appears in no output', async (t) => {
    const run = await runFeed(
      t,
      { a: await startKubelet(t, { tls: ca.server(), token: 'other' }) },
      { auth },
    );
    await run.pass(5);
    writeFileSync(tokenFile, 'first-secret\nsecond-secret');
    await run.pass(65);
    t.match(run.last('a', '/metrics'), { failure: 'unauthorized', detail: /one line/ });
    t.notMatch(JSON.stringify([run.snapshots, run.log.lines]), /-secret/);
  });

  t.test('a token goes over plain HTTP only when that is allowed', async (t) => {
    const kubelet = await startKubelet(t);
    const run = await runFeed(t, { a: kubelet }, { auth });
    await run.pass(1);
    t.equal(kubelet.requests[0].headers.authorization, undefined);
    t.match(run.log.lines, [{ message: /--allow-token-over-http/ }]);
    await (await runFeed(t, { a: kubelet }, { auth: { ...auth, allowTokenOverHttp: true } })).pass(1);
    t.equal(kubelet.requests.at(-1).headers.authorization, 'Bearer first-secret');
  });

  t.test('a redirect is not followed', async (t) => {
    const elsewhere = await listen(t, status(200), ca.server());
    const routes = { '/metrics': status(307, { location: elsewhere.url }) };
    const run = await runFeed(t, { a: await startKubelet(t, { tls: ca.server(), routes }) }, { auth });
    await run.pass(1);
    t.match(run.last('a', '/metrics'), { status: 307 });
    t.equal(elsewhere.connections, 0);
  });

  t.test('a client certificate is presented, and verification can be skipped', async (t) => {
    const kubelet = await startKubelet(t, { tls: { ...selfSigned(), ca: ca.cert, requestCert: true } });
    const { certFile, keyFile } = ca.client();
    const run = await runFeed(t, { a: kubelet }, { auth: { certFile, keyFile, insecureSkipVerify: true } });
    await run.pass(1);
    t.match(run.last('a', '/metrics'), { status: 200 });
  });

  t.test('files that cannot be used stop the start', async (t) => {
    const kubelets = { a: await startKubelet(t) };
    await t.rejects(
      runFeed(t, kubelets, { auth: { tokenFile: `${tokenFile}.missing` } }),
      /Cannot read the token file/,
    );
    await t.rejects(runFeed(t, kubelets, { auth: { caFile: tokenFile } }), /no certificate/);
    await t.rejects(
      runFeed(t, kubelets, { auth: { certFile: ca.client().certFile, keyFile: ca.keyFile } }),
      /must be a pair/,
    );
  });
});

t.test('a process that is paused with requests under way invents no timeout and no latency', async (t) => {
  const kubelet = await startKubelet(t, { routes: { '/metrics': hang } });
  const run = await runFeed(t, { a: kubelet });
  await run.pass(0.1);
  run.clock.pause(600);
  run.clock.advance(0);
  kubelet.open('/metrics')[0].end(METRICS_PAGE);
  kubelet.routes['/metrics'] = METRICS_PAGE;
  await run.pass(0.1);
  await run.pass(60);
  t.same(
    run.snapshots.filter(({ failure, late, seconds }) => failure || late || seconds > 0.5),
    [],
  );
  t.equal(kubelet.count('/metrics'), 3, 'and the polls that were missed are not made up for');
  t.same(run.report().findings, []);
});

t.test('jumps of the wall clock change nothing', async (t) => {
  const run = await runFeed(t, { a: await startKubelet(t) }, { interval: 0.05 }, { clock: systemClock });
  const realNow = Date.now;
  t.teardown(() => (Date.now = realNow));
  for (const hours of [5, -5]) {
    Date.now = () => realNow() + hours * 3_600_000;
    const seen = run.snapshots.length;
    await until('more polls', () => run.snapshots.length > seen + 4);
  }
  t.ok(run.snapshots.every(({ failure, time }, i) => !failure && time >= (run.snapshots[i - 1]?.time ?? 0)));
  t.ok(run.snapshots.at(-1).time - run.snapshots[0].time < 600);
});
