import type { ClusterHistory } from '../../history/cluster.js';
import type { ContainerHistory } from '../../history/container.js';
import { isFresh } from '../../history/requests.js';
import type { Series } from '../../history/series.js';
import type { TargetHistory } from '../../history/target.js';
import { PATHS, type Path } from '../../model/target.js';
import { formatDuration } from '../../text/format.js';
import { hasEnough } from '../../trend/trend.js';
import { type Context, unknown, type Verdict } from '../cause.js';

/** Why nothing current is known from a path, if that is so. */
export function blindTo(target: TargetHistory | undefined, path: Path, now: number): Verdict | undefined {
  const history = target?.paths.get(path);
  const last = history?.recent.at(-1);
  if (!last)
    return { state: 'unknown', reason: 'no-signal', detail: `${path} has not been read.`, neverRead: true };
  if (last.failure)
    return unknown(last.failure, last.detail ?? `The last request for ${path} failed (${last.failure}).`);
  if (history?.overdue) return unknown('timeout', `${path} answers only after the timeout.`);
  return isFresh(history, last.time, now) ? undefined : unknown('stale', `${path} has not been read lately.`);
}

const LACKS = {
  pods: unknown('no-signal', 'The summary has no list of pods.'),
  memory: unknown('no-signal', "The summary has no figures for containers' memory."),
};
const UNMEASURED = unknown('no-signal', "The summary has no figures for this container's memory.");

/** Why nothing current is known of a node's containers, or of the one that is named, if that is so. */
export function blindToContainers(
  kubelet: TargetHistory | undefined,
  now: number,
  container?: Pick<ContainerHistory, 'unmeasuredAt'>,
): Verdict | undefined {
  const lacks = kubelet?.podList?.lacks;
  return (
    blindTo(kubelet, PATHS.summary, now) ??
    (lacks && LACKS[lacks]) ??
    (container?.unmeasuredAt === undefined ? undefined : UNMEASURED)
  );
}

/** The series, if the latest read of its path still had it. */
export function current(
  target: TargetHistory | undefined,
  path: Path,
  series: Series | undefined,
): Series | undefined {
  const history = target?.paths.get(path);
  return isFresh(history, series?.time, history?.lastSuccess ?? Infinity) ? series : undefined;
}

export const FEW_SAMPLES = unknown('few-samples', 'Its history has too few samples to show a trend.');

export function warmingUp(seconds: number): Verdict {
  const detail = `It takes ${formatDuration(seconds)} of history to rule this out.`;
  return { state: 'unknown', reason: 'warming-up', detail, needsSeconds: seconds };
}

/** Why a time series that shows no growth has not ruled it out, if that is so. */
export function tooLittleOf(
  series: Series | undefined,
  { minClimb = 0 }: Record<string, number>,
  { policy }: Context,
): Verdict | undefined {
  if (series && policy.steadyLoad) return undefined;
  if (series && series.time - series.since < minClimb) return warmingUp(minClimb);
  return series && hasEnough(series) ? undefined : FEW_SAMPLES;
}

/** Why pod events are not arriving, if that is so. */
export function blindToPods({ sources }: ClusterHistory): Verdict | undefined {
  const source = sources.get('pods');
  if (!source)
    return unknown(
      'no-signal',
      'There are no pod events. They come from a cluster, a recording of one, or `kubectl get pods -o json`.',
    );
  return source.problem && unknown(source.problem.reason, source.problem.detail);
}
