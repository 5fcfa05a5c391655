// Watches on an API server or etcd: the streams that those two hold.
import type { TargetHistory } from '../../history/target.js';
import type { Step } from '../../model/guide.js';
import { MINUTE, KiB } from '../../model/units.js';
import { NO_RESTARTS } from '../../trend/runs.js';
import type { Growth } from '../../trend/trend.js';
import { perSecondOf } from '../../trend/window.js';
import { COMMONEST } from '../advice/shell.js';
import { restartsOf, type Candidate } from './growth.js';

/** A watch's buffers, and the goroutines that feed it. Many share one connection, but some clients open one each. */
export const USUAL_FOR_WATCH = { bytes: 100 * KiB, goroutines: 3, openFds: 0.5 };
/** A cluster has far more watches than a kubelet has streams. */
export const WATCH_SCALE = 4;
/** Each client renews its watches within ten minutes or so, and so they spread over a restarted replica. */
const WARM_UP = 30 * MINUTE;
const MIN_SHARE_OF_LEVEL = 0.1;

export function watchCandidate(target: TargetHistory): Candidate {
  const series = target.signals.watches;
  return {
    signal: 'watches',
    series,
    cost: 'watches',
    scale: WATCH_SCALE,
    restarts: restartsOf(target, { warmUp: WARM_UP }),
    accept: ({ perSecond, seconds }) => perSecond * seconds >= MIN_SHARE_OF_LEVEL * (series?.value ?? 0),
  };
}

/** The resource that has most of the growth, if one has. */
export function mostWatched({ watched }: TargetHistory, { from, perSecond }: Growth): string | undefined {
  return [...(watched ?? [])].find(
    ([, series]) => (perSecondOf(series, from, NO_RESTARTS) ?? 0) > perSecond / 2,
  )?.[0];
}

const OPEN_WATCHES = [
  'reduce (inputs | select(.verb == "watch")) as $e ({};',
  '  if $e.stage == "ResponseStarted" then .[$e.auditID] = [$e.user.username, $e.userAgent, $e.objectRef.resource]',
  '  else del(.[$e.auditID]) end) | .[] | @tsv',
];

export const FIND_WATCHER: Step[] = [
  {
    text: "Find the client: count the watches that began and never ended in the API server's audit log, saved as `audit.log`. The usual fault is an informer that is made again and again, and never stopped.",
    kinds: ['apiserver', 'kubelet'],
    needs: ['jq'],
    command: `jq -rn '${OPEN_WATCHES.join('\n')}' audit.log | ${COMMONEST}`,
  },
  {
    text: 'The API server watches each resource once. Look for resources that come and go, and for other clients of etcd, such as a network plugin.',
    kinds: ['etcd'],
  },
];
