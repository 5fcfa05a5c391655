// Generated parts of the pages under docs/, each between `<!-- generated: NAME -->` and `<!-- /generated -->`.
import { readFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';

const row = (cells) => `| ${cells.map((cell) => String(cell ?? '').replaceAll('|', '\\|')).join(' | ')} |`;

export const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('\n');

/** `[path, contents]` of a page with its sections filled in. */
export async function withSections(path, sections) {
  const url = new URL(`../${path}`, import.meta.url);
  const filled = (await readFile(url, 'utf8')).replace(
    /(<!-- generated: (\S+) -->).*?(<!-- \/generated -->)/gs,
    (whole, open, name, close) => (name in sections ? `${open}\n\n${sections[name]}\n\n${close}` : whole),
  );
  return [path, await format(filled, { ...(await resolveConfig(url)), parser: 'markdown' })];
}

export const code = (text) => `\`${text}\``;

function spell(value) {
  if (Array.isArray(value)) return `[${value.join(', ')}]`;
  if (typeof value !== 'object') return value === '' ? undefined : value;
  return Object.entries(value)
    .map((pair) => pair.join(': '))
    .join('`, `');
}

/** Sections whose keys make sense only under the section's own description. */
const INTRODUCED = ['slowCensus', 'profiles', 'apiServers', 'lookCloser', 'prometheus', 'resource'];

/** A row for each key of a schema: its path, default and meaning. */
export function keyRows(properties, prefix = '') {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const choices = (schema.items ?? schema).enum?.map(code).join(', ');
    const value = spell(schema.default);
    const meaning = schema.description + (choices ? ` One of ${choices}.` : '');
    const own = [code(prefix + key), value === undefined ? '' : code(value), meaning];
    // Credentials are listed once, at the top level.
    if (key === 'auth' && prefix) return [own];
    if (!schema.properties) return [own, ...keyRows(schema.items?.properties ?? {}, `${prefix}${key}[].`)];
    const inner = keyRows(schema.properties, `${prefix}${key}.`);
    return INTRODUCED.includes(key) ? [own, ...inner] : inner;
  });
}
