import type { Settings, StaticTarget } from '../../model/settings.js';
import type { Component } from '../../model/target.js';
import type { Client } from '../../http/client.js';
import type { Target } from './poll/target.js';
import { shardOf } from './shard.js';

export function hasStaticTargets({ kubelets, controllerManagers }: Settings): boolean {
  return kubelets.length + controllerManagers.length > 0;
}

/** This shard's share of the targets that the settings name. */
export function staticTargets(settings: Settings, client: Client): Target[] {
  const { kubelets, controllerManagers, shard, totalShards } = settings;
  const controlPlane = new Set(controllerManagers.map(({ name }) => name));
  const targets = (component: Component, listed: StaticTarget[], client: Client): Target[] =>
    listed
      .filter(({ name }) => shard === (controlPlane.has(name) ? 0 : shardOf(name, totalShards)))
      .map(({ name, url }) => ({ node: name, component, url: url.replace(/\/+$/, ''), client }));
  const forManagers = settings.auth.insecureControllerManager ? client.unverified() : client;
  return [
    ...targets('kubelet', kubelets, client),
    ...targets('controller-manager', controllerManagers, forManagers),
  ];
}
