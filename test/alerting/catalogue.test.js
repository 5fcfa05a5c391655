import { spawnSync } from 'node:child_process';
import t from '#tap';
import { ALERTS } from '#src/alerting/alerts/catalogue.js';
import { causes } from '#src/causes/index.js';
import { defaultSettings } from '#src/config/defaults.js';
import { ruleSettings } from '#src/alerting/settings.js';
import { generateFiles } from '#src/alerting/files.js';
import { runbooks } from '#src/alerting/runbooks.js';
import { METRICS } from '#src/model/metrics.js';

const settings = ruleSettings(defaultSettings());
const files = generateFiles(settings);
const alerts = Object.values(ALERTS).flat();

t.test('every cause has one alert, and only a hang and exhaustion page', async (t) => {
  t.same(ALERTS.exporter.flatMap(({ cause }) => cause ?? []).sort(), causes.map(({ id }) => id).sort());
  t.equal(new Set(alerts.map(({ name }) => name)).size, alerts.length, 'names are unique');
  const critical = alerts
    .filter(({ severity }) => severity === 'critical')
    .map(({ name }) => name.replace('Suspected', ''));
  t.same([...new Set(critical)], ['KubeleakStatsHang', 'KubeleakMemoryRunningOut']);
});

t.test('every alert waits, so that it can see one that outranks it from another group', async (t) => {
  t.same(
    alerts.filter((alert) => !/^[1-9]\d*[mh]$/.test(alert.for)),
    [],
  );
});

t.test('rules and dashboards read only metrics that the exporter has', async (t) => {
  const exported = Object.values(METRICS).map(({ name }) => name);
  const used = new Set([...files.values()].join().match(/(?<![:\w])kubeleak_\w+/g));
  t.ok(used.size > 20);
  t.same(
    [...used].filter((name) => !exported.includes(name.replace(/_(bucket|sum|count)$/, ''))),
    [],
  );
});

t.test(
  'every alert has a runbook whose commands are valid shell, and stop at a name that is not set',
  async (t) => {
    const pages = runbooks(settings);
    t.same(
      pages.map(({ alert }) => alert),
      alerts.map(({ name }) => name),
    );
    for (const { alert, sections } of pages) {
      t.same(
        sections
          .filter(({ steps }) => steps.length > 0 && steps.every(({ text }) => text))
          .map(({ title }) => title),
        ['Meaning', 'Impact', 'Diagnosis', 'Mitigation'],
        alert,
      );
      const script = sections
        .flatMap(({ steps }) => steps.flatMap(({ commands }) => commands.map(({ run }) => run)))
        .join('\n');
      t.has(spawnSync('sh', ['-n'], { input: script, encoding: 'utf8' }), { status: 0, stderr: '' });
      // $NF is awk's.
      t.strictSame(script.match(/\$(?!NF)[A-Z_]+|\$\{[A-Z_]+\}/g), null, alert);
    }
  },
);

t.test('dashboards need no editing, link to each other, and have no panel on top of another', async (t) => {
  const boards = [...files]
    .filter(([path]) => path.startsWith('dashboards/'))
    .map(([, json]) => JSON.parse(json));
  const uids = boards.map(({ uid }) => uid);
  t.same(
    uids,
    [
      'kubeleak-fleet',
      'kubeleak-workloads',
      'kubeleak-node',
      'kubeleak-controller-manager',
      'kubeleak-oom-kills',
      'kubeleak-processes',
      'kubeleak-rules-only',
    ],
    'UIDs never change',
  );
  for (const { uid, panels, links = [] } of boards) {
    const others = uid === 'kubeleak-rules-only' ? [] : uids.slice(0, -1).filter((other) => other !== uid);
    t.same(
      links.flatMap(({ url }) => /^\/d\/([^?]+)/.exec(url)?.[1] ?? []),
      others,
    );
    t.equal(new Set(panels.map(({ id }) => id)).size, panels.length);
    t.same(
      panels.filter(
        ({ description, datasource, targets }) =>
          !description ||
          datasource.uid !== '${datasource}' ||
          !targets.every(({ expr }) => expr.includes('cluster="$cluster"')),
      ),
      [],
    );

    const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) =>
      Array.from({ length: w * h }, (_, index) => (y + Math.floor(index / w)) * 24 + x + (index % w)),
    );
    t.same(
      cells.toSorted((a, b) => a - b),
      [...cells.keys()],
      'each cell of the grid has exactly one panel',
    );
  }
});
