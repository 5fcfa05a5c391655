import { addTargetFlags } from '../flags.js';
import type { Declaration } from '../declaration.js';
import type { RecordFlags } from '../../check/record.js';

export const declaration: Declaration = {
  summary: 'save what serve would read, to check later or attach to a bug report',
  declare: (command) =>
    addTargetFlags(
      command
        .description(
          'Polls as serve does, and saves what it reads for `kubeleak check`. A recording holds no credentials.',
        )
        .requiredOption(
          '--out <file>',
          'where to save it: gzipped if the name ends in .gz, or - for standard output',
        )
        .option('--duration <duration>', 'how long to record (default: until Ctrl-C)')
        .option(
          '--run <command>',
          'start this shell command, record the memory of its processes each second, and stop them at the end',
        )
        .addOption(
          command.createOption('--redact', 'replace names from the cluster with hashes').conflicts('bodies'),
        )
        .option('--bodies', 'keep whole responses, which take about 500 MB a node a day'),
    ),
  examples: [
    '# Two hours of one node, safe to share.',
    'kubeleak record --node worker-1 --duration 2h --redact --out worker-1.jsonl.gz',
    'kubeleak check worker-1.jsonl.gz',
  ],
  run: async (command) => (await import('../../check/record.js')).run(command.opts<RecordFlags>()),
};
