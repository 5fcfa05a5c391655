import { UserError } from '../model/errors.js';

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

/** `what` completes "It has ...", as in `more than 20,000 families`. */
export function pastLimit(what: string, fix = ''): ParseError {
  return new ParseError(`It has ${what}, which is past kubeleak's limit. ${fix}`.trimEnd(), 'too-large');
}
