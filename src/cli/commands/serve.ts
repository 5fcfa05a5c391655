import { addServeFlags, type Flags } from '../flags.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'run the exporter: /metrics for Prometheus and a status page',
  declare: (command) =>
    addServeFlags(
      command.description(
        'Polls the cluster or the targets named, and serves what it finds at /metrics, /api/v1/report and /.',
      ),
    ),
  examples: [
    '# Every node of the current cluster.',
    'kubeleak serve',
    '# One kubelet, directly.',
    'kubeleak serve --kubelet worker-1=https://worker-1:10250 --ca-file ca.crt --token-file token',
  ],
  run: async (command) => (await import('../../serve/serve.js')).run(command.opts<Flags>()),
};
