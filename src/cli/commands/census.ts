import type { CensusFlags } from '../../check/census.js';
import { addCredentialFlags, outputOption } from '../flags.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'count the series of a metrics page, or show what grew between two',
  declare: (command) =>
    addCredentialFlags(
      command
        .description(
          'Counts the series of each metric family on a page, and the distinct values of each label.',
        )
        .argument('<input>', 'a metrics page: a file (gzipped or not), a URL, or - for standard input')
        .argument('[later]', 'a later page of the same process, to see what grew')
        .addOption(outputOption(command, 'table', 'json'))
        .option('--top <count>', 'families in the table, or "all"', '20')
        .option('--timeout <duration>', 'how long to wait for a URL (default: 10s)'),
    ),
  examples: [
    "# What fills this kubelet's page?",
    'kubectl get --raw /api/v1/nodes/worker-1/proxy/metrics | kubeleak census -',
    '# What grew between two saved pages?',
    'kubeleak census monday.txt tuesday.txt.gz',
  ],
  run: async (command) =>
    (await import('../../check/census.js')).run(command.args, command.opts<CensusFlags>()),
};
