import type { Command } from 'commander';

/** Declares a command's arguments, flags and help, and imports the code that runs it only when it runs. */
export interface Declaration {
  summary: string;
  declare(command: Command): Command;
  /** Command lines for `--help`; one that starts with `#` is a remark. */
  examples: string[];
  /** Resolves to the exit status. */
  run(command: Command): Promise<number>;
}
