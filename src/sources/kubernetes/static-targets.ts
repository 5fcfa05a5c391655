import { getOrMake } from '../../model/collections.js';
import type { AuthSettings, Settings, StaticTarget } from '../../model/settings.js';
import type { Component, TargetId } from '../../model/target.js';
import { Client } from '../../http/client.js';
import { fileCredentials } from '../../http/credentials.js';
import type { Target } from './poll/target.js';
import { shardOf } from './shard.js';

/** The targets that the settings name, on every shard. */
export function listedTargets({ kubelets, controllerManagers, targets }: Settings): TargetId[] {
  return [
    ...kubelets.map(({ name }): TargetId => ({ node: name, component: 'kubelet' })),
    ...controllerManagers.map(({ name }): TargetId => ({ node: name, component: 'controller-manager' })),
    ...targets.map(({ name }) => namedId(name)),
  ];
}

function namedId(target: string): TargetId {
  return { node: '', component: 'process', target };
}

/** The command of `--run` is the process behind the one page that is named, and else goes by its program's name. */
export function commandTarget({ command = '', targets }: Settings): TargetId & { target: string } {
  // The rest of the line, and a variable before it, may hold a secret.
  const program =
    /^(?:\w+=[\w./:@,-]* +)*(?:[\w./-]*\/)?([\w.-]+)(?: |$)/.exec(command.trim())?.[1] ?? 'command';
  const [page] = targets.length === 1 ? targets : [];
  return { node: '', component: 'process', target: page?.name ?? program };
}

export function discovers(settings: Settings): boolean {
  return (
    settings.cluster.discover || (listedTargets(settings).length === 0 && settings.command === undefined)
  );
}

export interface StaticTargets {
  targets: Target[];
  /** Some target is on plain HTTP, and so will not get the token that was given for it. */
  withholdsToken: boolean;
  close(): void;
}

/** This shard's share of the targets that the settings name. They never get the cluster's credentials. */
export async function openStaticTargets(settings: Settings, now: () => number): Promise<StaticTargets> {
  const { kubelets, controllerManagers, shard, totalShards } = settings;
  const clients = new Map<AuthSettings, Client>();
  let withholdsToken = false;
  function clientFor(url: string, auth = settings.auth): Client {
    if (auth.tokenFile && !auth.allowTokenOverHttp && /^http:/i.test(url)) withholdsToken = true;
    return getOrMake(clients, auth, () => new Client(fileCredentials(auth, now)));
  }
  const controlPlane = new Set(controllerManagers.map(({ name }) => name));
  const isOurs = ({ name }: StaticTarget): boolean =>
    shard === (controlPlane.has(name) ? 0 : shardOf(name, totalShards));
  const onNodes = (component: Component, listed: StaticTarget[], verify = true): Target[] =>
    listed.filter(isOurs).map(({ name, url }) => ({
      node: name,
      component,
      url: url.replace(/\/+$/, ''),
      client: verify ? clientFor(url) : clientFor(url).unverified(),
    }));
  const targets = [
    ...onNodes('kubelet', kubelets),
    ...onNodes('controller-manager', controllerManagers, !settings.auth.insecureControllerManager),
    ...settings.targets.filter(isOurs).map(({ name, url, interval, auth }) => ({
      ...namedId(name),
      url,
      interval,
      client: clientFor(url, auth),
    })),
  ];
  for (const client of clients.values()) await client.check();
  return { targets, withholdsToken, close: () => clients.forEach((client) => client.close()) };
}
