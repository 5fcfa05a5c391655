import { addCredentialFlags, outputOption } from '../flags.js';
import type { ProfileFlags } from '../../check/profile.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'show what holds the memory in a profile or a heap dump, or what grew between two',
  declare: (command) =>
    addCredentialFlags(
      command
        .description(
          "Reads Go's heap and goroutine profiles, Node's .heapsnapshot and .heapprofile, the JVM's .hprof, class histograms and thread dumps, and tracemalloc's statistics. It prints no string's value.",
        )
        .argument('<input>', 'a profile: a file (gzipped or not), a URL, or - for standard input')
        .argument('[later]', 'a later profile of the same process, to see what grew')
        .addOption(outputOption(command, 'table', 'json', 'html'))
        .option('--top <count>', 'rows to show, or "all" (default: 10 in the table, all in JSON)')
        .option('--timeout <duration>', 'how long to wait for a URL (default: 10s)'),
    ),
  examples: [
    "# What fills the API server's heap?",
    'kubectl get --raw /debug/pprof/heap | kubeleak profile -',
    '# What grew between two profiles?',
    'kubeleak profile before.pb.gz after.pb.gz',
    '# What held the memory of a JVM that ran out of it?',
    'kubeleak profile java_pid1.hprof',
  ],
  run: async (command) =>
    (await import('../../check/profile.js')).run(command.args, command.opts<ProfileFlags>()),
};
