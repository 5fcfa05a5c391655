import type { AuthSettings, Settings, StaticTarget } from '../model/settings.js';
import { DAY } from '../model/units.js';
import { printable } from '../text/escape.js';

/** A rule that the settings break, whether by flag or by file. `key` is where the file would hold it. */
export interface Mistake {
  key: string[];
  message: string;
}

const UNPAIRED = {
  auth: 'A client certificate needs both --cert-file and --key-file (auth.certFile and auth.keyFile).',
  target: 'A client certificate needs both certFile and keyFile.',
  server:
    'Serving HTTPS needs both --server-cert-file and --server-key-file (server.certFile and server.keyFile).',
};

function repeatedName(targets: StaticTarget[]): string | undefined {
  const seen = new Set<string>();
  return targets.find(({ name }) => seen.size === seen.add(name).size)?.name;
}

export function findConflict(settings: Settings): Mistake | undefined {
  const { auth, server, shard, totalShards } = settings;
  const periods: [string[], number][] = [
    [['interval'], settings.interval],
    [['timeout'], settings.timeout],
    [['slowCensus', 'interval'], settings.slowCensus.interval],
    [['cluster', 'apiServers', 'interval'], settings.cluster.apiServers.interval],
    ...settings.targets.map(({ interval = settings.interval }, index): [string[], number] => [
      ['targets', String(index), 'interval'],
      interval,
    ]),
  ];
  for (const [key, seconds] of periods) {
    if (seconds < 0.01 || seconds > DAY) return { key, message: `${key.join('.')} must be from 10ms to 1d.` };
  }
  for (const list of ['kubelets', 'controllerManagers', 'targets'] as const) {
    const name = repeatedName(settings[list]);
    if (name !== undefined) {
      return { key: [list], message: `Two targets are named "${printable(name)}". Give each its own name.` };
    }
  }
  const unpaired = ({ certFile, keyFile }: Partial<AuthSettings> = {}): boolean => !certFile !== !keyFile;
  if (unpaired(auth)) return { key: ['auth'], message: UNPAIRED.auth };
  const index = settings.targets.findIndex((target) => unpaired(target.auth));
  if (index >= 0) return { key: ['targets', String(index), 'auth'], message: UNPAIRED.target };
  if (unpaired(server)) return { key: ['server'], message: UNPAIRED.server };
  if (shard >= totalShards) {
    const message = `Shard ${shard} of ${totalShards} does not exist. Shards count from 0, up to one less than --total-shards.`;
    return { key: ['shard'], message };
  }
  return undefined;
}
