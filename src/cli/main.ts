#!/usr/bin/env node
import { codeOf, UserError } from '../model/errors.js';
import { printable } from '../text/escape.js';
import { EXIT } from '../system/exit.js';
import { runProgram } from './program.js';

function complain(error: unknown): void {
  const text =
    error instanceof UserError
      ? error.message
      : `crashed, which is a bug. Please report it with this text:\n${(error instanceof Error && error.stack) || String(error)}`;
  console.error(`kubeleak: ${text.split('\n').map(printable).join('\n')}`);
}

// Node's own status for a crash is 1, which here would mean a finding.
process.on('uncaughtException', (error) => {
  complain(error);
  process.exit(EXIT.error);
});

// A reader that has seen enough, such as `head`, closes the pipe. The exit status still tells the result.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: Error) => {
    if (codeOf(error) !== 'EPIPE') throw new UserError(`Cannot write the output: ${error.message}`);
  });
}

try {
  process.exitCode = await runProgram(process.argv.slice(2));
} catch (error) {
  complain(error);
  process.exitCode = EXIT.error;
}
