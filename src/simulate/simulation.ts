import type { PodSnapshot, PollSnapshot, Snapshot } from '../model/snapshot.js';
import { PATHS, type Path } from '../model/target.js';
import { MINUTE } from '../model/units.js';
import { simulateChurn, type PodEvent } from './churn.js';
import { censusOf } from './page-families.js';
import type { World } from './process.js';
import { createRandom } from './random.js';
import type { Scenario } from './scenario.js';
import { simulateControllerManager, simulateKubelet, type Answer, type SimulatedTarget } from './target.js';

export const DEFAULT_START = Date.parse('2026-01-05T09:00:00Z') / 1000;
const BACK_OFF = 30 * MINUTE;

export interface Simulation {
  start: number;
  targets: SimulatedTarget[];
  /** What kubeleak would see from where the last run ended up to `until`, in seconds from the start. */
  run(until: number, read?: ReadAnswer): Generator<Snapshot>;
  /** Pod events up to `time`, for a caller that does its own polling. */
  podEvents(time: number): PodSnapshot[];
}

/** Turns an answer into a snapshot's content. By default it is taken as it is, without making and parsing a page. */
export type ReadAnswer = (
  answer: Extract<Answer, { seconds: number }>,
) => Pick<PollSnapshot, 'page' | 'summary'>;

const takeAsItIs: ReadAnswer = (answer) =>
  answer.kind === 'summary'
    ? { summary: answer.summary }
    : { page: { ...censusOf(answer.state.families), vitals: answer.state.vitals } };

export function createSimulation(scenario: Scenario): Simulation {
  const { start = DEFAULT_START, interval = 30, timeout = 10, noise = 1 } = scenario;
  const random = createRandom(scenario.seed ?? 1);
  const world = (): World => ({ start, noise, random: random.fork() });
  let livePods = 0;
  const targets = [
    ...(scenario.nodes ?? []).map((node) => simulateKubelet(node, world())),
    ...(scenario.controllerManagers ?? []).map((process, index) =>
      simulateControllerManager(process, index === 0, () => livePods, world()),
    ),
  ];
  const pods = targets.flatMap((target) => target.pods);
  const churn = simulateChurn(scenario, world());
  const pollers = targets.map((target) => ({
    target,
    offset: random.between(0, interval),
    heldSince: new Map<Path, number>(),
  }));
  let listed = false;
  let round = 0;
  let pending: Snapshot[] = [];

  function podEvents(time: number): PodSnapshot[] {
    const changed = pods.filter((pod) => pod.advance(time) || !listed);
    const events = [
      ...changed.map((pod): PodEvent => ({ type: listed ? 'MODIFIED' : 'ADDED', pod: pod.pod() })),
      ...churn(time),
    ];
    listed = true;
    for (const { type } of events) livePods += type === 'ADDED' ? 1 : type === 'DELETED' ? -1 : 0;
    return events.map((event) => ({ kind: 'pod', time: start + time, ...event }));
  }

  /** Polls as kubeleak does: a path that hangs is left alone, and a cheap one is asked for a sign of life. */
  function poll({ target, offset, heldSince }: (typeof pollers)[number], read: ReadAnswer): void {
    const time = round * interval + offset;
    const ask = (path: Path, at: number): Answer['kind'] => {
      const answer = target.answer(path, at);
      if (
        answer.kind === 'hang' &&
        !scenario.keepAsking &&
        at - (heldSince.get(path) ?? -Infinity) < BACK_OFF
      )
        return 'gap';
      if (answer.kind === 'hang') heldSince.set(path, at);
      else heldSince.delete(path);
      const outcome = outcomeOf(answer, timeout, read);
      if (outcome)
        pending.push({
          kind: 'poll',
          node: target.node,
          component: target.component,
          path,
          time: start + at + outcome.seconds,
          ...outcome,
        });
      return answer.kind;
    };
    const timedOut = target.paths
      .map((path) => ask(path, time))
      .some((kind) => kind === 'hang' || kind === 'cut-off' || kind === 'lost-request');
    if (target.component === 'kubelet' && (timedOut || heldSince.size > 0))
      ask(PATHS.probes, timedOut ? time + timeout : time);
  }

  return {
    start,
    targets,
    podEvents,
    *run(until, read = takeAsItIs) {
      for (; (round + 1) * interval <= until; round++) {
        pending = pending.concat(podEvents(round * interval));
        for (const poller of pollers) poll(poller, read);
        pending.sort((a, b) => a.time - b.time);
        const end = start + (round + 1) * interval;
        yield* pending.splice(0, pending.findLastIndex(({ time }) => time < end) + 1);
      }
    },
  };
}

function outcomeOf(
  answer: Answer,
  timeout: number,
  read: ReadAnswer,
): Pick<PollSnapshot, 'seconds' | 'status' | 'failure' | 'page' | 'summary'> | undefined {
  switch (answer.kind) {
    case 'page':
    case 'summary':
      return { seconds: Math.min(answer.seconds, 0.95 * timeout), status: 200, ...read(answer) };
    case 'down':
      return { seconds: 0.001, failure: 'connection' };
    case 'forbidden':
      return { seconds: 0.01, status: 403, failure: 'forbidden' };
    case 'gap':
      return undefined;
    default:
      return { seconds: timeout, failure: 'timeout' };
  }
}
