import { UserError } from '../../../model/errors.js';
import { type Fields, isObject, objectOf, textOf } from '../../../formats/json.js';
import { printable } from '../../../text/escape.js';
import { cacheSecrets, readSecret, type Secrets } from '../../../http/credentials.js';
import { findProxy } from '../../../http/proxy.js';
import type { Cluster, Environment } from './cluster.js';
import { runPlugin } from './exec-plugin.js';
import { type KubeContext, readKubeconfig } from './kubeconfig.js';

const VIA_KUBECTL =
  'Run `kubectl proxy`, and give kubeleak a kubeconfig whose server is http://127.0.0.1:8001 and which has no user.';

/** What is wrong with a context, to follow its name. */
function whyUnsupported({ cluster, user }: KubeContext): string | undefined {
  if (user['auth-provider']) {
    return `uses auth-provider, which kubeleak does not support. Switch it to an exec plugin such as kubelogin. Or: ${VIA_KUBECTL}`;
  }
  if (user.username ?? user.password)
    return `uses a password, which kubeleak does not support. ${VIA_KUBECTL}`;
  if (cluster['insecure-skip-tls-verify'] === true && hasField(cluster, 'certificate-authority')) {
    return 'has both insecure-skip-tls-verify and a certificate-authority. Remove one.';
  }
  return undefined;
}

function hasField(entry: Fields, field: string): boolean {
  return (textOf(entry[field]) ?? textOf(entry[`${field}-data`])) !== undefined;
}

async function readField(entry: Fields, field: string): Promise<string | undefined> {
  const data = textOf(entry[`${field}-data`]);
  return data ? Buffer.from(data, 'base64').toString().trim() : readSecret(field, textOf(entry[field]));
}

function serverOf({ name, cluster, user }: KubeContext): string {
  const server = textOf(cluster.server) ?? '';
  const usesTls =
    hasField(cluster, 'certificate-authority') ||
    hasField(user, 'client-certificate') ||
    cluster['insecure-skip-tls-verify'] === true;
  const text = server.includes('://') ? server : `${usesTls ? 'https' : 'http'}://${server}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UserError(printable(`The context "${name}" has no valid server address.`));
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** Dropping these in silence would give kubeleak more rights than the context means to. */
function impersonation(user: Fields): [string, string][] {
  const headers = (name: string, values: unknown): [string, string][] =>
    [values].flat().flatMap((value) => (typeof value === 'string' && value !== '' ? [[name, value]] : []));
  return [
    ...headers('Impersonate-User', user.as),
    ...headers('Impersonate-Uid', user['as-uid']),
    ...headers('Impersonate-Group', user['as-groups']),
    ...Object.entries(objectOf(user['as-user-extra'])).flatMap(([key, values]) =>
      headers(`Impersonate-Extra-${encodeURIComponent(key)}`, values),
    ),
  ];
}

export async function clusterOfKubeconfig(
  files: string[],
  chosen: string | undefined,
  environment: Environment,
): Promise<Cluster> {
  const context = await readKubeconfig(files, chosen);
  const { name, cluster, user } = context;
  const headers = impersonation(user);
  // node-fetch folds repeated headers into one, which the API server would take for a single name.
  const repeated = new Set(headers.map(([header]) => header)).size < headers.length;
  const wrong = repeated
    ? `impersonates several groups or extra values, which kubeleak does not support. ${VIA_KUBECTL}`
    : whyUnsupported(context);
  if (wrong) throw new UserError(printable(`The context "${name}" ${wrong}`));

  async function load(): Promise<Secrets & { seconds?: number }> {
    const secrets = {
      ca: await readField(cluster, 'certificate-authority'),
      cert: await readField(user, 'client-certificate'),
      key: await readField(user, 'client-key'),
      token: (await readSecret('tokenFile', textOf(user.tokenFile))) ?? textOf(user.token),
    };
    if (!isObject(user.exec) || (secrets.token ?? secrets.cert)) return secrets;
    return { ca: secrets.ca, ...(await runPlugin(user.exec, cluster, secrets.ca, environment)) };
  }

  const url = serverOf(context);
  return {
    url,
    credentials: {
      secrets: cacheSecrets(environment.now, load),
      insecureSkipVerify: cluster['insecure-skip-tls-verify'] === true,
      serverName: textOf(cluster['tls-server-name']),
      headers,
      proxy: await findProxy(url, environment.env, textOf(cluster['proxy-url'])),
    },
    context: name,
    inCluster: false,
    origin: printable(`the kubeconfig's context "${name}"`),
  };
}
