import { resolve } from 'node:path';
import { UserError } from '../model/errors.js';
import type { ClusterSettings, Settings } from '../model/settings.js';
import { namedTarget, parseListen, prometheusUrl, splitTarget, staticTarget } from './addresses.js';
import { parseDuration } from './duration.js';
import { ifGiven, overlay } from './overlay.js';

/** The flags that stand for settings, as commander hands them over. */
export interface Flags {
  config?: string;
  kubelet?: string[];
  controllerManager?: string[];
  target?: string[];
  run?: string;
  discover?: boolean;
  apiServers?: boolean;
  lookCloser?: boolean;
  interval?: string;
  timeout?: string;
  slowCensus?: boolean;
  profiles?: boolean;
  caFile?: string;
  tokenFile?: string;
  certFile?: string;
  keyFile?: string;
  insecureSkipVerify?: boolean;
  insecureControllerManager?: boolean;
  allowTokenOverHttp?: boolean;
  kubeconfig?: string;
  context?: string;
  access?: ClusterSettings['access'];
  node?: string[];
  nodeSelector?: string;
  logLevel?: Settings['logLevel'];
  listen?: string;
  serverCertFile?: string;
  serverKeyFile?: string;
  serverTokenFile?: string;
  stateDir?: string;
  prometheus?: string;
  shard?: string;
  totalShards?: string;
}

function wholeNumber(text: string, flag: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new UserError(`${flag} must be a whole number.`);
  return Number(text);
}

const file = (path?: string): string | undefined => ifGiven(path, resolve);

export function namesTargets({ kubelet, controllerManager, target, run }: Flags): boolean {
  return (kubelet ?? controllerManager ?? target ?? run) !== undefined;
}

export function applyFlags(base: Settings, flags: Flags): Settings {
  if (flags.run?.trim() === '')
    throw new UserError('--run is empty. Give it the command that starts your program.');
  if (flags.run !== undefined && (flags.kubelet ?? flags.controllerManager ?? flags.discover))
    throw new UserError('--run watches a command, not a cluster. Name its metrics page with --target.');
  // Targets are one choice: naming any on the command line sets aside all those of the file.
  const targets = !namesTargets(flags)
    ? {}
    : {
        targets: (flags.target ?? []).map((text) => namedTarget(splitTarget(text), '--target')),
        kubelets: (flags.kubelet ?? []).map((text) => staticTarget(splitTarget(text), '--kubelet')),
        controllerManagers: (flags.controllerManager ?? []).map((text) =>
          staticTarget(splitTarget(text), '--controller-manager'),
        ),
      };
  return overlay(base, {
    ...targets,
    command: flags.run,
    interval: ifGiven(flags.interval, (text) => parseDuration(text, '--interval')),
    timeout: ifGiven(flags.timeout, (text) => parseDuration(text, '--timeout')),
    slowCensus: { cadvisor: flags.slowCensus, probes: flags.slowCensus },
    profiles: { enabled: flags.profiles },
    auth: {
      caFile: file(flags.caFile),
      tokenFile: file(flags.tokenFile),
      certFile: file(flags.certFile),
      keyFile: file(flags.keyFile),
      insecureSkipVerify: flags.insecureSkipVerify,
      insecureControllerManager: flags.insecureControllerManager,
      allowTokenOverHttp: flags.allowTokenOverHttp,
    },
    cluster: {
      kubeconfig: file(flags.kubeconfig),
      context: flags.context,
      access: flags.access,
      nodes: flags.node,
      nodeSelector: flags.nodeSelector,
      discover: flags.discover,
      apiServers: { enabled: flags.apiServers },
      lookCloser: { enabled: flags.lookCloser },
    },
    server: {
      ...ifGiven(flags.listen, parseListen),
      certFile: file(flags.serverCertFile),
      keyFile: file(flags.serverKeyFile),
      tokenFile: file(flags.serverTokenFile),
    },
    // A StatefulSet's pod is named after its ordinal, as in kubeleak-2.
    shard: ifGiven(flags.shard, (text) => wholeNumber(text.replace(/^[a-z].*-/, ''), '--shard')),
    totalShards: ifGiven(flags.totalShards, (text) => wholeNumber(text, '--total-shards')),
    stateDir: file(flags.stateDir),
    prometheus: { url: ifGiven(flags.prometheus, (text) => prometheusUrl(text, '--prometheus')) },
    logLevel: flags.logLevel,
  });
}
