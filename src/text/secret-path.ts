import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Such as `token`, `client.key` or `kubernetes.io`. A generated secret is longer, or has digits or capitals. */
const PLAIN_NAME = /^(?=.{1,16}$)[a-z]+(?:[._-][a-z]+)?$/;

/** The path of a secret's file as an error may show it: what was given for a missing one may be the secret. */
export function showSecretPath(path: string): string {
  let folder = path;
  let plain = true;
  for (; !existsSync(folder) && folder !== dirname(folder); folder = dirname(folder))
    plain &&= PLAIN_NAME.test(basename(folder));
  const safe = folder === path || (plain && folder !== process.cwd() && folder !== '.');
  return safe ? path : `${join(folder, '...')}, whose name is not shown in case it is the secret itself`;
}
