import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Command } from 'commander';
import t from '#tap';
import { addServeFlags } from '#src/cli/flags.js';
import { spellDuration } from '#src/config/duration.js';
import { defaultSettings, loadSettings, parseDuration } from '#src/config/load.js';
import { configSchema } from '#src/config/schema.js';
import { folder, loadText, refusal } from './support.js';

const RELEASED = readFileSync(new URL('fixtures/config-0.1.yaml', import.meta.url), 'utf8');
const flagsOf = (line) => addServeFlags(new Command()).parse(line.split(' '), { from: 'user' }).opts();
const here = (name) => join(folder, name);

t.test('the config of release 0.1 still reads the same, with paths relative to the file', async (t) => {
  const { alerting, ...settings } = await loadText(RELEASED);
  t.match(alerting, { clusterLabel: 'site', selectors: { kubelet: 'job="nodes"' } });
  t.strictSame(settings, {
    interval: 60,
    timeout: 15,
    targets: [],
    kubelets: [
      { name: 'worker-1', url: 'https://10.0.0.7:10250' },
      { name: '10.0.0.8:10250', url: 'https://10.0.0.8:10250' },
    ],
    controllerManagers: [{ name: 'control-1', url: 'https://10.0.0.2:10257' }],
    auth: {
      caFile: here('tls/ca.crt'),
      tokenFile: '/run/secrets/token',
      certFile: here('tls/client.crt'),
      keyFile: here('tls/client.key'),
      insecureSkipVerify: false,
      allowTokenOverHttp: true,
      insecureControllerManager: false,
    },
    prometheus: defaultSettings().prometheus,
    slowCensus: { cadvisor: true, probes: false, interval: 5400 },
    profiles: defaultSettings().profiles,
    cluster: {
      kubeconfig: here('kubeconfig'),
      context: 'staging',
      access: 'proxy',
      nodeSelector: 'pool=batch',
      nodes: ['worker-1'],
      addressTypes: ['Hostname'],
      watchPods: false,
      findControllerManagers: false,
      discover: false,
      apiServers: { enabled: false, interval: 120 },
      lookCloser: { enabled: false, maxPods: 10 },
    },
    shard: 1,
    totalShards: 2,
    server: {
      host: '127.0.0.1',
      port: 9000,
      certFile: here('tls/server.crt'),
      keyFile: here('tls/server.key'),
      tokenFile: here('server-token'),
    },
    stateDir: here('state'),
    logLevel: 'warn',
    ownerLabels: [],
    metrics: { topFamilies: 'all', families: ['rest_client_requests_total'], maxContainerFindings: 50 },
    causes: {
      'runtime-leak': { enabled: false, options: {}, ignore: [], overrides: [] },
      'heap-leak': {
        enabled: true,
        options: { window: 86_400, minGrowth: 1_610_612_736 },
        ignore: [{ node: 'ci-*' }],
        overrides: [],
      },
      'oom-spike': {
        enabled: true,
        options: {},
        ignore: [],
        overrides: [
          {
            match: { namespace: 'café', workload: 'import-*', container: 'main' },
            options: { limitFactor: 3, clearAfter: 900 },
          },
        ],
      },
    },
  });
});

t.test('a config reads the same however it was saved', async (t) => {
  const expected = await loadText(RELEASED);
  const forms = {
    CRLF: RELEASED.replaceAll('\n', '\r\n'),
    CR: RELEASED.replaceAll('\n', '\r'),
    'byte-order mark': `\ufeff${RELEASED}`,
    'UTF-16': Buffer.from(`\ufeff${RELEASED}`, 'utf16le'),
    'no final newline': RELEASED.trimEnd(),
    'blank lines': RELEASED.replaceAll('\n', '\n\n'),
    gzip: gzipSync(RELEASED),
    'document markers': `---\n${RELEASED}---\n`,
  };
  for (const [name, content] of Object.entries(forms)) t.strictSame(await loadText(content), expected, name);
});

t.test('no file, an empty file and empty sections all give the defaults', async (t) => {
  t.strictSame(await loadSettings({}), defaultSettings());
  for (const text of ['', '# nothing\n', '{}', 'causes:\n  # heap-leak: {}\nkubelets:\n']) {
    t.strictSame(await loadText(text), defaultSettings(), JSON.stringify(text));
  }
});

