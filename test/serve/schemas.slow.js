import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import t from '#tap';
import { REASONS } from '#src/report/unknown.js';
import { ROOT, runKubeleak, scratchFolder } from '../support/programs.js';
import { demoView, hostileView, startServer } from '../support/status-server.js';

/** The published schemas allow new fields. Here they do not, so a field that they fail to describe is caught. */
function validator(name) {
  const close = (_key, value) => (value?.properties ? { ...value, additionalProperties: false } : value);
  const schema = JSON.parse(readFileSync(join(ROOT, `schemas/${name}.schema.json`), 'utf8'), close);
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  return (json) => (validate(json) ? [] : validate.errors);
}
const [reportErrors, censusErrors] = ['report', 'census'].map(validator);

async function jsonOf(command, ...texts) {
  const folder = scratchFolder();
  const files = texts.map(
    (text, index) => (writeFileSync(join(folder, `${index}`), text), join(folder, `${index}`)),
  );
  return JSON.parse((await runKubeleak([command, ...files, '--output', 'json'])).stdout);
}

const page = (series) =>
  '# TYPE go_goroutines gauge\ngo_goroutines 160\nkubelet_running_pods 3\n' +
  Array.from({ length: series }, (_, index) => `leak_total{id="${index}"} 1\n`).join('');

t.test('/api/v1/report fits its schema', async (t) => {
  for (const view of [demoView(), hostileView()]) {
    const report = JSON.parse(await (await startServer(t, view)).text('/api/v1/report'));
    t.ok(report.findings.length > 0 && report.unknown.length > 0);
    t.strictSame(reportErrors(report), []);
    delete report.findings[0].until;
    t.match(reportErrors(report), [{ params: { missingProperty: 'until' } }]);
  }
});

t.test('so does the JSON of check', async (t) => {
  const goroutines = 'goroutine 1 [select, 5 minutes]:\nmain.main()\n\t/main.go:1 +0x1\n';
  const refused = {
    time: '2026-01-05T09:00:00Z',
    component: 'kubelet',
    node: 'a',
    path: '/metrics',
    seconds: 0.1,
    status: 403,
  };
  const recording = `{"kubeleak": "recording", "version": 1}\n${JSON.stringify(refused)}\n`;
  const report = await jsonOf('check', page(210_000), goroutines, recording);
  t.match(report, {
    findings: [{ cause: 'series-leak' }],
    unread: [{}],
    goroutineDumps: [{ goroutines: 1 }],
  });
  t.strictSame(reportErrors(report), []);
});

t.test('so does the example in the docs, which also explain every reason', async (t) => {
  const docs = readFileSync(join(ROOT, 'docs/api.md'), 'utf8');
  t.strictSame(reportErrors(JSON.parse(/```json(.*?)```/s.exec(docs)[1])), []);
  t.strictSame(
    Object.keys(REASONS).filter((reason) => !docs.includes(`\`${reason}\``)),
    [],
  );
});

t.test('the census of one page and of two fits its schema', async (t) => {
  const one = await jsonOf('census', `not a sample\n${page(100_000)}leak_total{id="`);
  t.match(one, { truncated: true, malformed: {}, families: [{ labels: [{ estimated: true }] }] });
  t.strictSame(censusErrors(one), []);

  const two = await jsonOf('census', `${page(10)}gone 1\n`, page(30));
  t.match(two, { growth: 19, families: [{ growth: 20 }, { growth: -1 }] });
  t.strictSame(censusErrors(two), []);
});
