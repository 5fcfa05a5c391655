import { delimiter } from 'node:path';
import t from '#tap';
import { findCluster } from '#src/sources/kubernetes/access/find-cluster.js';
import { writeKubeconfigs } from '../support/kubeconfigs.js';
import { output } from '../support/programs.js';

const { files, contexts } = writeKubeconfigs();
const decoded = (data) => data && Buffer.from(data, 'base64').toString().trim();

for (const [order, paths] of Object.entries({ forward: files, backward: files.toReversed() })) {
  for (const context of contexts) {
    t.test(
      `the ${context ?? 'current'} context resolves as in kubectl, with the files ${order}`,
      async (t) => {
        const env = { KUBECONFIG: paths.join(delimiter) };
        const args = [
          'config',
          'view',
          '--minify',
          '--flatten',
          '-o',
          'json',
          ...(context ? ['--context', context] : []),
        ];
        const {
          clusters: [{ cluster }],
          users: [{ user }],
        } = JSON.parse(await output('kubectl', args, { env }));
        const { url, credentials } = await findCluster({ context }, { env, now: () => 0 });
        t.strictSame(
          {
            url,
            insecure: credentials.insecureSkipVerify,
            serverName: credentials.serverName,
            ...(await credentials.secrets()),
          },
          {
            url: cluster.server,
            insecure: cluster['insecure-skip-tls-verify'] ?? false,
            serverName: cluster['tls-server-name'],
            ca: decoded(cluster['certificate-authority-data']),
            cert: decoded(user['client-certificate-data']),
            key: decoded(user['client-key-data']),
            token: user.token,
          },
        );
      },
    );
  }
}
