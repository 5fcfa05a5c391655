import { readFileSync } from 'node:fs';
import t from '#tap';
import { configSchema } from '#src/config/schema.js';
import { valuesSchema } from '../../scripts/values-schema.js';

/** A published schema with each reference replaced by what it refers to. */
function writtenOut(path) {
  const { $schema, definitions, ...schema } = JSON.parse(
    readFileSync(new URL(path, import.meta.url), 'utf8'),
  );
  t.match($schema, 'draft-07');
  const resolve = (_key, part) => {
    if (!part?.$ref) return part;
    const { $ref, ...own } = part;
    return { ...definitions[$ref.replace('#/definitions/', '')], ...own };
  };
  return JSON.parse(JSON.stringify(schema, resolve));
}

t.test('the published schemas say what the product checks', async (t) => {
  t.strictSame(writtenOut('../../schemas/config.schema.json'), JSON.parse(JSON.stringify(configSchema)));
  t.strictSame(
    writtenOut('../../deploy/kubeleak/values.schema.json'),
    JSON.parse(JSON.stringify(valuesSchema)),
  );
});
