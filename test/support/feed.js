// Runs the real feed against loopback servers, on a clock that the test moves.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { startFeed } from '#src/sources/kubernetes/feed.js';
import { discovers } from '#src/sources/kubernetes/static-targets.js';
import { defaultSettings } from '#src/config/load.js';
import { PATHS } from '#src/model/target.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { manualClock } from './manual-clock.js';

/** Like `waitUntil`, but quick enough to be called thousands of times. */
export async function until(what, probe) {
  const deadline = performance.now() + 30_000;
  for (let turns = 0; !probe(); turns++) {
    if (performance.now() > deadline) throw new Error(`Waited in vain for ${what}.`);
    await (turns < 50 ? nextTurn() : new Promise((resolve) => setTimeout(resolve, 1)));
  }
}

export function recordingLog() {
  const lines = [];
  const at = (level) => (fields, message) => lines.push({ level, ...fields, message });
  return { lines, debug: () => {}, info: at('info'), warn: at('warn'), error: at('error') };
}

/** The default settings, with `changes` merged one level deep. */
export function settingsWith(changes = {}) {
  const settings = defaultSettings();
  for (const [key, value] of Object.entries(changes)) {
    settings[key] = value?.constructor === Object ? { ...settings[key], ...value } : value;
  }
  return settings;
}

/** `kubelets` maps node names to stand-ins; with none, `changes.cluster` must name a kubeconfig. */
export async function runFeed(t, kubelets, changes = {}, options = {}) {
  const clock = options.clock ?? manualClock();
  const log = recordingLog();
  const snapshots = [];
  const targets = Object.entries(kubelets).map(([name, { url }]) => ({ name, url }));
  const settings = settingsWith({ kubelets: targets, ...changes });
  if (discovers(settings) && !settings.cluster.kubeconfig) {
    throw new Error("Name a target or a kubeconfig: a test must never find the user's cluster.");
  }
  const monitor = createMonitor({ ...settings, clusterWide: settings.shard === 0, killsSince: clock.now() });
  function onSnapshot(snapshot) {
    monitor.ingest(snapshot);
    snapshots.push(snapshot);
  }
  const feed = await startFeed(settings, {
    wantedProfiles: () => monitor.wantedProfiles(),
    ...options,
    clock,
    log,
    onSnapshot,
  });
  t.teardown(() => feed.stop());
  const pending = (node, path) => feed.pendingSeconds({ node, component: 'kubelet' }, path);
  const polls = (node, path) => snapshots.filter((each) => each.node === node && each.path === path);

  /** Waits until each request has ended or is held by its server. */
  async function settle() {
    clock.advance(0.0001);
    let calm = 0;
    await until('requests to end', () => {
      clock.advance(0.000001);
      const quiet = Object.entries(kubelets).every(([node, kubelet]) =>
        Object.values(PATHS).every((path) => pending(node, path) === 0 || kubelet.isHolding(path)),
      );
      calm = quiet ? calm + 1 : 0;
      return calm > 3;
    });
  }

  /** Lets time pass in steps, so that whatever can be answered is answered in time. */
  async function pass(seconds, step = 5) {
    for (let left = seconds; left > 0; left -= step) {
      clock.advance(Math.min(step, left));
      await settle();
    }
  }

  function report() {
    monitor.advance(clock.now());
    return monitor.report();
  }

  /** Moves the clock in small steps until `probe` holds: for retries, whose delays are random. */
  function passUntil(what, probe, step = 0.05) {
    return until(what, () => probe() || clock.advance(step));
  }

  return {
    report,
    monitor,
    passUntil,
    feed,
    clock,
    log,
    settings,
    snapshots,
    polls,
    pending,
    pass,
    last: (...which) => polls(...which).at(-1),
  };
}
