import { Ajv, type ErrorObject } from 'ajv';
import { isObject, objectOf } from '../formats/json.js';
import { nearest } from '../text/nearest.js';
import type { Mistake } from './consistency.js';
import type { Schema } from './schema-parts.js';
import { configSchema } from './schema.js';
import { showKey } from './yaml-file.js';

const validate = new Ajv({
  verbose: true,
  allowUnionTypes: true,
  // It runs once on a small file, so the time to compile is all that counts.
  validateSchema: false,
  code: { optimize: false },
}).compile(configSchema);

const TYPES: Partial<Record<string, string>> = {
  object: 'a mapping of keys to values',
  array: 'a list',
  string: 'text (quote a value that looks like a number)',
  boolean: 'true or false',
  integer: 'a whole number, without quotes',
  number: 'a number, without quotes',
};

/** The first mistake in a parsed config. Its message never repeats a value, which could be a secret. */
export function findMistake(config: unknown): Mistake | undefined {
  const { apiVersion, kind } = objectOf(config);
  if (apiVersion && kind) {
    const message =
      kind === 'Config'
        ? "This looks like a kubeconfig, not kubeleak's config. Pass it with --kubeconfig."
        : "This looks like a Kubernetes object, not kubeleak's config. Of a ConfigMap, pass only the file inside.";
    return { key: ['kind'], message };
  }
  dropEmptySections(config, configSchema);
  const error = validate(config) ? undefined : validate.errors?.[0];
  return error && explain(error);
}

/** A section whose entries are all commented out reads as null. */
function dropEmptySections(value: unknown, schema: Schema): void {
  if (!isObject(value)) return;
  for (const [key, child] of Object.entries(schema.properties ?? {})) {
    if (value[key] === null && ['object', 'array'].includes(String(child.type)))
      Reflect.deleteProperty(value, key);
    else dropEmptySections(value[key], child);
  }
}

function explain(error: ErrorObject): Mistake {
  const key = error.instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const name =
    key
      .map(showKey)
      .join('.')
      .replace(/\.(\d+)(?=\.|$)/g, '[$1]') || 'The config';
  const schema = error.parentSchema as Schema;
  const known = Object.keys(schema.properties ?? {});
  // A missing key is most often a misspelt one, so an unknown key is reported first.
  const unknownKey =
    schema.properties && Object.keys(objectOf(error.data)).find((given) => !known.includes(given));
  if (unknownKey !== undefined) {
    return {
      key: [...key, unknownKey],
      message: `${name} has no key "${showKey(unknownKey)}". ${suggest(unknownKey, schema)}`,
    };
  }
  if (error.propertyName !== undefined) {
    const why = error.keyword === 'not' ? 'kubeleak sets that label itself' : 'it is not a valid name there';
    const message = `${name} cannot have the key "${showKey(error.propertyName)}": ${why}.`;
    return { key: [...key, error.propertyName], message };
  }
  return { key, message: `${name} ${requirement(error, schema)}.` };
}

function requirement({ keyword, params, message, data }: ErrorObject, schema: Schema): string {
  if (keyword === 'required') return `needs the key "${String(params.missingProperty)}"`;
  if (keyword === 'not' && typeof data === 'string') return 'must not be a label that kubeleak sets itself';
  if (data === null) return 'has no value. Give it one, or remove the line';
  if (schema.title) return `must be ${schema.title}`;
  if (Array.isArray(schema.enum)) return `must be one of ${schema.enum.join(', ')}`;
  const example = schema.examples?.[0] ?? schema.default;
  const hint = typeof example === 'string' && example ? `, such as ${example}` : '';
  if (keyword === 'type') return `must be ${TYPES[String(schema.type)] ?? 'of another type'}${hint}`;
  if (keyword === 'pattern') return `is not of the right form${hint}`;
  if (keyword === 'minimum') return `must be at least ${String(params.limit)}`;
  if (keyword === 'maximum') return `must be at most ${String(params.limit)}`;
  if (keyword === 'minLength' || keyword === 'minItems') return `must not be empty${hint}`;
  return message ?? 'is not valid';
}

function suggest(unknownKey: string, schema: Schema): string {
  const homes = (within: Schema): string[] =>
    Object.entries(within.properties ?? {})
      .filter(([, child]) => Object.hasOwn(child.properties ?? {}, unknownKey))
      .map(([name]) => `"${name}"`);
  const known = Object.keys(schema.properties ?? {});
  const best = `The nearest valid key is "${nearest(unknownKey.slice(0, 100), known)}".`;
  const sections = homes(schema);
  return sections.length > 0 && sections.length < 3 ? `It belongs under ${sections.join(' or ')}.` : best;
}
