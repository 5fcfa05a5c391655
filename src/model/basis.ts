/**
 * What makes a rise a leak: it is beyond the series' record, steady and large, back after each restart, about to reach a limit, like that of
 * other pods, ended in a kill, or came under a steady load.
 */
export type Ground = 'record' | 'steady' | 'restarts' | 'limit' | 'replicas' | 'kill' | 'soak';

/** Why growth was taken for a leak, as it stood when it was found. */
export interface Basis {
  ground: Ground;
  /** The length of the window. */
  seconds: number;
  /** The stretches that it was cut into, and those in which the floor rose. */
  stretches: number;
  rose: number;
  /** From its first floor to its last. */
  rise: number;
  /** The history before the window, and the most that the series rose and gave back in it. */
  before?: { seconds: number; swing: number };
  /** What `rise` and `swing` count, where that is not bytes. */
  counts?: string;
}
