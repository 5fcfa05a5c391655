import { dirname, resolve } from 'node:path';
import { UserError } from '../model/errors.js';
import type { AuthSettings, PrometheusSettings, Settings, StaticTarget } from '../model/settings.js';
import { namedTarget, parseListen, prometheusUrl, staticTarget } from './addresses.js';
import { toAlertingSettings, type RawAlerting } from './alerting.js';
import { toCauseSettings, type RawCause } from './causes.js';
import { parseDuration } from './duration.js';
import { ifGiven, overlay } from './overlay.js';
import { checkOwnerLabels } from './owner-labels.js';
import { readConfigText } from './read.js';
import { findMistake } from './validate.js';
import { parseYaml, type YamlFile } from './yaml-file.js';

type RawTarget = Parameters<typeof staticTarget>[0];

/** A config that has passed the schema. */
interface RawConfig extends Partial<
  Pick<Settings, 'shard' | 'totalShards' | 'stateDir' | 'logLevel' | 'ownerLabels'>
> {
  interval?: string;
  timeout?: string;
  kubelets?: RawTarget[];
  controllerManagers?: RawTarget[];
  targets?: (RawTarget & { interval?: string; auth?: Partial<AuthSettings> })[];
  auth?: Partial<Settings['auth']>;
  slowCensus?: { cadvisor?: boolean; probes?: boolean; interval?: string };
  profiles?: Partial<Settings['profiles']>;
  cluster?: Partial<Omit<Settings['cluster'], 'apiServers' | 'lookCloser'>> & {
    apiServers?: { enabled?: boolean; interval?: string };
    lookCloser?: Partial<Settings['cluster']['lookCloser']>;
  };
  server?: { listen?: string; certFile?: string; keyFile?: string; tokenFile?: string };
  prometheus?: Omit<PrometheusSettings, 'auth'> & { auth?: Partial<AuthSettings> };
  metrics?: Partial<Settings['metrics']>;
  causes?: Record<string, RawCause>;
  alerting?: RawAlerting;
}

export async function applyFile(
  base: Settings,
  path: string,
): Promise<{ settings: Settings; file: YamlFile }> {
  const file = parseYaml(path, await readConfigText(path));
  const mistake = findMistake(file.value);
  if (mistake) throw file.errorAt(mistake.key, mistake.message);
  try {
    return { settings: apply(base, file.value as RawConfig, dirname(path)), file };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Each of these messages starts with its key, as in `kubelets[2].url`.
    const [key = ''] = error.message.split(/[ :]/);
    throw file.errorAt(key.split(/[.[\]]+/), error.message);
  }
}

function apply(base: Settings, raw: RawConfig, folder: string): Settings {
  const path = (text?: string): string | undefined => ifGiven(text, (name) => resolve(folder, name));
  const seconds = (text?: string): number | undefined => ifGiven(text, parseDuration);
  const targets = (key: 'kubelets' | 'controllerManagers'): StaticTarget[] | undefined =>
    raw[key]?.map((target, index) => staticTarget(target, `${key}[${index}].url`));
  const withPaths = (auth: Partial<AuthSettings> = {}): Partial<AuthSettings> => ({
    ...auth,
    caFile: path(auth.caFile),
    tokenFile: path(auth.tokenFile),
    certFile: path(auth.certFile),
    keyFile: path(auth.keyFile),
  });
  const { slowCensus = {}, cluster = {}, server = {}, prometheus = {} } = raw;
  const alerting = toAlertingSettings(raw.alerting);
  return overlay(base, {
    ...raw,
    interval: seconds(raw.interval),
    timeout: seconds(raw.timeout),
    kubelets: targets('kubelets'),
    controllerManagers: targets('controllerManagers'),
    targets: raw.targets?.map((target, index) => ({
      ...namedTarget(target, `targets[${index}].url`),
      interval: seconds(target.interval),
      auth: ifGiven(target.auth, (auth) => overlay(base.auth, withPaths(auth))),
    })),
    auth: withPaths(raw.auth),
    slowCensus: { ...slowCensus, interval: seconds(slowCensus.interval) },
    cluster: {
      ...cluster,
      kubeconfig: path(cluster.kubeconfig),
      apiServers: { ...cluster.apiServers, interval: seconds(cluster.apiServers?.interval) },
    },
    server: {
      ...ifGiven(server.listen, (text) => parseListen(text, 'server.listen')),
      certFile: path(server.certFile),
      keyFile: path(server.keyFile),
      tokenFile: path(server.tokenFile),
    },
    stateDir: path(raw.stateDir),
    prometheus: {
      ...prometheus,
      url: ifGiven(prometheus.url, (text) => prometheusUrl(text, 'prometheus.url')),
      auth: withPaths(prometheus.auth),
    },
    ownerLabels: checkOwnerLabels(raw.ownerLabels ?? [], alerting.clusterLabel),
    causes: toCauseSettings(raw.causes, raw.ownerLabels),
    alerting,
  });
}
