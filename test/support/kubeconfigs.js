// Two kubeconfig files in different folders, which between them use most of what kubectl's merging can do.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority } from './certificates.js';
import { scratchFolder } from './programs.js';

export function writeKubeconfigs() {
  const ca = createAuthority();
  const client = ca.client();
  const [home, work] = [scratchFolder(), scratchFolder()];
  const base64 = (text) => Buffer.from(text).toString('base64');
  mkdirSync(join(work, 'pki'));
  copyFileSync(ca.certFile, join(work, 'pki/ca.crt'));
  copyFileSync(client.certFile, join(work, 'pki/me.crt'));
  copyFileSync(client.keyFile, join(work, 'pki/me.key'));
  const files = [join(home, 'config'), join(home, 'missing'), join(work, 'config')];
  writeFileSync(
    files[0],
    `apiVersion: v1
kind: Config
clusters:
  - name: shared
    cluster: { server: 'https://127.0.0.1:1001', certificate-authority-data: ${base64(ca.cert)} }
users:
  - name: shared
    user: { token: home-token }
contexts:
  - name: home
    context: { cluster: shared, user: shared }
  - name: mixed
    context: { cluster: work, user: shared }
`.replaceAll('\n', '\r\n'),
  );
  writeFileSync(
    files[2],
    `apiVersion: v1
kind: Config
current-context: work
clusters:
  - name: shared
    cluster: { server: 'https://127.0.0.1:1002', tls-server-name: must-not-be-merged.invalid }
  - name: work
    cluster: { server: 'https://127.0.0.1:1003/clusters/c-1', certificate-authority: pki/ca.crt, tls-server-name: localhost }
  - name: lax
    cluster: { server: 'https://127.0.0.1:1004', insecure-skip-tls-verify: true }
users:
  - name: shared
    user: { token: work-token }
  - name: work
    user: { client-certificate: pki/me.crt, client-key: ./pki/../pki/me.key }
  - name: inline
    user: { client-certificate-data: ${base64(client.cert)}, client-key-data: ${base64(client.key)} }
contexts:
  - name: work
    context: { cluster: work, user: work }
  - name: home
    context: { cluster: lax, user: work }
  - name: lax
    context: { cluster: lax, user: inline }
`,
  );
  return { ca, client, files, contexts: [undefined, 'home', 'mixed', 'lax'] };
}
