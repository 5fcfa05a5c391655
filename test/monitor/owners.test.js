import { join } from 'node:path';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { loadCheckpoint, saveCheckpoint } from '#src/history/checkpoint/file.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { scratchFolder } from '../support/programs.js';
import { HOUR, MiB, nodeStory, START } from '../support/story.js';

const leaking = (workload, at) => ({
  namespace: 'shop',
  workload,
  name: 'app',
  baseBytes: 100 * MiB,
  limitBytes: 4096 * MiB,
  leak: { at, bytesPerHour: 200 * MiB },
});
const TEAMS = { cart: 'payments', runner: 'ci', search: 'finding' };
const settings = { ...defaultSettings(), ownerLabels: ['team', 'tier'] };
settings.causes['container-leak'] = { ignore: [{ labels: { team: 'ci' } }] };
const owned = (monitor) =>
  Object.fromEntries(monitor.report().findings.map(({ subject, labels }) => [subject.workload, labels]));

t.test(
  'owner labels, and ignores by them, outlast a restart after which nothing can be listed',
  async (t) => {
    const withTeam = ({ pod, ...seen }) =>
      pod ? { ...seen, pod: { ...pod, labels: { team: TEAMS[pod.workload.name] } } } : seen;
    const containers = [leaking('cart', 0), leaking('runner', 0), leaking('search', 7 * HOUR)];
    const before = nodeStory({ containers }, { ...settings, change: withTeam });
    const shop = { name: 'shop', labels: { tier: 'gold' } };
    for (const namespace of [shop, { ...shop, name: 'gone' }])
      before.monitor.ingest({ kind: 'namespace', time: START, type: 'ADDED', namespace });
    before.until(6 * HOUR);
    const cart = { team: 'payments', tier: 'gold' };
    t.strictSame(owned(before.monitor), { cart });

    const path = join(scratchFolder(), 'checkpoint');
    await saveCheckpoint(path, before.monitor.state, { identity: 'a', time: START });
    const after = createMonitor({ ...settings, state: await loadCheckpoint(path) });
    after.restartInput();
    t.strictSame(owned(after), { cart });
    for (const seen of before.simulation.run(14 * HOUR)) if (seen.kind === 'poll') after.ingest(seen);
    t.strictSame(
      owned(after),
      { cart, search: { team: 'finding', tier: 'gold' } },
      'a later finding has them too',
    );

    const { owners } = after.state.cluster;
    t.ok(owners.has('gone'));
    after.ingest({ kind: 'namespace', time: START + 14 * HOUR, type: 'ADDED', namespace: shop });
    after.advance(START + 16 * HOUR);
    t.strictSame(
      [owners.has('shop'), owners.has('gone')],
      [true, false],
      'what a new list lacks is forgotten',
    );
  },
);
