// Real etcd, Prometheus and Alertmanager, each under a steady load that lasts as long as the server does.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startAlertmanager } from '../support/alertmanager.js';
import { listen } from '../support/kubelet.js';
import { freePort, scratchFolder, start, startPrometheus } from '../support/programs.js';

/** Calls `send` with a rising count, one at a time and `perSecond` on average, for the test or twice `seconds`. */
async function load(t, seconds, perSecond, send) {
  const began = performance.now();
  let stopped = false;
  t.teardown(() => (stopped = true));
  for (let count = 1; count <= 2 * seconds * perSecond && !stopped; count++) {
    // The server may not be up yet, or any more.
    await send(count).catch(() => {});
    const early = began + (1000 * count) / perSecond - performance.now();
    if (early > 0) await sleep(early);
  }
}

/** Not `fetch`, which takes several times the CPU. */
async function post(url, body) {
  const sent = request(url, { method: 'POST', headers: { 'content-type': 'application/json' } });
  const [response] = await once(sent.end(JSON.stringify(body)), 'response');
  await finished(response.resume());
}

/** Each starts a server for test `t`, and gives its address. */
export const SERVERS = {
  /** The same 50 keys are written again and again. */
  async etcd(t, behaviour, { seconds, orderBytes }) {
    const [url, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
    start(t, 'etcd', [
      `--data-dir=${join(scratchFolder(), 'etcd')}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      '--unsafe-no-fsync',
      '--log-level=error',
      // Its Raft log keeps the last 5,000 writes in memory whatever is set, so the twin is warm after a minute.
      ...(behaviour === 'compacted' ? ['--auto-compaction-retention=10s', '--snapshot-count=500'] : []),
    ]);
    load(t, seconds, 80, (count) =>
      post(`${url}/v3/kv/put`, {
        key: btoa(`order-${count % 50}`),
        value: randomBytes(orderBytes / 4).toString('base64'),
      }),
    );
    return url;
  },

  /** It scrapes 500 series every 5 seconds. Under `churn`, each scrape has new values for a label. */
  async prometheus(t, behaviour) {
    let scrapes = 0;
    const target = await listen(t, (_request, response) => {
      const first = behaviour === 'churn' ? 500 * scrapes++ : 0;
      const line = (_, index) => `shop_orders_total{customer="c${first + index}"} ${scrapes}\n`;
      response.end(Array.from({ length: 500 }, line).join(''));
    });
    const job = { job_name: 'shop', static_configs: [{ targets: [new URL(target.url).host] }] };
    const config = { global: { scrape_interval: '5s' }, scrape_configs: [job] };
    return (await startPrometheus(t, { config })).url;
  },

  /** The same 20 alerts are sent again and again, or under `new-alerts` ever new ones that last a day. */
  async alertmanager(t, behaviour, { seconds, orderBytes }) {
    const { address } = await startAlertmanager(t, { groupBy: ['alertname'], groupWait: '1h' });
    const endsAt = new Date(Date.now() + 86_400_000);
    const alert = (id) => ({
      labels: { alertname: 'OrderLate', order: String(behaviour === 'steady' ? id % 20 : id) },
      annotations: { description: 'late '.repeat(orderBytes / 10) },
      endsAt,
    });
    load(t, seconds, 2, (count) =>
      post(
        `http://${address}/api/v2/alerts`,
        Array.from({ length: 10 }, (_, index) => alert(10 * count + index)),
      ),
    );
    return `http://${address}`;
  },
};
