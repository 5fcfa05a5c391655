// Renders deploy/manifests/kubeleak.yaml from the chart. It needs helm, so it is not part of `npm run regenerate`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output, ROOT } from '../test/support/programs.js';

export const MANIFESTS = join(ROOT, 'deploy/manifests/kubeleak.yaml');

const HEAD = `# Rendered from deploy/kubeleak by scripts/render-manifests.js. Change it through kustomization.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: kubeleak
  labels:
    pod-security.kubernetes.io/enforce: restricted
`;

export async function renderManifests() {
  const chart = join(ROOT, 'deploy/kubeleak');
  const values = ['--namespace=kubeleak', '--set=image.repository=registry.invalid/kubeleak'];
  const rendered = await output('helm', ['template', 'kubeleak', chart, ...values]);
  const helmOnly = /^\s*(# Source:|helm\.sh\/chart:|app\.kubernetes\.io\/managed-by:|$)/;
  const lines = rendered.split('\n').filter((line) => !helmOnly.test(line));
  return `${HEAD}${lines.join('\n')}\n`;
}

if (process.argv[1] === import.meta.filename) writeFileSync(MANIFESTS, await renderManifests());
