import { UserError } from '../model/errors.js';
import { formatCount } from '../text/format.js';

/** Input of the wrong kind, or past a limit. The message never quotes the input. */
export class ParseError extends UserError {
  override name = 'ParseError';

  constructor(
    message: string,
    readonly failure: 'bad-response' | 'too-large' = 'bad-response',
  ) {
    super(message);
  }
}

/** No reader could use it. In a folder it is passed over, unless it is what a command left when it failed. */
export class WrongKind extends ParseError {
  constructor(
    message: string,
    readonly failedSave = false,
  ) {
    super(message);
  }
}

/** `what` completes "It has ...", as in `more than 20,000 families`. */
export function pastLimit(what: string, fix = ''): ParseError {
  return new ParseError(`It has ${what}, which is past kubeleak's limit. ${fix}`.trimEnd(), 'too-large');
}

/** Throws if a count of `what`, such as `series`, is past its limit. */
export function checkCount(count: number, max: number, what: string, fix?: string): void {
  if (count > max) throw pastLimit(`more than ${formatCount(max)} ${what}`, fix);
}
