import { gzipSync } from 'node:zlib';
import t from '#tap';
import { loadText, refusal } from './support.js';

const MISTAKES = [
  [
    'timeout: 5s\nintervall: 5s',
    '2: The config has no key "intervall". The nearest valid key is "interval".',
  ],
  ['auth:\n  ca_file: a', '2: auth has no key "ca_file". The nearest valid key is "caFile".'],
  ['auth:\n  token: hunter2', '2: auth has no key "token". The nearest valid key is "tokenFile".'],
  ['listen: :80', '1: The config has no key "listen". It belongs under "server".'],
  [
    'kubelets:\n- url: http://a\n- ulr: http://b',
    '3: kubelets[1] has no key "ulr". The nearest valid key is "url".',
  ],
  ['kubelets:\n- name: a', '2: kubelets[0] needs the key "url".'],
  [
    'kubelets:\n- name: a\n  url: https://me:hunter2@a',
    '3: kubelets[0].url must not hold a user, a password, a query or a fragment. Give credentials in a file.',
  ],
  ['causes:\n  heapleak: {}', '2: causes has no key "heapleak". The nearest valid key is "heap-leak".'],
  [
    'causes:\n  heap-leak:\n    window: 1h',
    '3: causes.heap-leak has no key "window". It belongs under "thresholds".',
  ],
  [
    'causes:\n  heap-leak:\n    thresholds:\n      minGrowth: 64m',
    '4: causes.heap-leak.thresholds.minGrowth must be a size, such as 512Ki, 64Mi or 1.5Gi.',
  ],
  [
    'causes:\n  heap-leak:\n    ignore:\n    - {}',
    '4: causes.heap-leak.ignore[0] must be a mapping with at least one of node, component, target, namespace, workload, container, series and labels.',
  ],
  ['\ninterval: 30', '2: interval must be a duration with a unit, such as 30s, 15m or 1h30m.'],
  ['\ninterval: 0s', '2: interval must be from 10ms to 1d.'],
  ['logLevel: hunter2', '1: logLevel must be one of debug, info, warn, error.'],
  ['cluster:\n  watchPods: no', '2: cluster.watchPods must be true or false.'],
  ['totalShards: 0', '1: totalShards must be at least 1.'],
  [
    'server:\n  listen: hunter2',
    '2: server.listen must be HOST:PORT, such as 127.0.0.1:9847, or :9847 for all interfaces.',
  ],
  ['__proto__: {interval: 1s}', /^\S+1: The config has no key "__proto__"/],
  ['"\\e[2J": 1', /no key "\\u001b\[2J"/],
  [
    'alerting:\n  alerts:\n    KubeleakStatsHang:\n      labels:\n        node: x',
    '5: alerting.alerts.KubeleakStatsHang.labels cannot have the key "node": kubeleak sets that label itself.',
  ],
  [
    'alerting:\n  selectors:\n    kubelet: job=~"("',
    /yaml:3: alerting.selectors.kubelet: .* not a regular expression/,
  ],
  ['interval: 1s\ninterval: 2s', '2: The key "interval" is given twice. Keep one.'],
  ['auth:\n\tcaFile: a', '2: This is not valid YAML. Indent with spaces, not tabs.'],
  ['stateDir: *hunter2', '1: Put a value that starts with * in quotes.'],
  ['stateDir: !hunter2 a', '1: This is not valid YAML. Put a value that starts with ! in quotes.'],
  ['interval: 1s\n---\ntimeout: 1s', '2: A second YAML document starts here. A config is one document.'],
  ['```yaml\ninterval: 1s\n```', '1: This is not valid YAML. Remove the Markdown fence around it.'],
  ['interval:\u00a01s\ntimeout: 1s', /1: .* The line has a non-breaking space/],
  ['stateDir:', '1: stateDir has no value. Give it one, or remove the line.'],
  ['hunter2', '1: The config must be a mapping of keys to values.'],
  [
    'apiVersion: v1\nkind: Config',
    "2: This looks like a kubeconfig, not kubeleak's config. Pass it with --kubeconfig.",
  ],
];

t.test('a mistake is reported with its file, line and key, and never with its value', async (t) => {
  for (const [text, expected] of MISTAKES) {
    const message = await refusal(loadText(text));
    if (expected instanceof RegExp) t.match(message, expected);
    else t.equal(message, `kubeleak.yaml:${expected}`);
  }
});

t.test('a config past a limit is refused', async (t) => {
  const laughs = Array.from({ length: 9 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`);
  const cases = [
    ['#'.repeat(2 ** 20 + 1), /more than 1 MiB/],
    [gzipSync('#'.repeat(2 ** 24)), /more than 1 MiB/],
    ['['.repeat(500_000), /nested more than 32 deep/],
    ['- '.repeat(500_000), /nested more than 32 deep/],
    [['a0: &a0 [x]', ...laughs].join('\n'), /aliases expand more than 100 times/],
  ];
  for (const [content, message] of cases) t.match(await refusal(loadText(content)), message);
});

t.test('a list of 5,000 kubelets is within the limits', async (t) => {
  const lines = Array.from(
    { length: 5000 },
    (_, i) => `- name: worker-${i}\n  url: https://worker-${i}.invalid:10250`,
  );
  t.equal((await loadText(`kubelets:\n${lines.join('\n')}`)).kubelets.length, 5000);
});
