import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isatty } from 'node:tty';
import { codeOf, UserError } from '../../../model/errors.js';
import { MiB } from '../../../model/units.js';
import { type Fields, objectOf, objectsOf, textOf, timeOf, tryJson } from '../../../formats/json.js';
import { printable } from '../../../text/escape.js';
import type { Secrets } from '../../../http/credentials.js';
import type { Environment } from './cluster.js';

/** Long enough to log in with a browser. */
const TIMEOUT_MS = 180_000;
const EXPIRY_MARGIN_SECONDS = 10;

function execInfo(exec: Fields, cluster: Fields, ca: string | undefined, interactive: boolean): string {
  const described = {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'proxy-url': cluster['proxy-url'],
    'certificate-authority-data': ca && Buffer.from(`${ca}\n`).toString('base64'),
    config: objectsOf(cluster.extensions).find(({ name }) => name === 'client.authentication.k8s.io/exec')
      ?.extension,
  };
  return JSON.stringify({
    kind: 'ExecCredential',
    apiVersion: exec.apiVersion,
    spec: { interactive, ...(exec.provideClusterInfo === true && { cluster: described }) },
  });
}

/** Runs a kubeconfig's credential plugin, such as those of EKS, GKE and AKS. Its prompts go to standard error. */
export async function runPlugin(
  exec: Fields,
  cluster: Fields,
  ca: string | undefined,
  { env, signal }: Environment,
): Promise<Secrets & { seconds: number }> {
  const command = textOf(exec.command) ?? '';
  const failed = (how: string): UserError =>
    new UserError(printable(`The credential plugin "${command}" ${how}`));
  if (command === '') throw failed('has no command. Set exec.command in the kubeconfig.');
  const interactive = exec.interactiveMode !== 'Never' && isatty(0);
  if (exec.interactiveMode === 'Always' && !interactive)
    throw failed('needs a terminal. Run kubeleak from one.');

  const child = spawn(command, Array.isArray(exec.args) ? exec.args.map(String) : [], {
    env: {
      ...env,
      ...Object.fromEntries(objectsOf(exec.env).map(({ name, value }) => [String(name), String(value)])),
      KUBERNETES_EXEC_INFO: execInfo(exec, cluster, ca, interactive),
    },
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    signal,
  });
  // Not spawn's own timeout, whose timer outlives a command that was never found.
  const timer = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (output.length < MiB) output += text;
    else child.kill('SIGKILL');
  });
  try {
    await once(child, 'close');
  } catch (error) {
    const hint =
      textOf(exec.installHint)?.replace(/\s+/g, ' ').trim() ?? 'Install it, or correct the kubeconfig.';
    throw failed(`could not be run (${codeOf(error) ?? ''}). ${hint}`);
  } finally {
    clearTimeout(timer);
  }
  if (child.exitCode !== 0) {
    throw failed(
      `ended with ${child.exitCode ?? child.signalCode ?? ''}. Log in again, until \`kubectl get nodes\` works.`,
    );
  }

  const status = objectOf(objectOf(tryJson(output)).status);
  const secrets = {
    token: textOf(status.token),
    cert: textOf(status.clientCertificateData),
    key: textOf(status.clientKeyData),
  };
  if (!secrets.token && !secrets.cert)
    throw failed('printed no ExecCredential with a token or a certificate.');
  // The expiry is by the wall clock, whatever clock we run on.
  const expires = timeOf(status.expirationTimestamp) ?? Infinity;
  return { ...secrets, seconds: expires - Date.now() / 1000 - EXPIRY_MARGIN_SECONDS };
}
