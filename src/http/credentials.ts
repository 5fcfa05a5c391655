import { readFile } from 'node:fs/promises';
import { codeOf, UserError } from '../model/errors.js';
import type { AuthSettings } from '../model/settings.js';
import { MINUTE } from '../model/units.js';
import { decodeText } from '../formats/text.js';
import type { Proxy } from './proxy.js';
import { showSecretPath } from '../text/secret-path.js';

/** What a connection needs, read from wherever it is kept. Certificates and keys are in PEM. */
export interface Secrets {
  ca?: string;
  cert?: string;
  key?: string;
  token?: string;
}

export interface Credentials {
  /** `refused` holds what a server has just turned down, so that a rotated token is read anew at once. */
  secrets(refused?: Secrets): Promise<Secrets>;
  insecureSkipVerify: boolean;
  allowTokenOverHttp?: boolean;
  serverName?: string;
  headers?: [name: string, value: string][];
  proxy?: Proxy;
}

// Thousands of refusals at once must not mean thousands of reads, or of runs of a plugin.
const RETRY_SECONDS = 5;

/** Keeps what `load` gives for its `seconds` (a minute by default, as client-go does), or until it is refused. */
export function cacheSecrets(
  now: () => number,
  load: () => Promise<Secrets & { seconds?: number }>,
): Credentials['secrets'] {
  let latest: Promise<Secrets> | undefined;
  let expires = -Infinity;
  let nextRetry = -Infinity;
  let loading = false;
  let failures = 0;
  async function reload(): Promise<Secrets> {
    loading = true;
    try {
      const loaded = await load();
      failures = 0;
      expires = now() + Math.max(RETRY_SECONDS, loaded.seconds ?? MINUTE);
      return loaded;
    } catch (error) {
      expires = now() + Math.min(MINUTE, RETRY_SECONDS * 2 ** failures++);
      throw error;
    } finally {
      loading = false;
    }
  }
  return (refused) => {
    // A plugin may be waiting for its user to log in.
    if (latest && loading) return latest;
    if (refused && now() >= nextRetry) {
      nextRetry = now() + RETRY_SECONDS;
      latest = undefined;
    }
    if (!latest || now() >= expires) latest = reload();
    return latest;
  };
}

/** The text of a file, where one is named. */
export async function readSecret(what: string, file?: string): Promise<string | undefined> {
  if (file === undefined) return undefined;
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UserError(
      `Cannot read the ${what} ${showSecretPath(file)} (${codeOf(error) ?? ''}). Check its path and permissions.`,
    );
  });
  const text = decodeText(bytes).trim();
  if (text === '') throw new UserError(`The ${what} ${file} is empty.`);
  return text;
}

/** The credentials that `auth` names. What it leaves out comes from `cluster`, if that is given. */
export function fileCredentials(auth: AuthSettings, now: () => number, cluster?: Credentials): Credentials {
  const own = cacheSecrets(now, async () => ({
    ca: await readSecret('CA file', auth.caFile),
    cert: await readSecret('client certificate', auth.certFile),
    key: await readSecret('client key', auth.keyFile),
    token: await readSecret('token file', auth.tokenFile),
  }));
  return {
    insecureSkipVerify: auth.insecureSkipVerify,
    allowTokenOverHttp: auth.allowTokenOverHttp,
    async secrets(refused) {
      const mine = await own(refused);
      if (!cluster) return mine;
      const theirs = await cluster.secrets(refused);
      return { ...((mine.token ?? mine.cert) ? mine : theirs), ca: mine.ca ?? theirs.ca };
    },
  };
}
