import { addTargetFlags, type Flags } from '../flags.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'find out why a cluster or a kubelet cannot be read',
  declare: (command) =>
    addTargetFlags(
      command.description(
        'Tries each step that serve needs (credentials, API server, rights, address, TLS, each path) and prints the fix for any that fails.',
      ),
    ),
  examples: [
    '# The cluster of your current kubectl context',
    'kubeleak doctor',
    '# One node, reached as the exporter in the cluster would reach it',
    'kubeleak doctor --access direct --node worker-1',
  ],
  run: async (command) => (await import('../../check/doctor.js')).run(command.opts<Flags>()),
};
