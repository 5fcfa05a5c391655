// Why growth was taken for a leak, in one sentence.
import type { Basis, Ground } from '../model/basis.js';
import { formatBytes, formatCount, formatDuration } from '../text/format.js';

const GROUNDS: Record<Ground, string> = {
  record: ', to a new high',
  steady: '',
  restarts: ', counted across falls that look like restarts',
  limit: ', towards a limit that was near',
  replicas: ', as in other pods of its workload',
  kill: ', up to the moment that it was killed',
  soak: ', under a steady load',
};

export function basisSentence({ ground, seconds, stretches, rose, rise, before, counts }: Basis): string {
  const amount = (value: number): string => (counts ? `${formatCount(value)} ${counts}` : formatBytes(value));
  const growth = `its floor rose by ${amount(rise)} over ${formatDuration(Math.round(seconds))}, in ${rose} of ${stretches} stretches`;
  const history =
    before &&
    `; in the ${formatDuration(Math.round(before.seconds))} before, it had never risen and come back${before.swing > 0 ? ` by more than ${amount(before.swing)}` : ''}`;
  return `It was found because ${growth}${GROUNDS[ground]}${history ?? ''}.`;
}
