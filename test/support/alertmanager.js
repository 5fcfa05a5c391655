import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { listen } from './kubelet.js';
import { freePort, scratchFolder, start, waitUntil } from './programs.js';

/** A real Alertmanager that by default notifies of each alert by itself, at once: `{address, received}`. */
export async function startAlertmanager(t, { groupBy = ['...'], groupWait = '0s' } = {}) {
  const received = [];
  const { url } = await listen(t, async (request, response) => {
    received.push(...(await json(request)).alerts);
    response.end();
  });
  const [address, folder] = [`127.0.0.1:${await freePort()}`, scratchFolder()];
  const config = {
    route: { receiver: 'hook', group_by: groupBy, group_wait: groupWait, group_interval: '1s' },
    receivers: [{ name: 'hook', webhook_configs: [{ url }] }],
  };
  writeFileSync(join(folder, 'config.yml'), JSON.stringify(config));
  start(t, 'prometheus-alertmanager', [
    `--config.file=${join(folder, 'config.yml')}`,
    `--storage.path=${folder}`,
    `--web.listen-address=${address}`,
    '--cluster.listen-address=',
  ]);
  await waitUntil('Alertmanager to be ready', async () => (await fetch(`http://${address}/-/ready`)).ok);
  return { address, received };
}
