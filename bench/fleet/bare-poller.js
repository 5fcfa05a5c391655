// The least that any poller must do: fetch each kubelet's two pages over a kept connection, and drop them.
import { readFileSync } from 'node:fs';
import { Agent, get } from 'node:https';
import { createSecureContext } from 'node:tls';

const { ports, caFile, interval, together = 1, library } = JSON.parse(process.argv[2]);
// Loading it would add to the heap, and so to the cost, of the poller that does without it.
const fetch = library && (await import('node-fetch')).default;
const agent = new Agent({
  keepAlive: true,
  secureContext: createSecureContext({ ca: readFileSync(caFile) }),
});
for (const [index, port] of ports.entries()) {
  for (const [half, path] of ['/metrics', '/stats/summary'].entries()) {
    const options = { agent, headers: { 'accept-encoding': 'gzip' } };
    const poll = fetch
      ? async () =>
          (await fetch(`https://127.0.0.1:${port}${path}`, { ...options, compress: false })).body.resume()
      : () => get({ host: '127.0.0.1', port, path, ...options }, (response) => response.resume());
    const share = ((index - (index % together)) / ports.length + half / 2) % 1;
    setTimeout(() => setInterval(poll, interval * 1000) && poll(), share * interval * 1000);
  }
}
