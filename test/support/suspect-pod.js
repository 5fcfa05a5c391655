// A stand-in cluster with one growing container, which holds a real program that leaks descriptors.
import { setTimeout as sleep } from 'node:timers/promises';
import { nodeObject, podObject, startApiServer } from './api-server.js';
import { startKubelet } from './kubelet.js';
import { fileWith } from './pages.js';
import { freePort, startKubeleak, waitUntil } from './programs.js';
import { startCase } from '../zoo/start.js';

const LEAKING = { name: 'cart', program: 'python', behaviour: 'descriptors' };
// The defaults would wait for hours.
const causes = {
  'connection-leak': { thresholds: { warmUp: '1s', fastWindow: '30s', fastGrowth: 20 } },
};

/** Runs `serve --look-closer` until it has asked the program what leaks. Gives the `findings`, and `get(path)`. */
export async function lookCloser(t) {
  const shop = new URL(await startCase(t, LEAKING, { seconds: 120, orderBytes: 1024 }));
  const api = await startApiServer(t);
  const began = Date.now();
  function summary(_request, response) {
    const bytes = 2e7 + 300 * (Date.now() - began);
    const containers = [{ name: 'app', memory: { workingSetBytes: bytes, rssBytes: bytes } }];
    const pods = [{ podRef: { namespace: 'shop', name: 'cart-0', uid: 'uid-cart-0' }, containers }];
    response.end(JSON.stringify({ node: { nodeName: 'a', memory: { availableBytes: 4e9 } }, pods }));
  }
  const kubelet = await startKubelet(t, { tls: api.ca.server(), routes: { '/stats/summary': summary } });
  const pod = podObject('cart-0', 'a', { status: { phase: 'Running', podIP: '127.0.0.1' } });
  pod.spec.containers[0].ports = [{ name: 'metrics', containerPort: Number(shop.port) }];
  api.put(nodeObject('a', { port: kubelet.port }), pod);

  const address = `127.0.0.1:${await freePort()}`;
  const config = fileWith(JSON.stringify({ causes }), 'config.yaml');
  const cluster = ['--kubeconfig', api.kubeconfig, '--access', 'direct', '--interval', '1s'];
  startKubeleak(t, ['serve', '--look-closer', ...cluster, '--config', config, '--listen', address]);
  const get = (path) => fetch(`http://${address}${path}`);

  const findings = await waitUntil(
    'a refined finding',
    async () => {
      const report = await (await get('/api/v1/report')).json();
      await sleep(900);
      return report.findings.some(({ subject }) => subject.target) && report.findings;
    },
    180,
  );
  return { findings, get };
}
