import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import t from '#tap';
import { parse } from 'yaml';
import { dataPath, ROOT } from '../support/programs.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });

function errors(schema, value) {
  if (ajv.validate(schema, value)) return [];
  return ajv.errors.map(
    ({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`,
  );
}

t.test("both PrometheusRules fit the operator's CRD, with no field that it would drop", async (t) => {
  const crd = parse(read(dataPath('crds', 'monitoring.coreos.com_prometheusrules.yaml')), (key, value) => {
    // JavaScript has no inline flags.
    if (key === 'pattern') return value.replace('(?i)', '');
    return value?.type === 'object' && value.properties ? { ...value, additionalProperties: false } : value;
  });
  const schema = crd.spec.versions[0].schema.openAPIV3Schema;
  for (const set of ['kubeleak', 'kubeleak-rules-only']) {
    const resource = parse(read(ROOT, 'rules', `${set}.prometheusrule.yaml`));
    t.same(errors(schema, resource), [], set);
    resource.spec.groups[0].rules[0].fro = '5m';
    t.equal(errors(schema, resource).length, 1, 'a misspelt field would be seen');
  }
});

const grafana = (name) => JSON.parse(read(dataPath('grafana-schema', `${name}.jsonschema.json`)));
for (const name of ['dashboard', 'prometheus', 'stat', 'table', 'timeseries'])
  ajv.addSchema(grafana(name), name);
const units = Object.values(grafana('units').definitions).map((unit) => unit.const);

for (const file of readdirSync(join(ROOT, 'dashboards'))) {
  t.test(`${file} fits Grafana's schemas`, async (t) => {
    const dashboard = JSON.parse(read(ROOT, 'dashboards', file));
    t.same(errors('dashboard', dashboard), []);
    for (const { title, type, options, fieldConfig, targets } of dashboard.panels) {
      const { custom, unit } = fieldConfig.defaults;
      const found = [
        ...errors(`${type}#/definitions/Options`, options),
        ...(custom ? errors(`${type}#/definitions/FieldConfig`, custom) : []),
        ...targets.flatMap((target) => errors('prometheus', target)),
      ];
      t.same(found, [], title);
      t.ok(units.includes(unit), `${title} has a unit that Grafana knows`);
    }
    t.ok(errors('dashboard', { ...dashboard, __inputs: [] }).length > 0, 'an unknown field would be seen');
  });
}
