import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { codeOf, UserError } from '../../../model/errors.js';
import { type Fields, isObject, objectOf, objectsOf, textOf } from '../../../formats/json.js';
import { decodeText } from '../../../formats/text.js';
import { printable } from '../../../text/escape.js';

/** One context of the merged files, with kubeconfig's own field names and absolute paths. */
export interface KubeContext {
  name: string;
  cluster: Fields;
  user: Fields;
}

interface File {
  folder: string;
  config: Fields;
}

const PATH_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

async function readOne(file: string): Promise<File> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UserError(`Cannot read the kubeconfig ${file} (${codeOf(error) ?? ''}). Check its path.`);
  });
  const document = parseDocument(decodeText(bytes), { uniqueKeys: false, merge: true, logLevel: 'silent' });
  // The parser's own message quotes the line, which may hold a token.
  const line = document.errors[0]?.linePos?.[0].line;
  if (document.errors.length > 0)
    throw new UserError(`${file}:${line ?? 1}: This kubeconfig is not valid YAML.`);
  let config: unknown;
  try {
    config = document.toJS() ?? {};
  } catch {
    throw new UserError(`${file} has YAML aliases that are undefined or expand too far.`);
  }
  if (!isObject(config)) throw new UserError(`${file} is not a kubeconfig: it has no clusters and contexts.`);
  return { folder: dirname(file), config };
}

function withAbsolutePaths(entry: Fields, folder: string): Fields {
  const result = { ...entry };
  for (const field of PATH_FIELDS) {
    const path = textOf(entry[field]);
    if (path) result[field] = resolve(folder, path);
  }
  const command = textOf(objectOf(entry.exec).command);
  if (command && /[\\/]/.test(command))
    result.exec = { ...objectOf(entry.exec), command: resolve(folder, command) };
  return result;
}

/** The first file to define a name wins, whole. */
function lookUp(files: File[], kind: 'cluster' | 'user' | 'context', name: string): Fields {
  const names = new Set<string>();
  for (const { folder, config } of files) {
    for (const entry of objectsOf(config[`${kind}s`])) {
      if (String(entry.name) === name) return withAbsolutePaths(objectOf(entry[kind]), folder);
      names.add(String(entry.name));
    }
  }
  const others = names.size > 0 ? `It has: ${[...names].slice(0, 10).join(', ')}.` : 'It has none.';
  throw new UserError(printable(`The kubeconfig has no ${kind} named "${name}". ${others}`));
}

/** What `kubectl config view --minify` shows of the files. */
export async function readKubeconfig(paths: string[], chosen?: string): Promise<KubeContext> {
  const files = await Promise.all(paths.map(readOne));
  const name = chosen ?? files.map(({ config }) => textOf(config['current-context'])).find(Boolean);
  if (name === undefined) {
    throw new UserError(`No context is current in ${paths.join(', ')}. Give --context NAME.`);
  }
  const context = lookUp(files, 'context', name);
  const user = textOf(context.user);
  return {
    name,
    cluster: lookUp(files, 'cluster', textOf(context.cluster) ?? ''),
    user: user === undefined ? {} : lookUp(files, 'user', user),
  };
}
