import type { Finding } from '../../model/report.js';
import type { Shortage } from '../../model/shortage.js';
import type { ClusterHistory } from '../cluster.js';

/** What a checkpoint holds. A `Status` is the monitor's own plain data, and is stored as it comes. */
export interface State<Status = unknown> {
  cluster: ClusterHistory;
  statuses: Map<string, Status>;
  /** By node. */
  shortages: Map<string, Shortage>;
  /** The findings that ended lately. */
  ended?: Finding[];
}

/** An object of an earlier format, which today's types do not describe. */
export type Fields = Record<string, unknown>;
