import { emptyListing } from '../formats/kubectl/listing.js';
import { parsePod } from '../formats/pod.js';
import { RequestFailure } from '../http/failure.js';
import type { Snapshot } from '../model/snapshot.js';
import { PATHS, type TargetId } from '../model/target.js';
import { HOUR } from '../model/units.js';
import { listAll } from '../sources/kubernetes/list.js';
import { commandTarget, listedTargets } from '../sources/kubernetes/static-targets.js';
import { formatDuration, plural } from '../text/format.js';
import { systemClock } from '../system/clock.js';
import { watch } from './watch.js';
import { observeDumps } from './dumps.js';
import type { Run } from './run.js';
import { planSoak } from './soak.js';

const DEFAULT_SECONDS = 20;
const MIN_POLLS = 3;

/** Watches live targets for `duration`. With none given it watches briefly, but waits out a request that is stuck. */
export async function observeLive(
  run: Run,
  { keepInterval, ...asked }: { duration?: number; keepInterval: boolean },
): Promise<void> {
  const given = run.settings;
  const { soak } = run.question;
  const plan = soak ? planSoak(given, asked.duration, keepInterval) : undefined;
  const duration = plan?.seconds ?? asked.duration;
  const brisk = Math.max(1, (duration ?? DEFAULT_SECONDS) / MIN_POLLS);
  const interval = plan?.interval ?? (keepInterval ? given.interval : Math.min(given.interval, brisk));
  // The last target to be polled must have had time to answer.
  const seconds = duration ?? Math.max(DEFAULT_SECONDS, interval + given.timeout + 1);
  const settings = { ...given, interval };
  // A kill of the last hour is still news to someone who has just come to look.
  const timeline = run.addTimeline({ killsSince: systemClock.now() - (soak ? 0 : HOUR) });
  /** For each kubelet, how long after its start a stuck request has either been called a hang or never will be. */
  const settleSeconds = new Map<string, number>();
  const expect = (target: TargetId): void => {
    timeline.expect(target);
    if (target.component !== 'kubelet') return;
    const { minDuration = 0 } = timeline.monitor.optionsOf('stats-hang', target) ?? {};
    settleSeconds.set(target.node, minDuration + given.timeout + 2 * interval);
  };
  listedTargets(settings)
    .filter((target) => run.selection.keeps(target))
    .forEach(expect);
  if (settings.command !== undefined) expect(commandTarget(settings));

  let polls = 0;
  function onSnapshot(snapshot: Snapshot): void {
    if (snapshot.kind === 'poll') {
      polls++;
      plan?.note(snapshot);
    }
    if (snapshot.kind === 'node' && snapshot.type === 'ADDED' && !snapshot.node.virtual) {
      expect({ node: snapshot.node.name, component: 'kubelet' });
    }
    timeline.observe(snapshot);
  }

  const watched = await watch(settings, {
    onSnapshot,
    wantedProfiles: () => timeline.monitor.wantedProfiles(),
    tick(elapsed, feed) {
      const ending = feed.ending?.();
      if (ending !== undefined)
        return void run.unread.push({ name: commandTarget(settings).target, detail: ending });
      if (plan?.isHopeless()) return undefined;
      const status = `${soak ? 'Soak test of' : 'Watching'} ${timeline.describeTargets()}: ${plural(polls, 'request')} made`;
      if (elapsed < seconds)
        return `${status}, ${formatDuration(Math.ceil(seconds - elapsed))} left. Ctrl-C reports now.`;
      if (plan?.needsMore(elapsed)) return `${status}. Some were late, so it goes on a little longer.`;
      if (duration !== undefined) return undefined;
      const left = [...settleSeconds].flatMap(([node, settle]) =>
        [PATHS.summary, PATHS.metrics]
          .map((path) => feed.pendingSeconds({ node, component: 'kubelet' }, path))
          .filter((wait) => wait >= given.timeout && wait < settle && elapsed <= seconds + settle)
          .map((wait) => settle - wait),
      );
      if (left.length === 0) return undefined;
      return `${plural(left.length, 'request is', 'requests are')} stuck. Waiting up to ${formatDuration(Math.ceil(Math.max(...left)))} to see if it is a hang.`;
    },
  });
  timeline.inputs = [`${timeline.describeTargets()} over ${formatDuration(Math.round(watched))}`];
  timeline.monitor.advance(systemClock.now());
}

const ONLY_KILLS =
  'Pods tell of their last kill, but not of their memory or their nodes. For growth, export a memory graph as CSV and give it to "kubeleak check", or add --prometheus auto.';

/** What a namespace's pods tell, as a saved list of them would. */
export async function observeNamespace(run: Run, namespace: string): Promise<void> {
  const name = `the namespace ${namespace}`;
  try {
    const refused = `The API server refused to list its pods (403). Check its name, and: kubectl auth can-i list pods -n ${namespace}`;
    const { items } = await listAll(
      `/api/v1/namespaces/${namespace}/pods`,
      run.settings,
      systemClock,
      refused,
    );
    const pods = items.flatMap((item) => parsePod(item) ?? []);
    if (pods.length === 0) return void run.unread.push({ name, detail: 'It has no pods. Check its name.' });
    const listing = { ...emptyListing(), pods, listsPods: true };
    const timeline = observeDumps(run, [{ name: `${plural(pods.length, 'pod')} of ${name}`, listing }]);
    timeline.gaps = [{ cause: 'container-leak', subject: {}, detail: ONLY_KILLS }];
  } catch (error) {
    if (!(error instanceof RequestFailure)) throw error;
    run.unread.push({ name, detail: error.message });
  }
}
