import { emptyListing } from '../formats/kubectl/listing.js';
import { RequestFailure } from '../http/failure.js';
import type { Outcome } from '../model/outcome.js';
import type { Unknown } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import { NodeFilter } from '../sources/files/node-filter.js';
import { listPodsOf } from '../sources/kubernetes/namespace-pods.js';
import { plural } from '../text/format.js';
import { systemClock } from '../system/clock.js';
import { checkDumps } from './dumps.js';
import { unread } from './inputs.js';

const UNSEEN: Unknown = {
  cause: 'container-leak',
  subject: {},
  reason: 'no-signal',
  detail:
    'Pods tell of their last kill, but not of their memory or their nodes. For growth, export a memory graph as CSV and give it to "kubeleak check", or use --prometheus URL.',
};

/** What a namespace's pods tell, as a saved list of them would. */
export async function checkNamespace(namespace: string, settings: Settings): Promise<Outcome> {
  const name = `the namespace ${namespace}`;
  try {
    const pods = await listPodsOf(namespace, settings, systemClock);
    const filter = new NodeFilter(settings.cluster.nodes);
    const listing = filter.narrow({ ...emptyListing(), pods, listsPods: true });
    if (listing.pods.length === 0)
      return unread(name, filter.mismatch() ?? 'It has no pods. Check its name.');
    const source = `${plural(listing.pods.length, 'pod')} of ${name}`;
    const outcome = checkDumps([{ name: source, listing }], settings, systemClock.now());
    return { ...outcome, report: { ...outcome.report, unknown: [...outcome.report.unknown, UNSEEN] } };
  } catch (error) {
    if (!(error instanceof RequestFailure)) throw error;
    return unread(name, error.message);
  }
}
