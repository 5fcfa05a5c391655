// The text of a published schema. The product validates with the same schema written out, so that each
// error has its own key's description and default at hand.
import { isDeepStrictEqual } from 'node:util';
import { format } from 'prettier';
import { DEFINITION } from '#src/config/schema-parts.js';

/** Each named part stands once, under `definitions`. A use keeps its own description and default. */
export function publishSchema(schema) {
  const definitions = {};
  const refer = (part) => JSON.parse(JSON.stringify(part, replace));
  function replace(_key, part) {
    const name = part?.[DEFINITION];
    if (!name) return part;
    const { description, default: value, ...rest } = part;
    const shape = refer({ ...rest, [DEFINITION]: undefined });
    definitions[name] ??= shape;
    // A use that was narrowed or widened is no longer that part.
    const body = isDeepStrictEqual(definitions[name], shape) ? { $ref: `#/definitions/${name}` } : shape;
    return { ...body, description, default: value };
  }
  const published = { $schema: 'http://json-schema.org/draft-07/schema#', ...refer(schema), definitions };
  return format(JSON.stringify(published), { parser: 'json', printWidth: 160 });
}
