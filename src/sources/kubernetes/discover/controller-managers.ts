import { PATHS } from '../../../model/target.js';
import { MINUTE } from '../../../model/units.js';
import { askOnce } from '../poll/exchange.js';
import { repeat } from '../poll/schedule.js';
import type { Target } from '../poll/target.js';
import { dropTarget, reportSource, type Discovery, type Problem } from './context.js';
import {
  CONTROLLER_MANAGER_PODS,
  type ControllerManagerPod,
  NO_CONTROLLER_MANAGERS,
  readControllerManager,
} from './controller-manager-pod.js';
import { follow } from './follow.js';

/** One that was starting up is tried again soon; one behind a firewall, seldom. */
const RETRY_SECONDS = MINUTE;
const QUICK_RETRIES = 3;
const LATER_RETRY_EVERY = 30;

interface Candidate {
  target?: Target;
  state: 'trying' | 'polled' | Problem;
  waited: number;
}

/** Polls the controller-managers that answer. One that never has is no target, so it cannot alert as being down. */
export async function followControllerManagers(discovery: Discovery): Promise<void> {
  const { clock, fleet, signal } = discovery;
  const report = reportSource(discovery, 'controller-managers');
  const candidates = new Set<Candidate>();
  let listing: 'waiting' | 'works' | Problem = 'waiting';

  function review(): void {
    const states = [...candidates].map(({ state }) => state);
    if (states.includes('polled')) report();
    else if (typeof listing === 'object') report(listing);
    else if (listing === 'works' && !states.includes('trying')) {
      const problem = states.find((state) => typeof state === 'object');
      report(problem ?? { reason: 'no-signal', detail: NO_CONTROLLER_MANAGERS });
    }
  }

  async function attempt(candidate: Candidate): Promise<void> {
    const { target } = candidate;
    if (!target) return;
    candidate.state = 'trying';
    const { failure, detail = '' } = await askOnce(target, PATHS.metrics, discovery, signal);
    if (!candidates.has(candidate) || signal.aborted) return;
    candidate.state = failure ? { reason: failure, detail } : 'polled';
    if (!failure) fleet.set(target);
    review();
  }

  function drop(candidate: Candidate): void {
    candidates.delete(candidate);
    if (candidate.state !== 'polled' || !candidate.target) return;
    const { node } = candidate.target;
    // In a rolling update, its successor on the same node may have taken over already.
    if ([...candidates].some(({ state, target }) => state === 'polled' && target?.node === node)) return;
    dropTarget(discovery, candidate.target);
  }

  function update({ target }: ControllerManagerPod, before?: Candidate): Candidate {
    const reachable = typeof target === 'object';
    // A restarting pod may lose its address for a moment, and must not lose its history with it.
    if (before && (reachable ? before.target?.url === target.url : before.state === 'polled')) return before;
    if (before) drop(before);
    const candidate: Candidate = reachable
      ? { target, state: 'trying', waited: 0 }
      : { state: { reason: 'no-signal', detail: target }, waited: 0 };
    candidates.add(candidate);
    void attempt(candidate);
    review();
    return candidate;
  }

  const stopRetries = repeat(clock, RETRY_SECONDS, RETRY_SECONDS, () => {
    for (const candidate of candidates) {
      if (typeof candidate.state !== 'object') continue;
      candidate.waited++;
      if (candidate.waited <= QUICK_RETRIES || candidate.waited % LATER_RETRY_EVERY === 0)
        void attempt(candidate);
    }
  });
  await follow<ControllerManagerPod, Candidate>(
    discovery,
    CONTROLLER_MANAGER_PODS,
    {
      read: (object) => readControllerManager(object, discovery.connection),
      keyOf: ({ name }) => name,
      update,
      remove(_name, candidate) {
        drop(candidate);
        review();
      },
    },
    (problem) => {
      listing = problem ?? 'works';
      review();
    },
  );
  stopRetries();
}
