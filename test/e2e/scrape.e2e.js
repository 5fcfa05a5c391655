import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { createAuthority } from '../support/certificates.js';
import { run, scratchFolder, startPrometheus, waitUntil } from '../support/programs.js';
import { demoView, HOSTILE_NAMES, hostileView, startServer } from '../support/status-server.js';

t.test('promtool finds no fault with /metrics', async (t) => {
  for (const view of [demoView(), hostileView()]) {
    const input = await (await startServer(t, view)).text('/metrics');
    const { status, stdout, stderr } = await run('promtool', ['check', 'metrics'], { input });
    t.strictSame({ status, said: stdout + stderr }, { status: 0, said: '' });
  }
});

t.test('Prometheus scrapes over HTTPS with a token, and reads hostile names back as text', async (t) => {
  const authority = createAuthority();
  const { certFile, keyFile } = authority.server();
  const tokenFile = join(scratchFolder(), 'token');
  writeFileSync(tokenFile, 'a-test-token\n');
  const server = await startServer(t, hostileView(), { server: { certFile, keyFile, tokenFile } });
  const job = {
    job_name: 'kubeleak',
    scheme: 'https',
    scrape_interval: '2s',
    tls_config: { ca_file: authority.certFile },
    authorization: { credentials_file: tokenFile },
    static_configs: [{ targets: [new URL(server.url).host] }],
  };
  const prometheus = await startPrometheus(t, { config: { scrape_configs: [job] } });
  await waitUntil('a scrape', async () => (await prometheus.query('up == 1')).length);

  const values = async (query, label) =>
    (await prometheus.query(query)).map(({ metric }) => metric[label]).sort();
  // Only what would drive a terminal is spelt out.
  const names = HOSTILE_NAMES.map((name) => name.replace('\u001b', '\\u001b').replace('\u202e', '\\u202e'));
  t.strictSame(await values('kubeleak_finding', 'pod'), names.toSorted());
  t.strictSame(
    await values('kubeleak_family_series{node="__proto__"}', 'family'),
    [...names, '(other)'].sort(),
  );
});
