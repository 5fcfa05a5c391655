import { createRequire } from 'node:module';
import type { Declaration } from './declaration.js';
import { EXIT } from '../system/exit.js';

// In the order of --help.
const COMMANDS = new Map<string, () => Promise<{ declaration: Declaration }>>([
  ['check', () => import('./commands/check.js')],
  ['census', () => import('./commands/census.js')],
  ['profile', () => import('./commands/profile.js')],
  ['serve', () => import('./commands/serve.js')],
  ['doctor', () => import('./commands/doctor.js')],
  ['generate', () => import('./commands/generate.js')],
  ['record', () => import('./commands/record.js')],
  ['demo', () => import('./commands/demo.js')],
]);

const HELP = `
Start with:
  kubeleak demo                 see every kind of finding on a simulated cluster
  kubeleak check                diagnose the cluster of your current kubectl context
  kubeleak census metrics.txt   see what fills a saved metrics page

Exit status: 0 no finding, 1 a finding, 2 an error, 3 cannot tell.`;

/** `check` takes an address as its argument, so people try that with the other commands too. */
function hintFor(error: string): string {
  return /too many arguments for '(?:serve|doctor|record)'/.test(error)
    ? 'Name a target with --kubelet URL.\n'
    : '';
}

/** The value of a flag that does not exist, such as `--token=...`, may be a secret. */
function withoutValue(error: string): string {
  return error.replace(/(unknown option '(?:--[^=']*(?==)|-[^-])).*'/s, "$1'");
}

// Importing a CommonJS package has Node parse it twice, which the start-up of a census would feel.
const require = createRequire(import.meta.url);
const commander = require('commander') as typeof import('commander');
const { version, description } = require('../../package.json') as { version: string; description: string };

/** Runs the command that `args` name, and resolves to its exit status. */
export async function runProgram(args: string[]): Promise<number> {
  let status: number = EXIT.done;
  const program = new commander.Command('kubeleak')
    .description(description)
    .version(version)
    .addHelpText('after', HELP)
    .showHelpAfterError('Add --help for usage and examples.')
    .configureOutput({ outputError: (text, write) => write(withoutValue(text) + hintFor(text)) })
    .exitOverride();

  const named = [...COMMANDS].filter(([name]) => name === args[0]);
  for (const [name, load] of named.length > 0 ? named : COMMANDS) {
    const { declaration } = await load();
    const command = program.command(name).summary(declaration.summary);
    declaration
      .declare(command)
      .addHelpText('after', ['\nExamples:', ...declaration.examples].join('\n  '))
      .action(async () => {
        status = await declaration.run(command);
      });
  }

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof commander.CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.done : EXIT.error;
  }
  return status;
}
