import type { Failure } from '../model/snapshot.js';

/** What an HTTP status other than 200 says of a target. */
export function failureOfStatus(status: number): Failure {
  if (status === 401) return 'unauthorized';
  if (status === 403) return 'forbidden';
  // These come from a proxy that could not reach it.
  return status >= 502 && status <= 504 ? 'connection' : 'http-error';
}
