import type { CheckFlags } from '../check.js';
import { addTargetFlags } from '../flags.js';
import { addLookBackFlags } from '../look-back-flags.js';
import type { Declaration } from '../program.js';

export const declaration: Declaration = {
  summary: 'diagnose the current cluster, a kubelet, saved dumps or a recording',
  declare: (command) =>
    addLookBackFlags(
      addTargetFlags(
        command
          .description(
            'Names the cause of memory growth, with evidence and a remedy, and says what it could not judge. With no input, it watches the cluster of your current kubectl context.',
          )
          .argument(
            '[input...]',
            "a metrics page, a stats summary, a pod list, a goroutine dump or a recording, as a file, a URL or - for standard input; or a kubelet's address, to watch it",
          )
          .addOption(
            command
              .createOption('-o, --output <format>', 'the format')
              .choices(['table', 'json', 'markdown'])
              .default('table'),
          )
          .option(
            '--duration <duration>',
            'how long to watch live targets; without --interval, they are polled at least three times in it (default: 20s, and longer while a request is stuck)',
          ),
      ),
    ),
  examples: [
    '# Is anything wrong now? Finds hangs, OOM kills and huge pages.',
    'kubeleak check',
    '# Watch one node for long enough to see growth.',
    'kubeleak check --node worker-1 --duration 30m',
    '# What leaked last week, by the series that Prometheus already holds?',
    'kubeleak check --prometheus http://localhost:9090 --since 7d',
    '# Diagnose saved files, and paste the result in a ticket.',
    'kubeleak check metrics.txt pods.json --output markdown',
  ],
  run: async (command) => (await import('../check.js')).run(command.args, command.opts<CheckFlags>()),
};