t.test('every default that the schema publishes is accepted, and is the default', async (t) => {
  const { causes } = await import('#src/causes/index.js');
  const defaultsOf = ({ properties, default: value }) =>
    properties
      ? Object.fromEntries(Object.entries(properties).map(([key, child]) => [key, defaultsOf(child)]))
      : value;
  const settings = await loadText(JSON.stringify(defaultsOf(configSchema)));
  t.strictSame(
    { ...settings, causes: {}, alerting: { ...settings.alerting, alerts: {} } },
    defaultSettings(),
  );
  for (const { id, options } of causes) {
    t.strictSame(
      Object.values(settings.causes[id].options),
      Object.values(options).map((option) => option.default),
      id,
    );
  }
});

t.test('anchors and merge keys share thresholds between causes', async (t) => {
  const { causes } = await loadText(
    'causes:\n  heap-leak: {thresholds: &slow {window: 2d}}\n  runtime-leak: {thresholds: {<<: *slow, minGrowth: 1G}}',
  );
  t.strictSame(causes['runtime-leak'].options, { window: 172_800, minGrowth: 1e9 });
});

t.test('flags override the file, and leave the rest of it alone', async (t) => {
  const flags = flagsOf(
    '--interval 500ms --kubelet a=http://[::1]:1/metrics --kubelet http://b/x/ --listen [::1]:0 --shard kubeleak-0 --ca-file ca.pem',
  );
  t.hasStrict(await loadText(RELEASED, flags), {
    interval: 0.5,
    timeout: 15,
    kubelets: [
      { name: 'a', url: 'http://[::1]:1' },
      { name: 'b', url: 'http://b/x' },
    ],
    server: { host: '::1', port: 0, tokenFile: here('server-token') },
    auth: { caFile: resolve('ca.pem'), allowTokenOverHttp: true },
    shard: 0,
    totalShards: 2,
  });
  t.strictSame((await loadText(RELEASED, flags)).controllerManagers, [], 'targets are replaced together');
  t.match((await loadSettings({ listen: ':80' })).server, { host: /^(::|0\.0\.0\.0)$/, port: 80 });
});

t.test('a bad flag is refused by name', async (t) => {
  const cases = {
    '--interval 30': /^--interval must be a number with a unit/,
    '--timeout 0': /^timeout must be from 10ms to 1d/,
    '--listen 9847': /^--listen must be HOST:PORT/,
    '--listen :70000': /^--listen must be HOST:PORT/,
    '--kubelet worker:10250': /^--kubelet needs an address that starts with https:/,
    '--kubelet https://me:hunter2@worker': /^(?!.*hunter2)--kubelet must not hold a user/,
    '--kubelet a=http://x --kubelet a=http://y': /^Two targets are named "a"/,
    '--cert-file a.pem': /needs both --cert-file and --key-file/,
    '--server-key-file a.pem': /needs both --server-cert-file/,
    '--shard 3 --total-shards 3': /^Shard 3 of 3 does not exist/,
    '--shard=-1 --total-shards 3': /^--shard must be a whole number/,
    '--total-shards many': /^--total-shards must be a whole number/,
    '--config /no/such.yaml': /^Cannot read the config \/no\/such.yaml. There is no such file/,
  };
  for (const [line, message] of Object.entries(cases))
    t.match(await refusal(loadSettings(flagsOf(line))), message, line);
});

t.test('durations', async (t) => {
  for (const [text, seconds] of Object.entries({
    '500ms': 0.5,
    '1.5h': 5400,
    '1h30m': 5400,
    '1m5ms': 60.005,
    '2w': 1_209_600,
    0: 0,
  })) {
    t.equal(parseDuration(text), seconds, text);
    t.equal(parseDuration(spellDuration(seconds)), seconds);
  }
  for (const text of ['', '-5s', '1e3s', '5 s', '5M', '1h30'])
    t.throws(() => parseDuration(text), /with a unit/, text);
});

t.test('every threshold of release 0.2 is still read', async (t) => {
  const text = readFileSync(new URL('fixtures/thresholds-0.2.yaml', import.meta.url), 'utf8');
  const { causes } = await loadText(text);
  const read = Object.values(causes).flatMap(({ options = {} }) => Object.keys(options));
  t.equal(read.length, text.match(/^ {6}\w+:/gm).length);
  t.match(causes['container-leak'].options, { minClimb: 4800, minShare: 0.2, lookAhead: 1 });
});
