import { dirname } from 'node:path';
import { UserError } from '../model/errors.js';
import type { AuthSettings, ServerSettings, Settings, StaticTarget } from '../model/settings.js';
import { namedTarget, parseListen, prometheusUrl, staticTarget } from './addresses.js';
import { toAlertingSettings, type RawAlerting } from './alerting.js';
import { toCauseSettings, type RawCause } from './causes.js';
import { type Changes, ifGiven, overlay } from './overlay.js';
import { checkOwnerLabels } from './owner-labels.js';
import { readConfigText } from './read.js';
import { readValues } from './schema-parts.js';
import { configSchema } from './schema.js';
import { findMistake } from './validate.js';
import { parseYaml, type YamlFile } from './yaml-file.js';

type RawTarget = Parameters<typeof staticTarget>[0];

/** A config that has passed the schema, and whose values have been read. */
interface RawConfig extends Omit<
  Changes<Settings>,
  'kubelets' | 'controllerManagers' | 'targets' | 'causes' | 'alerting'
> {
  kubelets?: RawTarget[];
  controllerManagers?: RawTarget[];
  targets?: (RawTarget & { interval?: number; auth?: Partial<AuthSettings> })[];
  server?: Partial<ServerSettings> & { listen?: string };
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
  const raw = readValues(file.value, configSchema, dirname(path)) as RawConfig;
  try {
    return { settings: apply(base, raw), file };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Each of these messages starts with its key, as in `kubelets[2].url`.
    const [key = ''] = error.message.split(/[ :]/);
    throw file.errorAt(key.split(/[.[\]]+/), error.message);
  }
}

function apply(base: Settings, raw: RawConfig): Settings {
  const onNodes = (key: 'kubelets' | 'controllerManagers'): StaticTarget[] | undefined =>
    raw[key]?.map((target, index) => staticTarget(target, `${key}[${index}].url`));
  const { listen, ...server } = raw.server ?? {};
  const alerting = toAlertingSettings(raw.alerting);
  return overlay(base, {
    ...raw,
    kubelets: onNodes('kubelets'),
    controllerManagers: onNodes('controllerManagers'),
    targets: raw.targets?.map((target, index) => ({
      ...namedTarget(target, `targets[${index}].url`),
      interval: target.interval,
      auth: ifGiven(target.auth, (auth) => overlay(base.auth, auth)),
    })),
    server: { ...server, ...ifGiven(listen, (text) => parseListen(text, 'server.listen')) },
    prometheus: {
      ...raw.prometheus,
      url: ifGiven(raw.prometheus?.url, (text) => prometheusUrl(text, 'prometheus.url')),
    },
    ownerLabels: checkOwnerLabels(raw.ownerLabels ?? [], alerting.clusterLabel),
    causes: toCauseSettings(raw.causes, raw.ownerLabels),
    alerting,
  });
}
