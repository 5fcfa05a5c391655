// The names of the recording format. Recordings are kept for ever: add to these, and change none.
// The keys of `vitals` are the names in model/signals.ts, so the same holds there.

export const HEADER = { kubeleak: 'recording', version: 1 } as const;

/** The `component` of every line that is not about one target. */
export const API_SERVER = 'apiserver';

/** The `path` of the events and the state of each cluster-wide source. */
export const SOURCE_PATHS = {
  pods: '/api/v1/pods',
  nodes: '/api/v1/nodes',
  namespaces: '/api/v1/namespaces',
  'controller-managers': '/controller-managers',
} as const;

/** The values of `error` that are understood. */
export const ERRORS = [
  'timeout',
  'connection',
  'tls',
  'unauthorized',
  'forbidden',
  'http-error',
  'bad-response',
  'too-large',
] as const;

export function stamp(time: number): string;
export function stamp(time: number | undefined): string | undefined;
export function stamp(time: number | undefined): string | undefined {
  return time === undefined
    ? undefined
    : new Date(Math.round(time * 1000)).toISOString().replace('.000Z', 'Z');
}
