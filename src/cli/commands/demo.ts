import { addListenFlag, type Flags } from '../flags.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'run the exporter on a simulated cluster that has every kind of leak',
  declare: (command) =>
    addListenFlag(
      command.description(
        'Replays simulated hours through the real exporter, then polls the simulated cluster live on loopback.',
      ),
    ),
  examples: ['kubeleak demo', 'kubeleak demo --listen 127.0.0.1:8080'],
  run: async (command) => (await import('../../serve/demo.js')).run(command.opts<Flags>()),
};
