import { addCredentialFlags } from '../flags.js';
import type { ProfileFlags } from '../../check/profile.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'show which functions hold the memory or goroutines of a Go profile, or what grew between two',
  declare: (command) =>
    addCredentialFlags(
      command
        .description('Reads Go heap and goroutine profiles, as protobuf or text. It needs no Go.')
        .argument('<input>', 'a profile: a file (gzipped or not), a URL, or - for standard input')
        .argument('[later]', 'a later profile of the same process, to see what grew')
        .addOption(
          command
            .createOption('-o, --output <format>', 'the format')
            .choices(['table', 'json'])
            .default('table'),
        )
        .option('--top <count>', 'functions to show, or "all" (default: 10 in the table, all in JSON)')
        .option('--timeout <duration>', 'how long to wait for a URL (default: 10s)'),
    ),
  examples: [
    "# What fills the API server's heap?",
    'kubectl get --raw /debug/pprof/heap | kubeleak profile -',
    '# What grew between two profiles?',
    'kubeleak profile before.pb.gz after.pb.gz',
  ],
  run: async (command) =>
    (await import('../../check/profile.js')).run(command.args, command.opts<ProfileFlags>()),
};
