import type { Command } from 'commander';
import { append } from './flags.js';

export function addLookBackFlags(command: Command): Command {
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
