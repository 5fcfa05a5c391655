import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { UserError } from '../../../model/errors.js';
import type { ClusterSettings } from '../../../model/settings.js';
import { hostAndPort } from '../../../http/address.js';
import { fileCredentials } from '../../../http/credentials.js';
import type { Cluster, Environment } from './cluster.js';

function kubeconfigFiles({ kubeconfig }: ClusterSettings, env: NodeJS.ProcessEnv): string[] {
  if (kubeconfig !== undefined) return [kubeconfig];
  const listed = (env.KUBECONFIG ?? '').split(delimiter).filter((file) => file !== '');
  const files = listed.length > 0 ? listed : [join(env.HOME ?? homedir(), '.kube', 'config')];
  return files.map((file) => resolve(file)).filter((file) => existsSync(file));
}

function serviceAccount(host: string, environment: Environment): Cluster {
  const { env, now, serviceAccountFolder = '/var/run/secrets/kubernetes.io/serviceaccount' } = environment;
  const [caFile, tokenFile] = [join(serviceAccountFolder, 'ca.crt'), join(serviceAccountFolder, 'token')];
  if (!existsSync(tokenFile)) {
    throw new UserError(`This pod has no token at ${tokenFile}. Set automountServiceAccountToken: true.`);
  }
  return {
    url: `https://${hostAndPort(host, env.KUBERNETES_SERVICE_PORT ?? 443)}`,
    credentials: fileCredentials(
      { caFile, tokenFile, insecureSkipVerify: false, allowTokenOverHttp: false },
      now,
    ),
    inCluster: true,
    origin: "the pod's service account",
  };
}

/** Looks where kubectl does: the named kubeconfig, `KUBECONFIG` or `~/.kube/config`, then the pod's service account. */
export async function findCluster(settings: ClusterSettings, environment: Environment): Promise<Cluster> {
  const files = kubeconfigFiles(settings, environment.env);
  if (files.length > 0) {
    // Only now, so that a pod never loads the YAML parser for this.
    const { clusterOfKubeconfig } = await import('./kubeconfig-cluster.js');
    return clusterOfKubeconfig(files, settings.context, environment);
  }
  const host = environment.env.KUBERNETES_SERVICE_HOST;
  if (host && settings.context === undefined) return serviceAccount(host, environment);
  const searched = environment.env.KUBECONFIG
    ? 'KUBECONFIG names no file that exists'
    : 'there is no ~/.kube/config';
  throw new UserError(
    `No cluster was found: ${searched}. Give --kubeconfig FILE, or name a target with --kubelet URL.`,
  );
}
