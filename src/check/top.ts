import { UserError } from '../model/errors.js';

/** The value of `--top`. */
export function parseTop(text: string): number {
  if (text === 'all') return Infinity;
  if (!/^[1-9]\d*$/.test(text)) throw new UserError('--top must be a whole number above 0, or "all".');
  return Number(text);
}
