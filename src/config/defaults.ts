import type { Settings } from '../model/settings.js';
import { MINUTE } from '../model/units.js';
import { toAlertingSettings } from './alerting.js';

export function defaultSettings(): Settings {
  return {
    interval: 30,
    timeout: 10,
    kubelets: [],
    controllerManagers: [],
    targets: [],
    auth: { insecureSkipVerify: false, allowTokenOverHttp: false, insecureControllerManager: false },
    slowCensus: { cadvisor: false, probes: false, interval: 10 * MINUTE },
    profiles: { enabled: false, kubelets: true },
    cluster: {
      access: 'auto',
      nodes: [],
      addressTypes: ['InternalIP', 'ExternalIP', 'Hostname'],
      watchPods: true,
      findControllerManagers: true,
      discover: false,
      apiServers: { enabled: false, interval: 2 * MINUTE },
      lookCloser: { enabled: false, maxPods: 10 },
    },
    shard: 0,
    totalShards: 1,
    server: { host: '127.0.0.1', port: 9847 },
    prometheus: { auth: { insecureSkipVerify: false, allowTokenOverHttp: false } },
    logLevel: 'info',
    metrics: { topFamilies: 20, families: [], maxContainerFindings: 200 },
    ownerLabels: [],
    causes: {},
    alerting: toAlertingSettings(),
  };
}
