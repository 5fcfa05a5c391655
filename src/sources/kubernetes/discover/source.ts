import type { SourceSnapshot } from '../../../model/snapshot.js';
import { FaultLog } from '../fault-log.js';
import type { Discovery, Problem } from './context.js';

/** Returns a function to call with a source's state as often as you like; only changes are passed on and logged. */
export function reportSource(
  discovery: Discovery,
  source: SourceSnapshot['source'],
): (problem?: Problem) => void {
  const { clock, log } = discovery;
  const faults = new FaultLog(log, { source });
  let last: string | undefined;
  return (problem) => {
    const state = problem?.reason ?? 'works';
    if (state === last) return;
    last = state;
    discovery.emit({ kind: 'source', time: clock.now(), source, ...(problem && { problem }) });
    if (!problem) faults.recover();
    // Out of reach is the normal state of a controller-manager.
    else if (source === 'controller-managers') log.info({ source, failure: problem.reason }, problem.detail);
    else faults.fail(problem.reason, problem.detail);
  };
}
