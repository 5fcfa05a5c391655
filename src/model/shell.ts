/** What the reader must set before a command runs. */
export type Variable =
  | 'NODE'
  | 'NAMESPACE'
  | 'KIND'
  | 'WORKLOAD'
  | 'POD'
  | 'CONTAINER'
  | 'LIMIT'
  | 'PID'
  | 'PROGRAM'
  | 'PORT'
  | 'URL'
  | 'KUBELEAK_NAMESPACE';

/** One word of a command: known text, a name that is not known, or several of those joined. */
export type Word = string | { variable: Variable } | Word[];

/** What a command needs besides a POSIX shell and, on a workstation, kubectl. */
export type Need = 'systemd' | 'kubectl 1.30' | 'nodes/proxy' | 'pods/proxy' | 'healthy peers' | 'jq';
