import type { Command } from 'commander';
import type { CheckFlags } from '../../check/check.js';
import { addTargetFlags, append, outputOption } from '../flags.js';
import type { Declaration } from '../declaration.js';

function addOwnFlags(command: Command): Command {
  return command
    .description(
      'Names the cause of memory growth, with evidence and a remedy, and says what it could not judge. With no input, it watches the cluster of your current kubectl context.',
    )
    .argument(
      '[input...]',
      "memory over time (CSV, a tool's log, a Prometheus range reply), pods or events (JSON, YAML, kubectl describe), a kernel log, a metrics page, a stats summary, a profile, a heap or thread dump, or a recording, as a file, a folder, a URL or - for standard input; or a kubelet's address, to watch it",
    )
    .addOption(outputOption(command, 'table', 'json', 'markdown', 'html', 'junit'))
    .option(
      '--soak',
      'the load is steady: judge the run on the scale of its own length, from 2m and 60 samples up (default duration: 5m). Exits 1 on a leak, 0 on none, 3 if it cannot tell',
    )
    .option(
      '--run <command>',
      'a soak test of this shell command: start it, watch the memory of all its processes, and stop them at the end. With --target, its metrics page is read too',
    )
    .option(
      '--duration <duration>',
      'how long to watch live targets; without --interval, they are polled at least three times in it (default: 20s, and longer while a request is stuck)',
    )
    .option(
      '-n, --namespace <name>',
      'only this namespace; with no input, it needs only the right to list its pods',
    )
    .option('--limit <size>', 'the memory limit of each container, application or time series, such as 512Mi')
    .option(
      '--baseline <input>',
      'compare growth with this earlier recording or time series. Exits 1 if any is worse',
    )
    .option('--unit <unit>', "the unit of a table's numbers that have none: B, KiB, MiB, GiB or %")
    .option(
      '--time-column <name>',
      "a table's time column, by name or number; for elapsed time, add its unit, as in t:ms",
    )
    .addOption(
      command
        .createOption(
          '--date-order <order>',
          'whether 03/04/2026 in a CSV file has the day or the month first',
        )
        .choices(['dmy', 'mdy']),
    );
}

function addLookBackFlags(command: Command): Command {
  return command
    .optionsGroup('Looking back:')
    .option(
      '--prometheus <url>',
      "read what this Prometheus already holds, instead of polling; auto finds the cluster's own",
    )
    .option('--job <name>', 'also judge the processes of this scrape job; repeatable', append)
    .option('--since <time>', 'how long ago to start, such as 7d, or an RFC 3339 time (default: 1d)')
    .option('--until <time>', 'how long ago to end, or an RFC 3339 time (default: now)')
    .option(
      '--step <duration>',
      'time between the points read (default: 1m up to 2 days, 2m up to a week, 30m for what is older)',
    )
    .option('--selector <matchers>', 'label matchers for every query, such as cluster="prod"')
    .option(
      '--header <header>',
      '"Name: value" to send with every query, or @FILE with one a line; repeatable',
      append,
    )
    .optionsGroup('Options:');
}

export const declaration: Declaration = {
  summary: 'diagnose the current cluster, a process, Prometheus or saved files',
  declare: (command) => addLookBackFlags(addTargetFlags(addOwnFlags(command))),
  examples: [
    '# Is anything wrong now? Finds hangs, OOM kills and huge pages.',
    'kubeleak check',
    '# Watch one node. Half an hour shows only the fastest leaks; others take hours.',
    'kubeleak check --node worker-1 --duration 30m',
    '# Fail a build if a service leaks under steady load.',
    'kubeleak check --soak --target http://localhost:8080 --duration 5m',
    '# The same for any program, with no metrics page.',
    "kubeleak check --run './server --self-load' --duration 2m",
    '# Did the fix work?',
    'kubeleak check --soak after.jsonl.gz --baseline before.jsonl.gz',
    '# What leaked last week, by the series that Prometheus already holds?',
    'kubeleak check --prometheus auto --since 7d',
    'kubeleak check --prometheus http://localhost:9090 --job shop',
    '# Is this graph a leak, and how long is left?',
    'kubeleak check memory.csv --limit 2Gi',
    '# Diagnose saved files, and paste the result in a ticket.',
    'kubeleak check metrics.txt pods.json --output markdown',
    'kubeleak check memory.csv --output html > report.html',
  ],
  run: async (command) =>
    (await import('../../check/check.js')).run(command.args, command.opts<CheckFlags>()),
};
